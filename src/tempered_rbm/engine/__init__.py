"""The compiled loop. update.py is one update, on one screen."""
