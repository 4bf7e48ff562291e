"""What fills the slots of verbs in stories."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def _story() -> sa.Column[int]:
    return sa.Column(
        "story_id", sa.Integer(), sa.ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True
    )


def upgrade() -> None:
    op.create_table("gathered_stories", _story())
    op.create_table(
        "fillings",
        _story(),
        sa.Column("verb", sa.String(), primary_key=True, index=True),
        sa.Column("slot", sa.String(), primary_key=True),
        sa.Column("word", sa.String(), primary_key=True),
    )
    op.create_table(
        "word_vectors",
        sa.Column("word", sa.String(), primary_key=True),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
    )
