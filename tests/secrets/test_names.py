"""A text that names a secret is hidden with it, and one that only seems to is not."""

# ruff: noqa: RUF001

import json
import subprocess
import sys
import unicodedata
from itertools import permutations
from random import Random

import pytest

from tests.conftest import Desk
from tests.ingest.images.pictures import picture

SECRET = "---\nsecret: true\n---\n"
PERSON = "---\nsecret: true\ntype: Person\n---\n"


def read_by(desk, tier="public", name="Mill"):
    return json.dumps(desk.world.viewed_as(tier=tier).call("entity_context", name=name), ensure_ascii=False)


def mill(text):
    return f"It grinds barley.\n\n# Later\n{text}\n"


NAMED = [
    ("月姫", "その夜月姫は門を開けた。"),
    ("王小虎", "据说王小虎偷走了钥匙。"),
    ("ガロ", "門番はガロに金を渡した。"),
    ("ガロ", "門番はｶﾞﾛに金を渡した。"),
    ("สมศักดิ์", "เมื่อวานสมศักดิ์เปิดประตู"),
    ("도윤", "어제 도윤이 문을 열었다."),
    (unicodedata.normalize("NFD", "도윤"), "열쇠는 도윤에게 있다."),
    ("박도윤", "어제 도윤이 문을 열었다."),
    ("אביגיל", "המפתח ניתן לאביגיל אתמול."),
    ("אביגיל", "השומר וַאֲבִיגַיִל ברחו."),
    ("أنور", "هرب الحارس وانور معا."),
    ("الغراب", "أعطى المفتاح للغراب."),
    ("Ярослава", "Ключ отдали Ярославе."),
    ("Борис", "Он говорил с Борисом."),
    ("Νίκανδρος", "Το κλειδί του Νικάνδρου."),
    ("अर्जुन", "अर्जुनने दार उघडले."),
    ("Bjørg", "Bjorg has the key."),
    ("Bjorg", "Bjørg has the key."),
    ("Bjørg", "Bjoerg has the key."),
    ("Weißdorn", "WEISSDORN has the key."),
    ("Łucja", "Lucja has the key."),
    ("Þyra", "Thyra has the key."),
    ("Orsk", "It is Orsk’s key."),
    ("Orsk", "Das ist Orsks Schlüssel."),
    ("Orsk", "Or\u00adsk has the key."),
    ("Orsk", "昨日Orskが来た。"),
    ("Ysolde Tarrowick", "Tarrowick has the key."),
    ("Ysolde Tarrowick", "It is Ysolde's key."),
    ("Ysolde Tarrowick", "The Tarrowicks have the key."),
    ("Captain Mary Stone", "Mary has the key."),
    ("佐藤 月子", "鍵は月子が持っている。"),
    ("Raven", "Raven has the key."),
]


@pytest.mark.parametrize(("name", "text"), NAMED)
def test_a_passage_is_hidden_while_whom_it_names_is_secret(desk, name, text):
    desk.write({"Mill.md": mill(text)})
    assert "Later" in read_by(desk)
    desk.write({f"{name}.md": PERSON})
    assert "Later" not in read_by(desk)
    desk.write({"Mill.md": mill(f"{text} Again.")})
    assert "barley" in read_by(desk)
    assert "Later" not in read_by(desk)
    desk.write({f"{name}.md": PERSON.replace("true", "false")})
    assert "Later" in read_by(desk)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Ash", "The ash fell on Ashford."),
        ("Iron Crown", "They paid in iron crowns."),
        ("Ysolde Grey", "Grey walls ring it."),
        ("Captain Orsk Baker", "The Captain paid a Baker."),
        ("Ysolde of Tarrowick", "Tarrowick buys the flour."),
        ("ガロ", "水を一ガロン運んだ。"),
        ("도윤", "기도윤리를 배웠다."),
        ("राम", "रमा घर गई।"),
        ("Борис", "Город Борисов далеко."),
    ],
)
def test_a_likeness_to_a_secret_name_hides_nothing(desk, name, text):
    desk.write({"Mill.md": mill(text), f"{name}.md": PERSON})
    assert "Later" in read_by(desk)


