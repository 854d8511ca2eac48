"""The first format. Nothing came before it, so later migrations start from here."""

revision = "0001"
down_revision = None
