"""The processes that compute a study's summaries, one module for each rule."""
