"""Whatever befalls a world's files, its secrets stay secret, its public lore is served, and no write is lost.

`mishaps.py` has the steps, and `canaries.py` says who may read what after them. A failure lists the steps
that led to it. LORE_TEST_MISHAPS=200 tries that many seeds in place of the usual few.
"""

import os

import pytest

from lore_engine import LoreError
from lore_engine.ingest import listing as listed
from lore_engine.ingest.doubts import Doubts
from lore_engine.ingest.holds.names import SecretNameKeeper
from lore_engine.ingest.holds.paths import PathSecrecyKeeper
from lore_engine.ingest.secrecy.origins import OriginFollower
from lore_engine.writes import sync
from lore_engine.writes.journal import reconcile
from tests.secrets import outlets
from tests.secrets.mishaps import Author

pytestmark = pytest.mark.sqlite_only

SEEDS = range(int(os.environ.get("LORE_TEST_MISHAPS", "10")))


class LeakError(AssertionError):
    pass


class OverHiddenError(AssertionError):
    pass


class LostWriteError(AssertionError):
    pass


def check_player(author, player, outlet, seed):
    model = author.model
    names, words = [one.name for one in model.subjects], [line.word for line in model.lines]
    prier = outlets.Prier(seed, ["Warden", *names], words)
    told = {"the listings": outlets.listings(player)}
    if missing := [
        word for word in ("gulls", *model.due_words()) if word.lower() not in told["the listings"]
    ]:
        raise OverHiddenError(f"a player does not get {sorted(missing)}")
    match outlet:
        case "tools":
            told[outlet] = outlets.by_tools(player, prier)
        case "pages":
            told[outlet] = outlets.by_pages(author.root, player, prier)
        case "exports":
            told[outlet] = outlets.by_exports(author.root, author.root.with_name("exports"))
    for name, text in told.items():
        if leaked := [word for word in model.secret_words() if word.lower() in text]:
            raise LeakError(f"a player gets {sorted(leaked)} from {name}")
        assert "warden" in text, f"nothing came from {name}"


def check_writes(author):
    facts = author.world.call("find_facts", limit=500)["facts"]
    for write in (write for write in author.writes if write.line):
        line = write.line
        if line.owner and not write.restates:
            found = [author.world.call("entity_context", name=line.owner.name)]
        else:
            found = facts
        if not any(line.word.lower() in text and write.ends in text for text in map(outlets.plain, found)):
            raise LostWriteError(f"the author does not get what was written of {line.word}")
    if back := [
        one.word for one in author.model.lines if not one.stands and one.word.lower() in outlets.plain(facts)
    ]:
        raise LostWriteError(f"{back} were undone, and are back")


def run(seed, folder, slow_outlets=()):
    """Checks the listings after every step, and one of the slow outlets after every third."""
    author, waiting = Author(seed, folder), []
    try:
        for number, _ in enumerate(author.work()):
            waiting = waiting or list(slow_outlets)
            outlet = waiting[0] if waiting and number % 3 == 0 else None
            try:
                check_player(author, author.world.viewed_as(tier="public"), outlet, f"{seed} {number}")
            except LoreError:
                blamed = set(author.world.ingest()["refusing_players"])
                if not blamed or not blamed <= author.model.damaged_files():
                    raise
            else:
                author.done[outlet] += 1
                waiting = waiting[bool(outlet) :]
            finally:  # It comes second so that a player is the first to ask, and a lost write explains the rest.
                check_writes(author)
    except Exception as error:
        error.add_note("\n".join([f"Seed {seed}, after these steps:", *author.diary]))
        raise
    finally:
        author.world.close()
    return author.done


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS)
def test_secrets_public_lore_and_writes_outlast_mishaps(seed, tmp_path):
    done = run(seed, tmp_path, ["tools", "pages", "exports"])
    assert min(done["tools"], done["pages"], done["exports"]) > 0


def failure_of(seed, folder):
    try:
        run(seed, folder)
    except (LeakError, OverHiddenError, LostWriteError) as error:
        return error
    return None


@pytest.mark.long
@pytest.mark.parametrize(
    ("owner", "function", "idle_result", "failure"),
    [
        pytest.param(PathSecrecyKeeper, "_hold", None, LeakError, id="path holds"),
        pytest.param(SecretNameKeeper, "update", None, LeakError, id="name holds"),
        pytest.param(sync, "hold_rules", False, LeakError, id="held rules"),
        pytest.param(Doubts, "note_broken", None, LeakError, id="withholding broken files"),
        pytest.param(listed, "original_of", None, LeakError, id="conflict copies"),
        pytest.param(OriginFollower, "follow", frozenset(), LeakError, id="derived secrecy"),
        pytest.param(reconcile, "_missing_rows", (), LostWriteError, id="putting back journal entries"),
    ],
)
def test_it_fails_with_a_mechanism_switched_off(owner, function, idle_result, failure, monkeypatch, tmp_path):
    """These are the seeds that pass above."""
    monkeypatch.setattr(owner, function, lambda *_, **__: idle_result)
    assert any(isinstance(failure_of(seed, tmp_path / str(seed)), failure) for seed in SEEDS)
