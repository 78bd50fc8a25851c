"""The compiled training loop. Start with update.py, which shows the steps of one update."""
