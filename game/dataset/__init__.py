"""From judgments to labels, and from labels to files."""
