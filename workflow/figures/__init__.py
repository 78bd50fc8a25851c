"""One module a figure, each with a `draw(results)` that returns it."""
