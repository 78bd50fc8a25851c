"""A run: its settings, what it records, its advice and its file."""
