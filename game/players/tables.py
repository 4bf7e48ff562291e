"""API tokens. As with sessions, only a hash is stored."""

from sqlalchemy import DateTime, String

from game.storage.schema import link, required, table

tokens = table(
    "tokens",
    link("player_id", "players", index=True),
    required("name", String),
    required("token_hash", String, unique=True),
    required("created_at", DateTime),
)
