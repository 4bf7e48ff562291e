"""Alembic migrations of the game's database."""
