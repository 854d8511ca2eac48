import pytest

from lore_engine.ingest.loader import Loader
from lore_engine.ingest.mentions import KnownNames


def names_in(session, text):
    config = Loader(session).config
    return {use.reference for use in KnownNames(session, config, config.setting().id).in_prose(text)}


def test_kept_names_forget_a_write_that_was_rolled_back(desk):
    desk.write({"Vex.md": "A forger.", "Tam.md": "A ferryman."})
    writer = desk.world._engine.writer

    def remove_and_fail():
        with writer.locked() as session:
            assert names_in(session, "Vex met Tam.") == {"Vex", "Tam"}
            Loader(session).remove("Vex.md")
            assert names_in(session, "Vex met Tam.") == {"Tam"}
            raise InterruptedError

    with pytest.raises(InterruptedError):
        remove_and_fail()
    with writer.locked() as session:
        assert names_in(session, "Vex met Tam.") == {"Vex", "Tam"}


def test_kept_names_follow_the_write_of_another_process(desk):
    desk.write({"Tam.md": "A ferryman."})
    (desk.root / "Vex.md").write_text("A forger.")
    with type(desk.world).open(desk.root) as other:
        other.ingest()
    with desk.world._engine.writer.locked() as session:
        assert names_in(session, "Vex met Tam.") == {"Vex", "Tam"}
