"""Invited participants, who judge one collection."""