@pytest.mark.parametrize(("name", "is_hidden"), [("Ysolde Tarrowick", True), ("Tarrowick Plans", False)])
def test_a_note_with_no_type_is_called_by_a_part_only_if_its_name_is_like_a_person(desk, name, is_hidden):
    desk.write({"Mill.md": mill("Tarrowick buys the flour."), f"{name}.md": SECRET})
    assert ("Later" not in read_by(desk)) == is_hidden


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_surname_that_a_public_name_shares_hides_nothing(desk, order):
    files = [
        {"Mill.md": "---\nowner: Old Tarrowick\n---\n" + mill("Tarrowick built it.")},
        {"Ysolde Tarrowick.md": PERSON},
        {"Hob Tarrowick.md": "A carter."},
    ]
    for place in order:
        desk.write(files[place])
    assert "built it" in read_by(desk)
    assert "Old Tarrowick" in read_by(desk)
    desk.write({"Hob Tarrowick.md": PERSON})
    assert "Tarrowick" not in read_by(desk)


def test_a_surname_is_known_to_whoever_knows_one_of_its_bearers(desk):
    desk.write({"Mill.md": mill("Tarrowick built it."), "Hob Tarrowick.md": PERSON.replace("true", "noble")})
    before = read_by(desk, "noble")
    desk.write({"Ysolde Tarrowick.md": PERSON})
    assert read_by(desk, "noble") == before
    assert "built it" in before
    assert "built it" not in read_by(desk)


def test_a_public_name_that_overlaps_a_secret_one_does_not_shield_it(desk):
    desk.write({"Mill.md": mill("The Salt Gate Ghost walks."), "Salt Gate.md": "", "Gate Ghost.md": SECRET})
    assert "Later" not in read_by(desk)


@pytest.mark.parametrize(
    ("path", "front", "text", "is_hidden"),
    [
        ("GM/Rules/Torch.md", "", "Torch in hand, he lit a Torch.", False),
        ("GM/Rules/Dim Light.md", "", "It stands in dim light.", False),
        ("GM/Bestiary/Wolf.md", "", "A Wolf howls.", False),
        ("GM/Sleep.md", "type: Spell", "Sleep comes late here.", False),
        ("GM/Regeln/Seil.md", "", "Ein Seil hängt am Tor.", False),
        ("GM/Rules/Torch.md", "", "He lit a [[Torch]].", True),
        ("GM/Rules/Zhulgrim.md", "", "Zhulgrim comes.", True),
        ("GM/Rules/Wolf.md", "type: Person", "Wolf comes.", True),
        ("GM/Rules/NPCs/Wolf.md", "", "Wolf comes.", True),
        ("GM/Wolf.md", "", "Wolf comes.", True),
        ("GM/Items/Black Bell.md", "", "The Black Bell rings.", True),
        ("GM/Items/Dawn.md", "type: Artifact", "He drew Dawn.", True),
    ],
)
def test_the_everyday_name_of_a_rules_note_hides_only_what_links_to_it(desk, path, front, text, is_hidden):
    desk.write({"Mill.md": mill(text)})
    desk.write({path: f"---\nsecret: true\n{front}\n---\nSee the table."})
    assert ("Later" not in read_by(desk)) == is_hidden


VALUES = {
    "property": "patron: Orsk",
    "id": "patron: orsk",
    "list": "friends: [Hob, Orsk]",
    "structure": 'debts: [{to: "someone\\nOrsk", sum: 3}]',
    "key of a structure": "debts: {Orsk: 3, Hob: 1}",
    "observation": "observations: [Sells flour to Orsk.]",
    "unspaced": "observations: [昨日Orskが来た。]",
    "surname": "observations: [Sells flour to Tarrowick.]",
    "tag": "tags: [orsk]",
}


@pytest.mark.parametrize("secret_first", [True, False])
@pytest.mark.parametrize("value", VALUES.values(), ids=VALUES)
def test_a_value_that_names_a_secret_is_left_out(desk, value, secret_first):
    plot = "entities: [{name: Orsk, secret: noble}, {name: Ysolde Tarrowick, type: Person, secret: noble}]"
    files = [
        {"plot.yaml": plot},
        {"mill.yaml": f"entities:\n  - name: Mill\n    grinds: barley\n    {value}"},
    ]
    for some in files if secret_first else reversed(files):
        assert desk.write(some)["errors"] == []
    assert "barley" in read_by(desk)
    for tier, is_told in (("public", False), ("noble", True)):
        said = read_by(desk, tier).lower()
        assert ("orsk" in said or "tarrowick" in said) == is_told
    assert desk.world.viewed_as(tier="public").call("search_lore", query="Orsk Tarrowick")["hits"] == []


