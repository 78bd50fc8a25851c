"""Tables in the user's terms: what their columns are, and their coding as visible units."""
