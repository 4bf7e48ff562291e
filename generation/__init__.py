"""A story in, ranked hypotheses out."""
