import pytest

from tests.cli.conftest import lore  # noqa: F401


@pytest.fixture
def export(lore, desk, tmp_path):  # noqa: F811
    """Exports the desk's world, and gives the path."""

    def export(kind, out, *viewer):
        outcome = lore("export", "--world", desk.root, "--format", kind, "--out", tmp_path / out, *viewer)
        assert outcome.code == 0, outcome.err
        return tmp_path / out

    return export
