import json

import anyio

from lore_engine import LoreError
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox


def test_a_calendar_in_a_hidden_folder_is_followed_even_while_it_is_broken(tmp_path):
    (tmp_path / "lore.yaml").write_text("calendar: {file: .obsidian/data.json}")
    file = tmp_path / ".obsidian" / "data.json"
    file.parent.mkdir()
    file.write_text("{")

    async def worlds(service):
        try:
            return str(await service.call(service.tools, "list_worlds", {}))
        except LoreError as error:
            return str(error)

    async def follow():
        service = Service(tmp_path, Toolbox.of())
        async with service.running():
            assert "not valid JSON" in await worlds(service)
            # The first two could be caught by ingests that would have run anyway.
            for year in (7, 8, 9):
                saved = {"static": {"months": [{"name": "Thaw", "length": 9}]}, "current": {"year": year}}
                file.write_text(json.dumps(saved))
                with anyio.fail_after(30):
                    while f"year_{year}" not in await worlds(service):
                        await anyio.sleep(0.05)

    anyio.run(follow)
