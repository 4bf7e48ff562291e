"""What the votes say of Watson's rules."""

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    pass
