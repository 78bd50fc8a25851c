"""The kinds of data set that a study can name, and how their files are fetched."""
