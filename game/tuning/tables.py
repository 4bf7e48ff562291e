"""Versions of the settings."""
