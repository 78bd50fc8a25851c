"""The preset "auto", which chooses the settings that are left open, and the closing check."""
