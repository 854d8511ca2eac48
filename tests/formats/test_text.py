import pytest
from hypothesis import example, given, strategies

from lore_engine.formats.text import open_text
from lore_engine.model.problem import Problems

SOURCES = {
    "cast.csv": "name,motto\n{0},{0}\n",
    "cast.yaml": "entities:\n  - name: {0}\n    motto: {0}\n",
    "cast.json": '{{"entities": [\n{{"name": "{0}", "motto": "{0}"}}]}}\n',
}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")]
)
def test_files_read_alike_however_they_were_saved(desk, properties, source, encoding, newline):
    desk.write({source: SOURCES[source].format("Zoë’s Fjørd").replace("\n", newline).encode(encoding)})
    assert properties("zoes_fjord") == {"motto": "Zoë’s Fjørd"}
    assert desk.call("entity_context", name="zoes_fjord")["sources"][0] == f"{source}:2"


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("name", ["惶乎狗磷" * 5, "钒廖晋盒" * 5, "Гиве Вапаву", "Vemi ✅"])
def test_utf_8_is_never_taken_for_another_encoding(desk, properties, source, name):
    desk.write({source: SOURCES[source].format(name)})
    assert properties(name) == {"motto": name}


def test_bytes_that_are_not_text_are_refused(refused):
    assert refused("map.csv", b"\x89PNG\x00\xff\x81\x8d") == [
        "map.csv:1: this is not text that can be read; save it as UTF-8"
    ]


FORMS = {
    "Inn.md": "{}",
    "cast.csv": "name,motto\nAnn,{}\n",
    "cast.yaml": "entities:\n  - name: Ann\n    motto: {}\n",
    "cast.json": '{{"entities": [{{"name": "Ann", "motto": "{}"}}]}}',
    "book.json": '{{"entries": [{{"keys": ["Ann"], "content": "{}"}}]}}',
    "memory.jsonl": '{{"type": "entity", "name": "Ann", "entityType": "x", "observations": ["{}"]}}',
    "tree.ged": "0 HEAD\n1 CHAR UTF-8\n0 @I1@ INDI\n1 NOTE {}\n0 TRLR\n",
}
FOREIGN = [
    ("cp1251", "Мельник прячет золото под мостом."),
    ("koi8_r", "Мельник прячет золото под мостом."),
    ("shift_jis", "古い橋の下"),
    ("gbk", "磨坊主把金子藏在桥下。"),
    ("big5", "磨坊主把金子藏在橋下。"),
    ("euc_kr", "방앗간 주인은 금을 숨긴다."),
    ("cp1253", "Ένας μυλωνάς κρύβει το χρυσάφι."),
    ("cp1255", "הטוחן מסתיר את הזהב מתחת לגשר"),
    ("cp1250", "Młynarz chowa złoto pod mostem i śpi spokojnie całą noc."),
]


@pytest.mark.parametrize(("encoding", "sentence"), FOREIGN)
def test_another_legacy_encoding_is_refused_in_every_format(desk, encoding, sentence):
    files = {name: form.format(sentence).encode(encoding) for name, form in FORMS.items()}
    files["Long.md"] = ("The mill stands by the river.\n" * 2000 + sentence).encode(encoding)
    report = desk.write(files)
    assert sorted(report["failed"]) == sorted(files)
    assert all(error.endswith("save it as UTF-8") for error in report["errors"])
    assert (report["claims_added"], report["warnings"]) == (0, [])


@pytest.mark.parametrize("name", ["Chloë", "Ondřej", "Гиве", "古い橋"])
@pytest.mark.parametrize("stray", [b"\x92", b"\x93ale\x94", b"\xe9", b"\xc3"])
def test_a_stray_byte_in_utf_8_is_refused_at_its_line(refused, name, stray):
    assert refused("Inn.md", f"{name} brews.\n\nGood ".encode() + stray) == [
        "Inn.md:3: this is not text that can be read; save it as UTF-8"
    ]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_a_mark_keeps_its_secrets(desk, encoding):
    notes = {"Mill.md": "---\nsecret: true\n---\nGold.", "Inn.md": "Ale. %%Gold.%% 古い橋"}
    assert desk.write({name: text.encode(encoding) for name, text in notes.items()})["errors"] == []
    assert len(desk.call("search_lore", query="gold")["hits"]) == 2
    player = desk.world.viewed_as(tier="public")
    assert player.call("search_lore", query="gold")["hits"] == []
    assert player.call("search_lore", query="ale")["hits"]


@pytest.mark.parametrize(
    "text", ["Chloë", "Nazgûl", "£5", "It’s", "“Go” – now…", "Þórr", "Straße", "Já não", "a\xa0b", "½ mile"]
)
def test_a_few_letters_of_windows_1252(text):
    for form in FORMS.values():
        assert open_text(form.format(text).encode("cp1252"), Problems("a")).read() == form.format(text)


@given(strategies.text(strategies.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
@example("GIF89a")
@example('<meta charset="koi8-r"> é \x1b$B')
def test_any_utf_8_is_read_as_that(text):
    assert open_text(text.encode(), Problems("a")).read() == text


def test_an_export_saved_as_utf_16_still_brings_its_configuration(desk):
    export = """\
lore_export:
  version: 1
  files: {lore.yaml: "calendar: gregorian"}
entities: [{name: Ann, born: 3 May 1900}]
"""
    assert desk.write({"world.yaml": export.encode("utf-16")})["errors"] == []
    assert desk.call("entity_context", name="Ann")["properties"]["born"] == "year_1900.month_5.day_3"
