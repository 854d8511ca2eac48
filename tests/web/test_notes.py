"""A note is drawn as its author set it out, from no more than its viewer may see."""

import re

import pytest
from lxml import html

from tests.ingest.images.pictures import picture

NOTES = "notes: {}\n"
PUBLIC = {"as": "tier:public"}

HARBOUR = """\
> [!infobox]+
> # Harbour
> ![[quay.png|The quay]]
> ###### Facts
>  |
> ---|---|
> **Ruler** | [[Ann Reed\\|the reeve]] |

A **busy** port[^tide], ==never== ~~quiet~~ and ***very old***.^[Older than the keep.]

> [!warning]- Mind the **steps**
> They are wet.
>> [!tip] Hold the rail

It smells of tar. See [[Ann Reed#Youth]], [[#Trade]], [[Nowhere]] and [the chart](https://site.invalid/chart).

## Trade
1. Fish
  - Cod
\t\t- Salted
2. Rope

- [x] Dredge
- [ ] Light the beacon

#### Prices
| Good | Pence |
|---|--:|
| Cod | 2 |

> Buy low.

---
Sell high.

[^tide]: At high tide.
"""
ANN = "## Youth\nShe swam.\n\n## Secrets\nShe drowned a man.\n"


def page_of(client, path, **query):
    response = client.get(path, params=query)
    assert response.status_code == 200
    return html.fromstring(re.search("<main.*</main>", response.text, re.DOTALL)[0])


def texts(page, path):
    return [" ".join(found.text_content().split()) for found in page.xpath(path)]


def links(page, within="//*[contains(@class, 'passage')]"):
    return [(one.text_content(), one.get("href", "").split("?")[0]) for one in page.xpath(f"{within}//p//a")]


def test_a_note_is_drawn_as_it_was_written(build, serve):
    client = serve(build("", NOTES, Harbour_md=HARBOUR, quay_png=picture("red"), **{"Ann Reed_md": ANN}))
    page = page_of(client, "/entity/harbour")
    drawn = {
        "//p/strong": ["busy", "very old"],
        "//p/mark | //p/s": ["never", "quiet"],
        "//ol/li/ul/li/ul/li": ["Salted"],
        "//li[input[@checked]]": ["Dredge"],
        "//li[input[not(@checked)]]": ["Light the beacon"],
        "//details[contains(@class, 'is-warning')][not(@open)]/summary": ["Mind the steps"],
        "//details//*[contains(@class, 'is-tip')]/p": ["Hold the rail"],
        "//*[contains(@class, 'is-infobox')]//*[self::figcaption or self::h6 or self::th or self::td]": [
            *("The quay", "Facts", "Ruler", "the reeve")
        ],
        "//*[@class='text']/*[self::h2 or self::h4]": ["Trade", "Prices"],
        "//*[@class='right']": ["Pence", "2"],
        "//blockquote": ["Buy low."],
        "//hr/following-sibling::p": ["Sell high."],
        "//*[@class='footnotes']/li/p": ["At high tide.", "Older than the keep."],
        "//*[@class='outline']//a": ["Trade", "Prices"],
    }
    assert {path: texts(page, path) for path in drawn} == drawn
    assert re.search("A busy port1.*They are wet.*It smells of tar", " ".join(texts(page, "//main")))
    assert links(page)[2:] == [
        ("Ann Reed", "/entity/ann_reed#h-youth"),
        ("Trade", "#h-trade"),
        ("Nowhere", ""),
        ("the chart", "https://site.invalid/chart"),
    ]
    assert page.xpath("//td/a/@href") == ["/entity/ann_reed"]
    assert page_of(client, "/entity/ann_reed").xpath("//h2[@id='h-youth']")


def test_new_emphasis_is_shown_and_changes_no_claim(build, serve):
    desk = build("", NOTES, Harbour_md="- Fish\n- Cod is cheap\n")
    report = desk.write({"Harbour.md": "- Fish\n  - Cod is **cheap**\n"})
    assert (report["claims_added"], report["claims_removed"]) == (0, 0)
    assert texts(page_of(serve(desk), "/entity/harbour"), "//li/ul/li/strong") == ["cheap"]


