from tests.cli.conftest import lore  # noqa: F401