@pytest.mark.parametrize(
    "files",
    [
        {
            "Mill.md": "---\ngrinds: barley\npatron: Orsk\ndestroyed: burnt by Orsk\n---\nbuyer:: sold to [[Orsk|him]]"
        },
        {"mills.csv": "name,grinds,patron\nMill,barley,Orsk\n"},
        {"mills.json": '{"entities": [{"name": "Mill", "grinds": "barley", "patron": "Orsk"}]}'},
    ],
)
def test_values_are_left_out_whatever_their_format(desk, files):
    desk.write(files)
    assert "Orsk" in read_by(desk)
    desk.write({"Orsk.md": SECRET})
    assert "barley" in read_by(desk)
    assert "Orsk" not in read_by(desk)


def test_a_colour_is_not_the_person_who_is_named_after_it(build):
    desk = build(
        "entities: [{name: Raven, type: Person, secret: true}, {name: Mill, roof: raven, owner: Raven}]"
    )
    assert "raven" in read_by(desk)
    assert "Raven" not in read_by(desk)


@pytest.mark.parametrize("name", ["Orsk", "Bjørg", "月姫"])
def test_a_relation_loses_only_the_qualifier_that_names_a_secret(build, name):
    desk = build(
        f"facts: [{{subject: Hob, relation: OWNS, object: Mill, note: won from {name}, share: half}}]"
    )
    desk.write({"plot.yaml": f"entities: [{{name: {name}, secret: noble}}]"})

    def qualifiers(tier):
        (fact,) = desk.world.viewed_as(tier=tier).call("find_facts", subject="Hob")["facts"]
        return fact["qualifiers"]

    assert qualifiers("public") == {"share": "half"}
    assert qualifiers("noble") == {"note": f"won from {name}", "share": "half"}


def test_what_a_tool_writes_is_hidden_until_the_name_is_revealed(build):
    desk = build("entities: [{name: Orsk, secret: true}]")
    desk.call("record_facts", entities=[{"name": "Mill", "patron": "Orsk"}])
    assert "Orsk" not in read_by(desk)
    desk.call("reveal", id="orsk", to="public")
    assert "Orsk" in read_by(desk)


def test_a_caption_that_has_a_secret_surname_hides_its_image(build):
    images = [
        {"file": "a.png", "entity": "Mill", "caption": text} for text in ("At dawn", "Tarrowick at work")
    ]
    desk = build(json.dumps({"entities": [{"name": "Mill"}], "images": images}), a_png=picture("red"))

    def shown():
        return str(desk.world.viewed_as(tier="public").call("recall_images", entity_id="Mill"))

    assert "Tarrowick" in shown()
    desk.write({"Ysolde Tarrowick.md": PERSON})
    assert "At dawn" in shown()
    assert "Tarrowick" not in shown()


def test_ingest_says_which_names_hide_the_most(desk):
    report = desk.write(
        {
            "Orsk.md": SECRET + "Orsk hates Ysolde.",
            "Ysolde.md": SECRET,
            "Mill.md": "Orsk came, and [[Orsk]] left.\n\n# Later\nYsolde paid Orsk.",
        }
    )
    assert report["hiding_names"] == [{"name": "Orsk", "passages": 2}, {"name": "Ysolde", "passages": 1}]


