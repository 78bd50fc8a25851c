"""Put a study's results into the repository, and check what is there."""
