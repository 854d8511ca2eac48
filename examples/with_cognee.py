"""Cognee reads a chapter; the facts that pass the guards go into a Cognee dataset; Cognee finds them there.

Run it with Cognee's Python, with `lore` on the PATH, and LORE_LLM_* and LORE_EMBEDDING_* set:

    cognee-env/bin/python examples/with_cognee.py NEW_FOLDER
"""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.request import Request, urlopen

CONFIG = "chapters: [chapter.md]\n"
FACTIONS = "entities: [{name: Salt League, type: Faction}, {name: Grey Watch, type: Faction}]\n"
CHAPTER = """\
# Fair-weather friends

From 410 until 415 the Salt League was allied with the Grey Watch. Then they quarrelled over tolls.

# Old friends

The Salt League and the Grey Watch were allies again from 431 until 440.
"""


def start_world(folder):
    folder.mkdir(parents=True)
    for name, text in {"lore.yaml": CONFIG, "factions.yaml": FACTIONS, "chapter.md": CHAPTER}.items():
        (folder / name).write_text(text, encoding="utf-8")


def vector_size():
    body = json.dumps({"model": os.environ["LORE_EMBEDDING_MODEL"], "input": ["lore"]}).encode()
    key = os.environ.get("LORE_EMBEDDING_KEY", "none")
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {key}"}
    with urlopen(Request(f"{os.environ['LORE_EMBEDDING_URL']}/embeddings", body, headers)) as reply:
        return len(json.load(reply)["data"][0]["embedding"])


def set_up_cognee(folder):
    """Its stores go in the new folder, and it searches with the model that the push embeds with."""
    (folder / ".env").touch()
    os.environ.update(
        LORE_COGNEE_PYTHON=sys.executable,
        COGNEE_ENV_FILE=str(folder / ".env"),
        SYSTEM_ROOT_DIRECTORY=str(folder / ".cognee" / "system"),
        DATA_ROOT_DIRECTORY=str(folder / ".cognee" / "data"),
        CACHE_ROOT_DIRECTORY=str(folder / ".cognee" / "cache"),
        LLM_PROVIDER="custom",
        LLM_MODEL=f"openai/{os.environ['LORE_LLM_MODEL']}",
        LLM_ENDPOINT=os.environ["LORE_LLM_URL"],
        LLM_API_KEY=os.environ.get("LORE_LLM_KEY", "none"),
        EMBEDDING_PROVIDER="openai_compatible",
        EMBEDDING_MODEL=os.environ["LORE_EMBEDDING_MODEL"],
        EMBEDDING_ENDPOINT=os.environ["LORE_EMBEDDING_URL"],
        EMBEDDING_API_KEY=os.environ.get("LORE_EMBEDDING_KEY", "none"),
        EMBEDDING_DIMENSIONS=str(vector_size()),
        TELEMETRY_DISABLED="1",
        LITELLM_LOCAL_MODEL_COST_MAP="True",
        HF_HUB_OFFLINE="1",
        COGNEE_LOG_FILE="false",
        LOG_LEVEL="ERROR",
    )


async def search(question):
    # Only now, since they read their settings as they are imported. The second saves a tokenizer's download.
    import cognee
    import litellm.litellm_core_utils.default_encoding  # noqa: F401

    kind = cognee.SearchType.GRAPH_COMPLETION
    for result in await cognee.search(question, kind, datasets=["alliances"], only_context=True):
        print(result["search_result"])


def main():
    folder = Path(sys.argv[1]).resolve()
    start_world(folder)
    set_up_cognee(folder)
    subprocess.run(["lore", "extract", "--with", "cognee", "--accept-above", "0.8"], cwd=folder, check=True)
    subprocess.run(["lore", "push", "cognee", "--dataset", "alliances"], cwd=folder, check=True)
    asyncio.run(search("When was the Salt League allied with the Grey Watch?"))


if __name__ == "__main__":
    main()