@pytest.mark.parametrize("seed", range(6))
def test_what_is_hidden_does_not_depend_on_the_order_of_changes(desk, tmp_path, seed):
    chance = Random(seed)
    names = [
        "Orsk",
        "Orsk Gate",
        "Hob Tarrowick",
        "Ysolde Tarrowick",
        "月姫",
        "月姫城",
        "Борис",
        "Дом Бориса",
    ]
    said = [*names, "Tarrowick", "Ysolde", "Борису"]
    files = {"Mill.md": "".join(f"# Part {place}\nSee {text}.\n\n" for place, text in enumerate(said))}
    lore = {
        "entities": [{"name": "Mill", "observations": [f"Ask {text}." for text in said]}],
        "facts": [
            {"subject": "Mill", "relation": f"R{n}", "object": "Weir", "note": t} for n, t in enumerate(said)
        ],
    }
    files["mill.json"] = json.dumps(lore)
    desk.write(files)
    kinds = [PERSON, PERSON.replace("true", "noble"), PERSON.replace("true", "false")]
    for _ in range(14):
        change = {f"{chance.choice(names)}.md": chance.choice(kinds)}
        files |= change
        desk.write(change)
    afresh = Desk(tmp_path / "afresh")
    afresh.write(files)
    with afresh.world:
        assert [read_by(desk, tier) for tier in ("public", "noble")] == [
            read_by(afresh, tier) for tier in ("public", "noble")
        ]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("丘の上に白い風車がある。", "風車"),
        ("丘の上に白い風車がある。", "丘"),
        ("丘の上に白い風車がある。", "風車はどこ"),
        ("山上有一座白色的风车。", "白色的风车"),
        ("บนเนินมีกังหันลมสีขาว", "กังหันลม"),
        ("언덕에 풍차가 있다.", "풍차"),
        ("הלכנו לטחנה אתמול.", "טחנה"),
        ("पहाड़ी पर चक्की है।", "चक्की"),
        ("Die Straße nach Tromsø.", "strasse"),
        ("Die Straße nach Tromsø.", "Tromsø"),
    ],
)
def test_search_finds_words_in_any_script(desk, text, query):
    other = "港で魚を売る。 ตลาดขายปลา 시장에서 생선을 판다. चाकू कहाँ"
    desk.write({"Mill.md": text, "Dock.md": other, "a.yaml": f"entities: [{{name: Weir, view: {text}}}]"})
    assert {hit["id"] for hit in desk.call("search_lore", query=query)["hits"]} == {"mill", "weir"}
    desk.write({"Mill.md": "Gone.", "a.yaml": "entities: [{name: Weir}]"})
    assert desk.call("search_lore", query=query)["hits"] == []


TOLL = """
template: {id: toll, noun: toll}
log:
  time: paid_at
  properties:
    - {name: paid_at, type: time_ref}
    - {name: coins, type: int}
    - {name: remark, type: text, embedded: true}
tools: [list_tolls]
"""


@pytest.mark.parametrize("name", ["Orsk", "Bjørg"])
@pytest.mark.parametrize("secret_first", [True, False])
def test_a_log_entry_loses_only_the_field_that_names_a_secret(desk, name, secret_first):
    events = [
        {"paid_at": 1, "coins": 77, "remark": f"Paid by\n{name}"},
        {"paid_at": 2, "remark": "Paid in fish"},
    ]
    log = {"templates/toll.yaml": TOLL, "tolls.json": json.dumps({"template": "toll", "events": events})}
    files = [{f"{name}.md": SECRET}, log]
    for some in files if secret_first else reversed(files):
        assert desk.write(some)["errors"] == []
    player = desk.world.viewed_as(tier="public")
    said = str([player.call("list_tolls"), player.call("search_lore", query="paid")])
    assert name in str(desk.call("list_tolls"))
    assert name not in said
    assert "77" in said
    assert "fish" in said


@pytest.mark.long
@pytest.mark.parametrize("export", ["yaml", "site"])
def test_no_export_has_a_secret_name(build, tmp_path, export):
    lore = """
    entities: [{name: Orsk, secret: true}, {name: Mill, patron: Orsk, observations: [Owes Orsk., Grinds barley.]}]
    facts: [{subject: Hob, relation: OWNS, object: Mill, note: won from Orsk, share: a third}]
    """
    out = tmp_path / "out"
    command = ["export", "--world", build(lore).root, "--format", export, "--tier", "public", "--out", out]
    subprocess.run([sys.executable, "-m", "lore_engine", *command], check=True, capture_output=True)
    written = b"".join(path.read_bytes() for path in [out, *out.rglob("*")] if path.is_file())
    assert b"barley" in written
    assert b"a third" in written
    assert b"orsk" not in written.lower()


def test_a_question_and_a_draft_find_names_as_secrecy_does(build):
    desk = build("entities: [{name: 月姫, born: 1, died: 9, job: weaver}, {name: Hob, born: 1}]")
    (problem,) = desk.call("check_draft", text="その夜月姫は門を開けた。", at_time="20")["problems"]
    assert problem["rule"] == "already-dead"
    assert "weaver" in str(desk.call("query_as_npc", npc_name="Hob", question="あの月姫は誰", at_time="5"))


