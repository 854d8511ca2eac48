"""A world in a git repository: each branch has its own revisions, and a merge has those of both."""

import os
import random
import subprocess
import threading

import anyio
import pytest

from lore_engine.model.secrecy import AUTHOR
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from tests.writes.machines import JOURNAL

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def git(program, tmp_path):
    people = {f"GIT_{who}_{what}": "someone" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= people | {
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_EDITOR": "true",
    }
    path = program("git")

    def git(*commands, where="repo", fails=False):
        (tmp_path / where).mkdir(exist_ok=True)
        for command in commands:
            done = subprocess.run(
                [path, *command.split()],
                cwd=tmp_path / where,
                env=environment,
                capture_output=True,
                text=True,
                check=False,
            )
            assert fails in (None, bool(done.returncode)), done.stdout + done.stderr
        return done.stdout

    return git


COMMIT = ("add -A", "commit -m work")


def start(git, machine, folder="repo", options=""):
    git(f"init -b main {options}")
    world = machine(folder)
    (world.root / ".gitignore").write_text("lore.db*\n.lore*\n", encoding="utf-8")
    git(*COMMIT)
    return world


@pytest.fixture
def here(git, machine):
    """Its `main` has one revision."""
    world = start(git, machine)
    world.give("axe")
    git(*COMMIT)
    return world


def switch(git, world, command, where="repo"):
    """The ingest has nothing to say, and leaves the files as git made them."""
    git(command, where=where)
    before = git("status --porcelain", where=where)
    assert world.ingest() == []
    assert git("status --porcelain", where=where) == before


@pytest.mark.parametrize("main_has_a_journal", [True, False])
@pytest.mark.parametrize("folder", ["repo", "repo/worlds/vallée"])
def test_a_branch_has_its_own_revisions(git, machine, folder, main_has_a_journal):
    here = start(git, machine, folder)
    if main_has_a_journal:
        here.give("axe")
        git(*COMMIT)
    git("checkout -b finale")
    here.call("reveal", id="vex", to="public")
    git(*COMMIT)
    for _ in range(2):
        switch(git, here, "checkout main")
        assert not here.players_know_vex()
        assert (len(here.history()), here.journal.exists()) == (main_has_a_journal,) * 2
        switch(git, here, "checkout finale")
        assert here.players_know_vex()


@pytest.mark.parametrize(
    ("options", "commands"),
    [
        ("", ["gc --prune=now"]),
        ("", ["config core.autocrlf true"]),
        ("", ["config feature.manyFiles true", "update-index --index-version 4"]),
        ("", ["config core.splitIndex true", "update-index --split-index"]),
        ("", ["sparse-checkout set --sparse-index maps"]),
        ("", ["config core.logAllRefUpdates false", "reflog expire --expire=all --all"]),
        ("--object-format=sha256", ["status"]),
    ],
)
def test_however_the_repository_is_kept(git, machine, options, commands):
    here = start(git, machine, options=options)
    here.give("axe")
    git(*COMMIT, "checkout -b side")
    here.give("bow")
    git(*COMMIT, *commands)
    switch(git, here, "checkout main")
    assert here.things() == ["axe"]
    here.receive(b"")
    here.holds("axe")


@pytest.mark.parametrize("command", ["checkout --detach HEAD~1", "reset --hard HEAD~1", "revert HEAD"])
def test_going_back_drops_a_committed_revision(git, here, command):
    here.give("bow")
    git(*COMMIT)
    switch(git, here, command)
    assert here.give("cup")["revision"] == 2
    here.holds("axe", "cup")


def test_leaving_a_commit_that_no_branch_has(git, here):
    git("checkout --detach")
    here.give("bow")
    git(*COMMIT)
    switch(git, here, "checkout main")
    here.holds("axe")


@pytest.mark.parametrize("tracked", [True, False])
def test_a_stash_takes_revisions_away_and_brings_them_back(git, machine, tracked):
    here = start(git, machine)
    if tracked:
        here.give("axe")
        git(*COMMIT)
    here.give("bow")
    git("stash -u")
    (here.root / "idea.txt").write_text("later", encoding="utf-8")
    switch(git, here, "stash -u")
    assert here.things() == ["axe"] * tracked
    switch(git, here, "stash pop stash@{1}")
    assert "bow" in here.things()


@pytest.mark.parametrize("command", ["reset --hard", f"checkout -- {JOURNAL}"])
def test_what_no_commit_holds_is_put_back(git, here, command):
    here.give("bow")
    git(command)
    assert "put back" in here.ingest()[0]
    here.holds("axe", "bow")


def test_an_undo_that_is_put_back_on_another_branch_takes_back_nothing_there(git, here):
    git("checkout -b side")
    here.give("bow")
    git(*COMMIT)
    switch(git, here, "checkout main")
    here.give("cup")
    git(*COMMIT)
    here.call("undo", revision=2)
    git("checkout -f side")
    here.ingest()
    here.holds("axe", "bow")


def test_a_sync_over_a_committed_journal_is_no_checkout(here, machine):
    (there := machine("there")).give("bow")
    here.receive(there.journal.read_bytes())
    here.holds("axe", "bow")


def test_a_write_straight_after_a_checkout(git, here):
    git("checkout -b side")
    here.give("bow")
    git(*COMMIT, "checkout main")
    assert here.give("cup")["warnings"] == []
    here.holds("axe", "cup")


def test_a_conflict_copy_does_not_carry_revisions_to_another_branch(git, here, machine):
    (there := machine("there")).give("bow")
    git("checkout -b side")
    here.receive(there.journal.read_bytes(), "lore-journal 2.yaml")
    git("commit -am work")
    switch(git, here, "checkout main")
    here.holds("axe")


def test_a_note_that_a_branch_renamed_is_not_renamed_back(git, here):
    (here.root / "Mill.md").write_text("It grinds the barley of the whole valley.", encoding="utf-8")
    here.ingest()
    git(*COMMIT, "checkout -b side", "mv Mill.md Quern.md")
    here.ingest()
    git(*COMMIT)
    assert len(here.history()) == 2
    switch(git, here, "checkout main")
    assert len(here.history()) == 1
    switch(git, here, "checkout side")


def test_a_linked_worktree(git, here, machine):
    git("worktree add --detach ../linked")
    linked = machine("linked")
    linked.give("bow")
    git(*COMMIT, where="linked")
    switch(git, linked, "checkout --detach main", where="linked")
    linked.journal.unlink()
    linked.ingest()
    linked.holds("axe")


def test_a_shallow_clone(git, here, machine):
    git(f"clone --depth 1 {here.root.as_uri()} .", where="clone")
    clone = machine("clone")
    git("checkout -b side", where="clone")
    clone.give("bow")
    git(*COMMIT, where="clone")
    clone.give("cup")
    git("checkout -f main", where="clone")
    clone.ingest()
    clone.holds("axe", "cup")


def test_no_program_is_run_so_git_need_not_be_installed(git, here, monkeypatch):
    git("checkout -b side")
    here.give("bow")
    git(*COMMIT, "checkout main")
    started = []
    monkeypatch.setattr(subprocess.Popen, "__init__", lambda _, command, *__, **___: started.append(command))
    monkeypatch.setenv("PATH", "")
    here.ingest()
    assert (here.things(), started) == (["axe"], [])


def test_a_repository_that_cannot_be_read_loses_nothing(git, here, caplog):
    git("checkout -b side")
    here.give("bow")
    git(*COMMIT, "checkout main")
    (here.root / ".git" / "config").write_text("[core\n", encoding="utf-8")
    here.ingest()
    assert "git repository cannot be read" in caplog.text
    here.holds("axe", "bow")


@pytest.mark.parametrize("ends", [True, False])
def test_an_ingest_in_the_middle_of_a_checkout(git, here, ends):
    """Git has written the file, and has yet to replace its index and HEAD."""
    git("checkout -b side")
    here.call("reveal", id="vex", to="public")
    git(*COMMIT, f"read-tree --index-output={here.root / '.git' / 'next'} main")
    here.journal.write_bytes(text := git(f"show main:{JOURNAL}").encode())
    lock = (here.root / ".git" / "next").rename(here.root / ".git" / "index.lock")
    ending = threading.Timer(0.2, lambda: ends and lock.replace(here.root / ".git" / "index"))
    ending.start()
    here.ingest()
    ending.join()
    assert (here.players_know_vex(), here.journal.read_bytes()) == (False, text)


def test_a_running_server_follows_a_checkout(git, here):
    git("checkout -b finale")
    here.call("reveal", id="vex", to="public")
    git(*COMMIT)

    async def serve():
        async with Service(here.root, Toolbox(AUTHOR)).running():
            for branch in ("main", "finale", "main"):
                await anyio.to_thread.run_sync(git, f"checkout {branch}")
                with anyio.fail_after(60):
                    while len(here.history()) != (2 if branch == "finale" else 1):
                        await anyio.sleep(0.05)
                assert git("status --porcelain") == ""

    anyio.run(serve)
    assert not here.players_know_vex()


@pytest.fixture(params=[1, 2], ids=["one write on main", "two writes on main"])
def diverged(request, git, here):
    """Gives what Bo has once `side`, where a write was undone, is merged into `main`."""
    git("checkout -b side")
    here.give("bow")
    here.call("undo")
    here.give("cup")
    git(*COMMIT)
    switch(git, here, "checkout main")
    things = ["drum", "egg"][: request.param]
    for thing in things:
        here.give(thing)
    git(*COMMIT)
    return ["axe", "cup", *things]


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize("command", ["merge side", "rebase side"])
def test_a_conflict_needs_no_hand_work(git, here, diverged, style, command):
    git(f"-c merge.conflictStyle={style} {command}", fails=True)
    assert "keeping both sides" in here.ingest()[0]
    assert b"<<<" not in here.journal.read_bytes()
    git("add -A", f"{command.split()[0]} --continue")
    here.holds(*diverged)
    switch(git, here, "checkout side")
    here.holds("axe", "cup")


def test_a_merge_that_is_given_up(git, here, diverged):
    git("merge side", fails=True)
    here.ingest()
    switch(git, here, "merge --abort")
    here.holds(*set(diverged) - {"cup"})


def test_a_conflict_whose_markers_were_just_deleted(git, here, diverged, machine):
    git("merge side", fails=True)
    lines = here.journal.read_bytes().splitlines(keepends=True)
    here.journal.write_bytes(b"".join(line for line in lines if line[:3] not in (b"<<<", b"===", b">>>")))
    git(*COMMIT, f"clone {here.root.as_uri()} ../clone")
    assert "restored from git" in here.ingest()[0]
    here.holds(*diverged)
    machine("clone").holds(*diverged)


@pytest.mark.parametrize("seed", range(int(os.environ.get("LORE_TEST_SEEDS", "2"))))
def test_clones_that_write_and_pull_at_random_end_alike(git, here, machine, seed):
    chance, kept, clones = random.Random(seed), {"axe"}, {"repo": here}
    for name in ("second", "third"):
        git(f"clone repo {name}", where=".")
        clones[name] = machine(name)

    def pull(name, other):
        git(f"pull --no-rebase --no-edit ../{other} main", where=name, fails=None)
        clones[name].ingest()
        git("commit --allow-empty -am merge", where=name)

    for step in range(30):
        name, other = chance.sample(sorted(clones), 2)
        roll, one = chance.random(), clones[name]
        if roll < 0.35:
            pull(name, other)
            continue
        if roll < 0.5 and (numbers := one.numbers_by_source()):
            one.call("undo", revision=numbers[thing := chance.choice(sorted(numbers))])
            kept.discard(thing)
        else:
            one.give(thing := f"thing{step}", source=thing if roll < 0.7 else "")
            kept.add(thing)
        git(*COMMIT, where=name)
    for name, other in [("repo", "second"), ("repo", "third"), ("second", "repo"), ("third", "repo")]:
        pull(name, other)
    for one in clones.values():
        assert one.journal.read_bytes() == here.journal.read_bytes()
        one.holds(*kept)
