"""Everything that is particular to English."""
