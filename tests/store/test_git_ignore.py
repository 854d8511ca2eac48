"""Git never stages the store."""

import subprocess

import pytest

from tests.cli.conftest import folder, lore  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def git(program, tmp_path):
    def git(*arguments):
        command = [program("git"), "-C", tmp_path, "-c", "core.excludesFile=", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    return git


def staged(git):
    git("init")
    git("add", ".")
    return set(git("ls-files").splitlines())


@pytest.mark.parametrize("before", [b"", b"*.tmp", b"*.tmp\r\n", b"# lore.db\n\xff\n[z-a]\n", b"lore.db\n"])
def test_init_has_the_store_ignored_and_keeps_the_users_lines(lore, git, tmp_path, before):
    if before:
        (tmp_path / ".gitignore").write_bytes(before)
    assert ".gitignore" in lore("init").out
    assert lore("ingest").code == 0
    (tmp_path / "lore.db-wal").touch()
    assert staged(git) == {".gitignore", "lore.yaml"}
    after = (tmp_path / ".gitignore").read_bytes()
    assert (after.startswith(before), after.count(b"lore.db*")) == (True, 1)


@pytest.mark.parametrize("rules", ["/lore.db*\n", "!lore.db*\n"])
def test_a_rule_that_is_there_is_left_to_stand(lore, tmp_path, rules):
    (tmp_path / ".gitignore").write_text(rules)
    assert (lore("init").code, lore("ingest").code) == (0, 0)
    assert (tmp_path / ".gitignore").read_text() == rules


@pytest.mark.sqlite_only
def test_a_world_that_never_ran_init(lore, git, folder):
    assert lore("ingest").code == 0
    assert staged(git) == {".gitignore", "lore.yaml", "people.yaml"}


@pytest.mark.sqlite_only
def test_within_a_repository_no_tracked_file_changes(lore, git, tmp_path):
    (world := tmp_path / "games" / "isles").mkdir(parents=True)
    (world / "lore.yaml").touch()
    git("init")
    assert [lore("ingest", "--world", world).code for _ in range(2)] == [0, 0]
    assert staged(git) == {"games/isles/lore.yaml"}
    assert (tmp_path / ".git" / "info" / "exclude").read_text().count("lore.db*") == 1


@pytest.mark.sqlite_only
def test_what_a_restore_replaced_is_ignored_and_the_mark_of_tokens_is_not(
    lore, git, folder, tmp_path_factory
):
    backup = tmp_path_factory.mktemp("backups") / "world.zip"
    assert lore("token", "create", "--tier", "public").code == 0
    assert lore("backup", backup).code == 0
    (folder / "people.yaml").write_text("entities: [Bo]")
    assert ".lore-replaced" in lore("restore", backup, "--replace").out
    assert staged(git) == {".gitignore", "lore.yaml", "people.yaml", "lore-tokens-required"}
