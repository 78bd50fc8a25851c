"""From a file of any format to its cells. Start at formats.py."""