def test_a_player_is_not_shown_the_footnote_to_a_secret(build, serve):
    note = "Calm.[^1]\n\n> [!secret]\n> A wreck.[^2]\n\n[^1]: Mostly.\n[^2]: With gold.\n"
    page = page_of(serve(build("", NOTES, Harbour_md=note)), "/entity/harbour", **PUBLIC)
    assert texts(page, "//*[@class='text']//p") == ["Calm.1", "Mostly."]


def test_a_layout_tells_a_player_nothing(build, serve):
    plain = "One **two**.\n\n> [!aside] Title\n> Three.\n\nFour [[Ann]], five.\n"
    telling = (
        "%% A plan\n\nof two lines %%\nOne **two**[gm:: **Orsk**].\n\n> [!secret]\n> Six.\n\n"
        "> [!orsk] Title\n> Three.\n\nFour [[Ann#Secrets]], [five](https://site.invalid/orsk).\n"
    )
    desk = build("", NOTES, Harbour_md=plain, Ann_md=ANN)
    client = serve(desk)
    paths = ("/entity/harbour", "/entity/ann", "/preview/harbour", "/tree?to=ann&as=tier:public")
    before = [client.get(path, params=None if "?" in path else PUBLIC).text for path in paths]
    desk.write({"Harbour.md": telling})
    assert "Six." in client.get("/entity/harbour").text
    assert [client.get(path, params=None if "?" in path else PUBLIC).text for path in paths] == before


CAST = """
entities:
  - {name: Will, type: Person}
  - {name: Bo, type: Person}
  - {name: Zoë d'Arc, type: Person, aliases: [Mr. Grey]}
  - {name: Ann (the Elder), type: Person}
  - {name: The Order, type: Faction}
  - {name: Old Mill, type: Location}
  - {name: Old Mill Road, type: Location}
  - {name: Black Water, type: Location}
  - {name: "12", type: Event}
"""
LINKED = {
    "Will you come? Ask Will.": ["Will."],
    "Will laughed at Bo’s hat.": ["Will laughed", "Bo’s"],
    "Zoe d’Arc's boat.": ["Zoe d’Arc's"],
    "Ask Mr Grey or Ann (the Elder) now.": ["Mr Grey", "Ann (the Elder) now"],
    "Order was kept by the Order.": ["the Order."],
    "An old mill stood on Old Mill Road. Old Mill Road is long.": ["Old Mill Road."],
    "The night was black. Water rose 12 feet at the Order Gate.": [],
    "We joined [[Order]].": ["Order."],
    "[[Will|He]] met [[Will]], and Will left.": ["He met", "Will, and"],
}


def test_names_are_linked_where_they_are_meant(build, serve):
    diary = "".join(f"## {'Day ' * number}\n{text}\n" for number, text in enumerate(LINKED, 1))
    page = page_of(serve(build(CAST, NOTES, Diary_md=diary)), "/entity/diary")
    for paragraph, wanted in zip(page.xpath("//*[@class='passage']/p"), LINKED.values(), strict=True):
        found = [link.text + (link.tail or "") for link in paragraph.xpath("a[@href]")]
        assert len(found) == len(wanted), found
        assert all(map(str.startswith, found, wanted)), found


@pytest.fixture
def namesakes(build, serve):
    notes = {
        "North/Mill_md": "It grinds corn.",
        "South/Mill_md": "It saws wood.",
        "Secret/Mill_md": "It hides the crown.",
        "Plain_md": "We went to the Mill.",
        "Exact_md": "We went to [[South/Mill]]. That Mill is loud.",
    }
    return serve(build("", NOTES, **notes))


def test_a_shared_name_offers_those_whom_the_viewer_knows(namesakes):
    assert links(page_of(namesakes, "/entity/plain", **PUBLIC)) == [("Mill", "/entity/Mill")]
    theirs = page_of(namesakes, "/entity/Mill", **PUBLIC)
    assert sorted(texts(theirs, "//*[@class='gist']")) == ["It grinds corn.", "It saws wood."]
    assert texts(theirs, "//code") == []
    assert sorted(texts(page_of(namesakes, "/entity/Mill"), "//code")) == [
        "North/Mill",
        "Secret/Mill",
        "South/Mill",
    ]


