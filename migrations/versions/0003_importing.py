"""Imports, and the mark of the import that wrote a row."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for table in ("collections", "stories", "pairs", "players", "judgments"):
        op.add_column(table, sa.Column("import_id", sa.Integer()))
    op.create_table(
        "imports",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("file", sa.String(), nullable=False),
        sa.Column("published", sa.Boolean(), nullable=False, index=True),
        sa.Column("swept", sa.Boolean(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("stage", sa.String(), nullable=False),
        sa.Column("progress", sa.Float(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("report", sa.JSON(none_as_null=True)),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "import_amendments",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("collection_id", sa.Integer(), _of("collections"), nullable=False),
        sa.Column("story_id", sa.Integer()),
        sa.Column("pair_id", sa.Integer(), index=True),
        sa.Column("source_id", sa.String()),
        sa.Column("label", sa.String()),
        sa.Column("gold", sa.String()),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "imported_workers",
        sa.Column("player_id", sa.Integer(), _of("players"), primary_key=True),
        sa.Column("collection_id", sa.Integer(), _of("collections"), nullable=False),
        sa.Column("name_hash", sa.String(), nullable=False),
        sa.UniqueConstraint("name_hash", "collection_id"),
    )
    op.create_table(
        "imported_ids",
        sa.Column("collection_id", sa.Integer(), _of("collections"), primary_key=True),
        sa.Column("source_id", sa.String(), primary_key=True),
        sa.Column("pair_id", sa.Integer(), _of("pairs"), primary_key=True, index=True),
    )


def _of(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
