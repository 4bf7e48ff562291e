"""The rounds: the scene and the word."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _link(name: str, target: str, *, nullable: bool = False, **options: Any) -> sa.Column[Any]:
    to = sa.ForeignKey(f"{target}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), to, nullable=nullable, **options)


def _numbered(name: str, *items: Any) -> None:
    op.create_table(name, sa.Column("id", sa.Integer(), primary_key=True), *items, sqlite_autoincrement=True)


def upgrade() -> None:
    _numbered(
        "prompts",
        _required("kind", sa.String()),
        _required("digest", sa.String(), unique=True),
        _link("story_id", "stories", nullable=True, index=True),
        _required("sentence", sa.Text()),
        sa.Column("span_start", sa.Integer()),
        sa.Column("span_end", sa.Integer()),
        _required("subject", sa.String()),
        _required("facts", sa.JSON()),
        _required("priority", sa.Float()),
        _required("voices", sa.Integer()),
        _required("done", sa.Boolean()),
        _required("stale", sa.Boolean(), index=True),
        _required("created_at", sa.DateTime()),
        sa.Index("ix_prompts_kind_done_voices_priority", "kind", "done", "voices", "priority"),
        sa.Index("ix_prompts_kind_subject", "kind", "subject"),
    )
    _numbered(
        "choices",
        _link("prompt_id", "prompts"),
        _required("key", sa.String(), index=True),
        _required("text", sa.Text()),
        _required("source", sa.String()),
        _required("removed", sa.Boolean()),
        sa.UniqueConstraint("prompt_id", "key"),
    )
    _numbered(
        "askings",
        _link("prompt_id", "prompts", index=True),
        _link("player_id", "players"),
        _required("shown", sa.JSON()),
        _required("state", sa.String()),
        sa.Column("outcome", sa.JSON()),
        _required("created_at", sa.DateTime()),
        sa.UniqueConstraint("player_id", "prompt_id"),
    )
    _numbered(
        "replies",
        _link("prompt_id", "prompts", index=True),
        _link("player_id", "players"),
        sa.Column("best", sa.String()),
        _required("careless", sa.Boolean()),
        _required("created_at", sa.DateTime()),
        sa.UniqueConstraint("player_id", "prompt_id"),
    )
    op.create_table(
        "reply_values",
        _link("reply_id", "replies", primary_key=True),
        _link("choice_id", "choices", primary_key=True, index=True),
        _required("value", sa.Integer()),
        _required("written", sa.Boolean()),
    )
    _numbered(
        "proposals",
        _required("predicate", sa.String()),
        _required("action", sa.String()),
        _required("text", sa.Text()),
        _required("state", sa.String()),
        sa.Column("lesson", sa.JSON()),
        _required("created_at", sa.DateTime()),
        sa.UniqueConstraint("predicate", "action"),
    )
