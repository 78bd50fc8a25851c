"""One module a table, each with a `tabulate(results)` that returns it."""
