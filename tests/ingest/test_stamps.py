import random
import shutil
from pathlib import Path

import pytest

from lore_engine.ingest import inotify, stamps
from lore_engine.ingest.stamps import Stamps


def contents(root):
    return {str(path): path.read_bytes() for path in root.rglob("*.md") if path.is_file()}


@pytest.mark.long
@pytest.mark.parametrize("watches", ["none", "few", "all"])
def test_every_changed_file_is_reported_once(tmp_path, monkeypatch, watches):
    chance, looker = random.Random(1), Stamps(tmp_path)
    if watches != "none":
        looker.listen()
    if watches == "few" and looker._inotify:
        monkeypatch.setattr(looker._inotify, "_most", 3)
    looker.look()
    for step in range(300):
        before = contents(tmp_path)
        for _ in range(chance.randint(1, 3)):
            one, other = (tmp_path.joinpath(*chance.choices("ab", k=chance.randint(0, 2))) for _ in range(2))
            file, target = one / f"{chance.choice('xy')}.md", other / f"{chance.choice('xy')}.md"
            match chance.randrange(6):
                case 0 if file.exists() and other.exists():
                    file.replace(target)
                case 1 if one != tmp_path and one.exists():
                    shutil.rmtree(one)
                case 2 if (
                    one.exists() and other.parent.exists() and not (other.exists() or one in other.parents)
                ):
                    one.rename(other)
                case 3:
                    file.unlink(missing_ok=True)
                case _:
                    one.mkdir(parents=True, exist_ok=True)
                    file.write_text(f"{step:03}")
        assert looker.look() >= {path for path, _ in before.items() ^ contents(tmp_path).items()}
        assert not looker.look()
    looker.close()


def test_with_notices_a_look_at_a_still_folder_touches_none_of_its_files(tmp_path, monkeypatch):
    (tmp_path / "a.md").touch()
    (looker := Stamps(tmp_path)).listen()
    if not looker._inotify:
        pytest.skip("this disk has no notices to rely on")
    looker.look()
    looked, stamp_of = [], stamps.stamp_of
    monkeypatch.setattr(stamps, "stamp_of", lambda path: looked.append(path) or stamp_of(path))
    (tmp_path / "lore.db-wal").touch()
    assert not looker.look()
    assert looked == [str(tmp_path)]
    looker.close()


@pytest.mark.parametrize(
    ("root", "is_local"),
    [("/home/a", True), ("/mnt/my drive/world", False), ("/srv/world", False), ("/srv/other", True)],
)
def test_notices_are_not_relied_on_where_another_machine_may_write(root, is_local):
    mounts = (
        "/dev/a / ext4 rw 0 0\nhost:/ /mnt/my\\040drive nfs4 rw 0 0\nx /srv/world/GM fuse.rclone rw 0 0\n"
    )
    assert inotify.is_on_local_disks(Path(root), mounts) == is_local
