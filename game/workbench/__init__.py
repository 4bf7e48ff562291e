"""Watson's work on one story, laid open."""
