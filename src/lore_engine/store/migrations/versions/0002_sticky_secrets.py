"""Format 0002: secrecy that outlasts changes to files, and journals that merge."""

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    pass
