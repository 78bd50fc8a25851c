"""The preset "auto", which chooses the settings that are left open, and checks a finished run."""
