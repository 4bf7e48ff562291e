"""Collections, where a label comes from, and API tokens."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("pairs", sa.Column("distribution", sa.JSON(none_as_null=True)))
    op.add_column("pairs", sa.Column("settled_by", sa.String()))
    op.add_column("pairs", sa.Column("votes_wanted", sa.Integer()))
    # Weighing them again fills in the distribution.
    op.execute("UPDATE pairs SET stale = true WHERE label IS NOT NULL")
    op.create_table(
        "collections",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("name", sa.String(), nullable=False, unique=True),
        sa.Column("licence", sa.String()),
        sa.Column("credit", sa.Text()),
        sa.Column("votes_wanted", sa.Integer()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sqlite_autoincrement=True,
    )
    for name, key, target in (("stories", "story_id", "stories.id"), ("pairs", "pair_id", "pairs.id")):
        op.create_table(
            f"collection_{name}",
            sa.Column(
                "collection_id",
                sa.Integer(),
                sa.ForeignKey("collections.id", ondelete="CASCADE"),
                primary_key=True,
            ),
            sa.Column(
                key, sa.Integer(), sa.ForeignKey(target, ondelete="CASCADE"), primary_key=True, index=True
            ),
            sa.Column("source_id", sa.String()),
        )
    op.create_index(None, "collection_pairs", ["collection_id", "source_id"])
    op.create_table(
        "tokens",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column(
            "player_id",
            sa.Integer(),
            sa.ForeignKey("players.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("token_hash", sa.String(), nullable=False, unique=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sqlite_autoincrement=True,
    )
