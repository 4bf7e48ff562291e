"""Versions of the settings. Rows are only ever added. Version 1 is the defaults, and has no row."""

from sqlalchemy import JSON, Boolean, Column, DateTime, Integer, String, Table, Text

from game.storage.schema import link, metadata, required

versions = Table(
    "versions",
    metadata,
    # A writer names the number that it expects to add, so two cannot both follow the same version.
    Column("id", Integer, primary_key=True, autoincrement=False),
    required("parent", Integer),  # the version that was live when this one was made
    required("changes", JSON),  # what differs from the defaults
    required("trial", Boolean),  # while it is the newest, it shares the new stories with its parent
    required("note", Text),
    link("author_id", "players", nullable=True),
    Column("login", String),  # the system's user, for a change from the command line
    required("created_at", DateTime),
)
