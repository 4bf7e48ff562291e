"""Studies, and researchers' rulings."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _id() -> sa.Column[int]:
    return sa.Column("id", sa.Integer(), primary_key=True)


def _link(name: str, target: str, *, nullable: bool = False, **options: bool) -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), key, nullable=nullable, **options)  # type: ignore[arg-type]


def upgrade() -> None:
    for name, column, where in (
        ("own", "priority", sa.text("source != 'import'")),
        ("imported", "priority", sa.text("source = 'import'")),
        ("unlimited", "id", sa.text("source != 'import' AND votes_wanted IS NULL")),
    ):
        op.create_index(f"ix_pairs_{name}", "pairs", [column], sqlite_where=where, postgresql_where=where)
    op.create_table(
        "studies",
        _id(),
        sa.Column("name", sa.String(), nullable=False, unique=True),
        sa.Column("slug", sa.String(), nullable=False, unique=True),
        _link("collection_id", "collections"),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("quota", sa.Integer(), nullable=False),
        sa.Column("checks", sa.Integer(), nullable=False),
        sa.Column("consent", sa.Text(), nullable=False),
        sa.Column("licence", sa.String(), nullable=False),
        sa.Column("needs_id", sa.Boolean(), nullable=False),
        sa.Column("code", sa.String(), nullable=False),
        sa.Column("redirect", sa.Text()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "participants",
        _id(),
        _link("study_id", "studies"),
        _link("player_id", "players", index=True),
        sa.Column("outside_id", sa.String()),
        sa.Column("outside_key", sa.String(), index=True),
        sa.Column("outside_study", sa.String()),
        sa.Column("outside_session", sa.String()),
        sa.Column("token_hash", sa.String(), index=True),
        sa.Column("consented_at", sa.DateTime(), nullable=False),
        sa.Column("verdicts", sa.Integer(), nullable=False),
        sa.Column("skips", sa.Integer(), nullable=False),
        sa.Column("checks", sa.Integer(), nullable=False),
        sa.Column("checks_right", sa.Integer(), nullable=False),
        sa.Column("finished_at", sa.DateTime()),
        sa.Column("ending", sa.String()),
        sa.UniqueConstraint("study_id", "player_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "study_turns",
        _id(),
        _link("participant_id", "participants"),
        _link("player_id", "players"),
        _link("pair_id", "pairs"),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        sa.Column("answer", sa.String()),
        sa.Column("judgment_id", sa.Integer()),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("passed", sa.Boolean()),
        sa.UniqueConstraint("player_id", "pair_id"),
        sa.UniqueConstraint("participant_id", "number"),
        sqlite_autoincrement=True,
    )
    op.create_index(None, "study_turns", ["pair_id", "asked_at"])
    op.create_table(
        "study_queue",
        _link("collection_id", "collections", primary_key=True),
        _link("pair_id", "pairs", primary_key=True, index=True),
        sa.Column("voices", sa.Integer()),
        sa.Column("gold", sa.String()),
        sa.Column("place", sa.Integer(), nullable=False),
    )
    for column in ("voices", "gold"):
        op.create_index(None, "study_queue", ["collection_id", column, "place"])
    op.create_table(
        "rulings",
        _id(),
        _link("pair_id", "pairs", index=True),
        _link("researcher_id", "players", nullable=True),
        sa.Column("label", sa.String()),
        sa.Column("before", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sqlite_autoincrement=True,
    )
