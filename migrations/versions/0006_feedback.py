"""What the votes say of Watson's rules. The pairs stored so far are counted in the background."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

COUNTS = ("shown", "votes", "judged", "agreed", "nonsense")


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _link(name: str, target: str, *, on_delete: str = "CASCADE", **options: Any) -> sa.Column[Any]:
    return sa.Column(name, sa.Integer(), sa.ForeignKey(f"{target}.id", ondelete=on_delete), **options)


def _numbered(name: str, *items: Any) -> None:
    op.create_table(name, sa.Column("id", sa.Integer(), primary_key=True), *items, sqlite_autoincrement=True)


def upgrade() -> None:
    _numbered(
        "parts",
        _required("kind", sa.String()),
        _required("name", sa.String()),
        sa.UniqueConstraint("kind", "name"),
    )
    _numbered(
        "evidence",
        _link("pair_id", "pairs", on_delete="SET NULL", index=True),
        _required("version", sa.Integer()),
        *(_required(name, sa.Integer()) for name in COUNTS),
    )
    op.create_table(
        "uses",
        _link("part_id", "parts", primary_key=True),
        _link("evidence_id", "evidence", primary_key=True, index=True),
    )
    op.create_table(
        "totals",
        sa.Column("version", sa.Integer(), primary_key=True, autoincrement=False),
        _link("part_id", "parts", primary_key=True, index=True),
        _required("pairs", sa.Integer()),
        *(_required(name, sa.BigInteger()) for name in COUNTS),
        _required("agreed_at_most", sa.Float()),
        _required("nonsense_at_least", sa.Float()),
    )
    op.create_table(
        "lessons",
        _link("part_id", "parts", primary_key=True),
        _required("reliability", sa.Float()),
        _required("doubt", sa.Float()),
        _required("grounds", sa.JSON()),
        _required("rejected", sa.Boolean()),
        sa.Column("rejected_at", sa.DateTime()),
    )
    _numbered(
        "sittings",
        _required("token", sa.String()),
        _required("basis", sa.String()),
        _required("created_at", sa.DateTime()),
    )
    _numbered(
        "overrulings",
        _required("kind", sa.String()),
        _required("name", sa.String()),
        _required("action", sa.String()),
        _link("author_id", "players"),
        _required("last_pair", sa.Integer()),
        _required("created_at", sa.DateTime()),
    )
    _numbered(
        "incidents",
        _required("kind", sa.String(), index=True),
        sa.Column("module", sa.String()),
        _required("message", sa.Text()),
        _link("story_id", "stories", index=True),
        _required("rules_version", sa.Integer()),
        _required("created_at", sa.DateTime(), index=True),
    )