def test_a_link_leads_to_the_namesake_that_it_names(namesakes):
    ((_, href),) = links(page_of(namesakes, "/entity/exact", **PUBLIC))
    assert "It saws wood." in namesakes.get(href, params=PUBLIC).text


def test_only_the_author_has_folders(namesakes):
    assert texts(page_of(namesakes, "/tree"), "//summary") == ["North 1", "Secret 1", "South 1"]
    assert texts(page_of(namesakes, "/tree/North"), "//li") == ["Mill"]
    assert texts(page_of(namesakes, "/tree", **PUBLIC), "//summary") == ["Other 4"]
    assert namesakes.get("/tree/North", params=PUBLIC).status_code == 404


def test_backlinks_list_every_note_that_mentions_one(build, serve):
    notes = {f"Day {number}_md": f"Met [[Ann|her]] at {number}." for number in range(1, 41)}
    client = serve(build("", NOTES, Ann_md=ANN, Plot_md="#secret\n[[Ann]] dies.", **notes))
    assert texts(page_of(client, "/entity/ann", **PUBLIC), "//*[@class='backlinks']/li")[30:] == ["10 more"]
    assert len(texts(page_of(client, "/mentions/ann"), "//*[@class='backlinks']/li")) == 41


def test_a_footnote_that_only_secrets_cite_is_in_no_preview_or_search(build, serve):
    note = (
        "Calm.[^1]\n\n> [!secret]\n> A wreck.[^2][^1]\n\n## GM notes[^4]\nWait.\n\n## Tides\nLow.\n\n"
        "[^1]: Mostly.\n[^2]: With gold.[^3]\n\n    And pearls.\n\n[^3]: Cursed.\n[^4]: Orsk wrote them.\n"
    )
    client = serve(build("", NOTES, Harbour_md=note))

    def found(**viewer):
        page = client.get("/search", params={"q": "Harbour wreck tides wait", **viewer}).text
        return [word for word in ("Mostly", "gold", "pearls", "Cursed", "Orsk") if word in page]

    assert found(**PUBLIC) == ["Mostly"]
    assert len(found()) == 5
    assert "Calm. Low.<" in client.get("/preview/harbour", params=PUBLIC).text
    assert (
        len(texts(page_of(client, "/entity/harbour"), "//*[@class='footnotes']/li/*[@class='badge secret']"))
        == 2
    )


def test_a_folded_callout_says_that_it_is_secret(build, serve):
    note = "> [!secret]- Motives\n> Gold.\n\n> [!note]- Tides\n> Low.\n"
    page = page_of(serve(build("", NOTES, Harbour_md=note)), "/entity/harbour")
    assert texts(page, "//summary[@class='callout-title']") == ["Motives secret", "Tides"]


def test_the_footnote_to_a_sessions_secret_is_hidden_too(build, serve):
    text = (
        "They sail.[^1]\n\n> [!gm]\n> A wreck.[^2]\n\n***\n\nThey land.\n\n[^1]: Slowly.\n[^2]: Gold coins.\n"
    )
    client = serve(build("", "sessions: [one.md]", one_md=f"# Session 1\n\n{text}"))
    for viewer, is_shown in ((PUBLIC, False), ({}, True)):
        page = client.get("/search", params={"q": "land coins", **viewer}).text
        assert ("Slowly" in page, "Gold" in page) == (True, is_shown)


def test_an_excerpt_has_no_marks_of_markdown(build, serve):
    client = serve(build("", NOTES, Ann_md="A reeve.", Bo_md="He *likes* [[Ann]].[^a]\n\n[^a]: Or a_b_c."))
    assert "<mark>Ann</mark>." in (page := client.get("/entity/ann").text)
    assert ("*likes*" in page, "[^a]" in page) == (False, False)