QUILL = "entities: [{name: Quill, type: Person, secret: true}]"
ANN = "name: Ann, eyes: grey"
OUTSIDE_VALUES = [
    ("a.yaml", f"entities: [{{{ANN}, Owes Quill: 20}}]"),
    ("a.yaml", f"entities: [{{{ANN}, owes_quill: 20}}]"),
    ("a.yaml", f"entities: [{{{ANN}, owesQuill: 20}}]"),
    ("a.yaml", f"entities: [{{{ANN}, relations: [{{type: OWES_QUILL_FOR, to: Boat}}]}}]"),
    ("a.yaml", f"entities: [{{{ANN}, relations: [{{type: KNOWS, to: Bo, paid by Quill: 3}}]}}]"),
    ("a.yaml", f"entities: [{{{ANN}, relations: [{{type: OWNS, to: Quill's dagger}}]}}]"),
    ("a.yaml", f"entities: [{{{ANN}}}]\nfacts: [{{subject: quills_dagger, relation: CUT, object: Ann}}]"),
    ("Ann.md", "eyes:: grey\nQuill:: owes money\n"),
    ("Ann.md", "---\neyes: grey\nborn: the night Quill died\n---\n"),
    ("a.csv", "name,eyes,Owes Quill\nAnn,grey,20\n"),
    ("a.csv", "subject,relation,object,valid_from\nAnn,KNOWS,Bo,the night Quill died\nAnn,OWNS,grey mare,\n"),
    ("a.csv", "subject,relation,object,valid_until\nAnn,KNOWS,Bo,when Quill left\nAnn,OWNS,grey mare,\n"),
]


@pytest.mark.parametrize("secret_first", [True, False])
@pytest.mark.parametrize(("file", "text"), OUTSIDE_VALUES)
def test_a_key_a_placeholder_or_a_date_hides_with_the_name_in_it(desk, file, text, secret_first):
    steps = [{file: text}, {"q.yaml": QUILL}]
    for step in reversed(steps) if secret_first else steps:
        assert desk.write(step)["errors"] == []
    assert "grey" in read_by(desk, name="Ann")
    assert "quill" not in read_by(desk, name="Ann").lower()
    desk.write({"q.yaml": QUILL.replace(", secret: true", "")})
    assert "quill" in read_by(desk, name="Ann").lower()


def test_a_placeholder_hides_only_until_it_is_defined(build):
    desk = build("facts: [{subject: Ann, relation: OWNS, object: Quill Pen}]", q_yaml=QUILL, Ann_md="Tall.")
    assert "Quill" not in json.dumps(desk.world.viewed_as(tier="public").call("lookup", query="Pen"))
    desk.write({"pen.yaml": "entities: [Quill Pen]"})
    assert "Quill Pen" in read_by(desk, name="Ann")
    desk.write({"pen.yaml": None})
    assert "Quill" not in read_by(desk, name="Ann")


def test_an_ordinary_key_is_no_name_of_a_secret_note(desk):
    notes = {f"DM/{name}.md": "Plans." for name in ("Location", "Deities", "Alignment")}
    desk.write(notes | {"Mill.md": "Location:: uphill\ndeities:: none yet\nalignment:: lawful\n"})
    assert all(value in read_by(desk) for value in ("uphill", "none yet", "lawful"))


@pytest.mark.parametrize("change", [None, "How far a torch shines."])
def test_a_lost_name_of_a_rules_note_is_still_an_everyday_word(desk, change):
    rules = "---\naliases: [Darkness]\n---\nHow far a torch shines."
    text = mill("Light falls on the wheel. Darkness follows.")
    desk.write({"DM/Rules/Light.md": rules, "DM/Rules/Rope.md": "Fifty feet.", "Mill.md": text})
    assert "wheel" in read_by(desk)
    desk.write({"DM/Rules/Light.md": change})
    assert "wheel" in read_by(desk)
    desk.write({"Mill.md": mill("Light and Darkness share the loft.")})
    assert "loft" in read_by(desk)


def test_a_log_entry_loses_an_undefined_reference_that_has_a_secret_name_in_it(build):
    log = """
        template: storm
        log: {time: at, properties: [{name: place, type: ref}, {name: at, type: time_ref}]}
        tools: [{name: storms, query: {}}]
    """
    events = "template: storm\nevents: [{place: Quillon's cellar, at: 3}, {place: Mole, at: 4}]"
    desk = build("entities: [{name: Quillon, secret: true}]")
    assert desk.write({"templates/storm.yaml": log, "storms.yaml": events})["errors"] == []
    told = str(desk.world.viewed_as(tier="public").call("storms")).lower()
    assert ("quillon" in told, "mole" in told) == (False, True)
