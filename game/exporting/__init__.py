"""From labels to files that can be published."""
