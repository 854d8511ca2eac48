import pytest


@pytest.fixture
def book(desk):
    """Makes a world from some YAML and the text of each chapter."""

    def book(lore, *chapters, config='chapters: ["Book/**"]', **files):
        texts = {f"Book/{number}.md": text for number, text in enumerate(chapters, 1)}
        named = {".".join(name.rsplit("_", 1)): content for name, content in files.items()}
        assert desk.write({"lore.yaml": config, "world.yaml": lore} | texts | named)["errors"] == []
        return desk

    return book
