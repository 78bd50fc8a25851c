"""The replication: code that the Snakefile runs and the library does not need."""
