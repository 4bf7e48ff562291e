"""What the ratings of glosses teach."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "leanings",
        sa.Column("word", sa.String(), primary_key=True),
        sa.Column("shifts", sa.JSON(), nullable=False),
        sa.Column("moved", sa.Float(), nullable=False),
        sa.Column("sentences", sa.Integer(), nullable=False),
        sa.Column("raters", sa.Integer(), nullable=False),
    )
