"""A researcher's files, read into collections."""
