import io
import json
from base64 import b64encode

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

WORLD_INFO = {
    "entries": {
        "0": {"uid": 0, "key": ["Fenwood", "wood"], "comment": "", "content": "Old oaks {stand} here."},
        "1": {"uid": 1, "key": ["mill"], "comment": "The Mill", "content": "It burned.", "disable": True},
    }
}
BOOK = {
    "entries": [
        {"keys": ["Fenwood", "wood"], "content": "Old oaks {stand} here.", "enabled": True},
        {"keys": ["mill"], "name": "The Mill", "content": "It burned.", "enabled": False},
    ]
}
CHARACTER = {
    "name": "Wren",
    "description": "{{char}} keeps bees.",
    "first_mes": "Hello.",
    "character_book": BOOK,
}
CARD = {"spec": "chara_card_v2", "data": CHARACTER}


def picture(**chunks):
    info = PngInfo()
    for keyword, text in chunks.items():
        info.add_text(keyword, text)
    Image.new("RGB", (4, 4)).save(file := io.BytesIO(), "png", pnginfo=info)
    return file.getvalue()


def packed(card):
    return b64encode(json.dumps(card).encode()).decode()


def texts(world, name):
    return [passage["text"] for passage in world.call("entity_context", name=name).get("passages", ())]


FORMS = {
    "world_info.json": json.dumps(WORLD_INFO, indent=2),
    "book.json": json.dumps(BOOK).encode("utf-16"),
    "wrapped.json": json.dumps({"character_book": BOOK}),
    "v3_book.json": json.dumps({"spec": "lorebook_v3", "data": BOOK}),
    "card.json": json.dumps(CARD),
    "card.png": picture(chara=packed(CARD)),
    "v3.png": picture(chara=packed({}), ccv3=packed(CARD | {"spec": "chara_card_v3"})),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_entries(desk, properties, name):
    report = desk.write({name: FORMS[name]})
    assert report["errors"] == report["warnings"] == []
    assert properties("Fenwood") == {"triggers": ["Fenwood", "wood"]}
    assert not desk.call("entity_context", name="wood")["found"]
    assert texts(desk, "The Mill") == ["It burned."]
    public = desk.world.viewed_as(tier="public")
    assert texts(public, "Fenwood") == ["Old oaks {stand} here."]
    assert not public.call("entity_context", name="The Mill")["found"]


@pytest.mark.parametrize("card", [CARD, CHARACTER], ids=["v2", "v1"])
def test_a_cards_character_is_a_person(build, card):
    world = build(wren_png=picture(chara=packed(card)))
    assert world.call("entity_context", name="Wren")["type"] == "Person"
    assert texts(world, "Wren") == ["Wren keeps bees."]


def test_odd_entries_are_named_and_the_rest_load(desk, properties):
    text = r"""{"name": "Fens", "entries": [
        {"keys": "oak, /a{1,2}sh/i", "comment": "Trees", "content": "Tall \ud83d."},
        {"keys": ["mill"], "comment": "The Mill"},
        {"keys": [], "content": "It always rains."},
        {"keys": ["oak"], "comment": "trees", "content": "They walk.", "enabled": "no"}
    ]}"""
    (warning,) = desk.write({"a.json": text})["warnings"]
    assert warning.startswith('a.json:3: warning: the entry "The Mill" has no `content`')
    assert texts(desk, "Fens entry 3") == ["It always rains."]
    assert properties("Trees") == {"triggers": ["oak", "/a{1,2}sh/i"]}
    assert texts(desk, "Trees") == ["Tall ?.", "They walk."]
    assert texts(desk.world.viewed_as(tier="public"), "Trees") == ["Tall ?."]


def test_a_long_entry_is_cut_in_order(build):
    paragraphs = [f"Part {number} " + "goes on " * 200 + "and ends." for number in (3, 1, 2)]
    world = build(a_json=json.dumps({"entries": [{"keys": ["Saga"], "content": "\n\n".join(paragraphs)}]}))
    assert texts(world, "Saga") == paragraphs


def test_other_json_is_not_taken_for_a_lorebook(desk):
    ours = {"entities": [{"name": "Ann", "entries": "3", "spec": "tall"}]}
    report = desk.write(
        {"ours.json": json.dumps(ours), "log.json": '{"entries": [{"key": "a", "value": 1}]}'}
    )
    assert (report["read"], report["passed_over"]) == (["ours.json"], 1)


def test_an_ordinary_picture_is_passed_over_quietly(desk):
    report = desk.write({"map.png": picture(Comment="chara"), "photo.png": b"\xff\xd8\xff", "empty.png": b""})
    assert (report["passed_over"], report["warnings"], report["errors"]) == (3, [], [])


def test_a_slip_in_the_json_is_named_with_its_line(refused):
    (error,) = refused("a.json", '{"entries": [\n{"keys": ["oak"], "content": "Tall.",}\n]}')
    assert error.startswith("a.json:2: this lorebook is not valid JSON")


def test_a_damaged_card_is_refused(refused):
    (error,) = refused("a.png", picture(chara=packed(CARD)[:40]))
    assert "damaged" in error


def test_a_real_book_and_the_card_that_carries_it_agree(desk, shared):
    report = desk.write({path.name: path.read_bytes() for path in (shared / "data" / "lorebook").iterdir()})
    assert (len(report["read"]), report["warnings"]) == (2, [])
    names = [entity["name"] for entity in desk.call("find_entities")["entities"]]
    assert sorted(names) == ["Seraphina", "eldoria", "glade", "power", "shadowfang"]
    assert desk.call("find_contradictions")["count"] == 0


def test_an_editors_stock_title_is_no_name(desk):
    entries = [{"name": "New Entry", "keys": [key], "content": "Old."} for key in ("Fen", "Mill")]
    desk.write({"lore.yaml": "", "book.json": json.dumps({"entries": entries})})
    assert [one["name"] for one in desk.call("find_entities")["entities"]] == ["Fen", "Mill"]


WEIR = "The weir is older than the town."
NOVEL_AI = {"lorebookVersion": 5, "entries": [{"displayName": "Weir", "keys": ["dam"], "text": WEIR}]}


@pytest.mark.parametrize(
    ("name", "book"),
    [
        ("book.lorebook", NOVEL_AI),
        ("book.json", NOVEL_AI),
        ("book.json", {"kind": "memory", "entries": [{"name": "Weir", "keywords": ["dam"], "entry": WEIR}]}),
        ("book.json", {"type": "risu", "data": [{"comment": "Weir", "key": "dam", "content": WEIR}]}),
    ],
)
def test_the_lorebooks_of_other_programs(desk, name, book):
    assert desk.write({name: json.dumps(book)})["warnings"] == []
    weir = desk.world.viewed_as(tier="public").call("entity_context", name="Weir")
    assert (weir["properties"], weir["passages"][0]["text"]) == ({"triggers": ["dam"]}, WEIR)


@pytest.mark.parametrize("switch", [{"enabled": False}, {"hidden": True}, {"category": "b"}])
def test_what_novelai_keeps_from_a_reader_is_the_authors(desk, switch):
    entries = [
        {"displayName": "Mill", "text": "It grinds.", "hidden": False, "category": "a"},
        {"displayName": "Weir", "text": WEIR} | switch,
    ]
    categories = [{"id": "a", "enabled": True}, {"id": "b", "enabled": False}]
    desk.write({"a.lorebook": json.dumps(NOVEL_AI | {"entries": entries, "categories": categories})})
    assert desk.call("find_entities")["total"] == 2
    seen = desk.world.viewed_as(tier="public").call("find_entities")["entities"]
    assert [one["name"] for one in seen] == ["Mill"]
