"""Revealing, hiding and editing from the pages."""

import re
from html import unescape

import pytest

from tests.cli.conftest import lore  # noqa: F401
from tests.server.conftest import Served
from tests.web.conftest import watched_tab, words_on

expect = pytest.importorskip("playwright.sync_api").expect

FILES = {
    "lore.yaml": "calendar: {now: 812}\nchapters: [book/*]",
    "GM/Moth.md": "A thin smuggler.\n\n## GM notes\nHe will betray them.",
    "Wren.md": "---\ntype: Person\neyes: grey\nrelations: [{type: MEMBER_OF, to: Owls, valid_from: 800}]\n---\n"
    "A boatwright of the Owls.\n\n## Fears\nShe dreads Moth.\n\n"
    "## GM notes\nShe owes a fortune.\n\nShe burnt the quay.",
    "Owls.md": "---\ntype: Faction\n---\nA guild.",
    "Pim.md": "---\ntype: Person\n---\nHe rows for Wren.\n\n## Home\nA hut.",
    "book/1.md": "---\npov: Pim\npresent: [Wren, Owls]\nwhere: Quay\n---\nPim rowed out.",
}
PUBLIC = "?as=tier:public"


@pytest.fixture
def client(desk, serve):
    assert desk.write(FILES)["errors"] == []
    return serve(desk)


def links(page, kind):
    return list(dict.fromkeys(map(unescape, re.findall(rf'href="(/{kind}/[^"]*)"', page.text))))


def form_about(client, kind, words):
    """The path of the one form, of those that Wren's page links to, that is about some words."""
    pages = map(client.get, links(client.get("/entity/wren"), kind))
    about = (
        page for page in pages if words in re.search(r'class="side subject".*?</div>', page.text, re.S)[0]
    )
    return next(about).url.path


def confirmed(client, path, preview, **form):
    seen = re.search(r'name="seen" value="(\w+)"', preview.text)[1]
    return client.post(path, data=form | {"seen": seen})


def is_unwritten(desk):
    return not (desk.root / "lore-journal.yaml").exists()


def test_each_hidden_thing_says_why(client):
    named, marked = (words_on(client.get(form_about(client, "secret", one))) for one in ("dreads", "fortune"))
    assert 'It names Moth, which is hidden by the folder "GM".' in named
    assert "Players must learn of Moth" in named
    assert "Reveal it" not in named
    assert 'The heading "GM notes" at Wren.md' in marked
    assert "You alone" in marked
    assert client.get("/entity/wren").text.count("Why is this hidden?") == 2


def test_a_reveal_is_previewed_and_gives_just_that(client, desk):
    preview = client.post("/secret/moth", data={"tier": "public"})
    gained, kept = words_on(preview).split("What everyone will gain")[1].split("What stays hidden")
    assert "thin smuggler" in gained
    assert "She dreads Moth" in gained
    assert "betray" in kept
    assert is_unwritten(desk)
    assert client.get("/entity/moth" + PUBLIC).status_code == 404

    assert "Saved. Revealed: Moth" in words_on(confirmed(client, "/secret/moth", preview, tier="public"))
    seen = "".join(words_on(client.get(f"/entity/{one}{PUBLIC}")) for one in ("moth", "wren"))
    assert "thin smuggler" in seen
    assert "She dreads" in seen
    assert "betray" not in seen
    assert client.get("/entity/wren").text.count("Why is this hidden?") == 1


def test_a_reveal_says_that_an_alias_stays_secret(client, desk):
    desk.call("record_facts", entities=[{"id": "moth", "aliases": [{"value": "Grey", "secret": True}]}])
    assert 'stay secret, as does all that uses them: "Grey"' in words_on(client.post("/secret/Grey", data={}))


def test_one_paragraph_is_revealed_to_one_character(client):
    path, form = form_about(client, "secret", "fortune"), {"who": "Pim", "paragraph": "2"}
    confirmed(client, path, client.post(path, data=form), **form)
    pims, anyones = (words_on(client.get(f"/entity/wren{who}")) for who in ("?as=pim", PUBLIC))
    assert ("burnt" in pims, "fortune" in pims, "burnt" in anyones) == (True, False, False)


def test_a_preview_that_is_out_of_date_is_shown_again(client, desk):
    preview = client.post("/secret/moth", data={"tier": "public"})
    desk.write({"Owls.md": "Moth leads them."})
    again = words_on(confirmed(client, "/secret/moth", preview, tier="public"))
    assert "has changed since your preview" in again
    assert "Moth leads them" in again
    assert is_unwritten(desk)


def test_hiding_is_previewed_and_can_be_undone(client, desk):
    preview = client.post("/secret/wren", data={"hide": "true"})
    lost = words_on(preview).split("What everyone will lose")[1]
    assert "He rows for Wren" in lost
    assert "member of Owls" in lost
    assert "grey" in lost
    assert "A hut" not in lost
    assert "fortune" not in lost
    assert is_unwritten(desk)
    confirmed(client, "/secret/wren", preview, hide="true")
    assert "Wren" not in words_on(client.get("/entity/pim" + PUBLIC))
    assert "Your choice to hide it, in revision 1" in words_on(client.get("/secret/wren"))
    assert "Redo" in words_on(client.post("/history", data={"undo": "1", "page": "entity", "name": "wren"}))
    assert "He rows for Wren" in words_on(client.get("/entity/pim" + PUBLIC))


def test_hiding_a_tie_points_out_the_text_that_still_tells_it(client):
    preview = words_on(client.post(form_about(client, "secret", "member of"), data={"hide": "true"}))
    assert "A boatwright of the Owls" in preview.split("What stays open")[1]


def test_a_merge_says_first_who_will_vanish(client, desk):
    form = {"keep": "Pim", "drop": "Moth"}
    preview = client.post("/review", data=form)
    assert "Pim will vanish for everyone" in words_on(preview)
    assert "A hut" in words_on(preview)
    assert is_unwritten(desk)
    confirmed(client, "/review", preview, **form)
    assert client.get("/entity/pim" + PUBLIC).status_code == 404


def test_a_fact_is_added_once_however_often_the_button_is_pressed(client, desk):
    tie = {"form": "tie", "relation": "member of", "object": "Owls", "valid_from": "805", "secret": "yes"}
    assert {client.post("/add/pim", data=tie).url.query for _ in range(2)} == {b"done=1"}
    client.post("/add/pim", data={"form": "detail", "key": "Eye colour", "value": "green"})
    client.post("/add/pim", data={"form": "detail", "key": "also called", "value": "Oars"})
    assert desk.call("find_facts", subject="Oars", relation="MEMBER_OF")["facts"]
    public = words_on(client.get("/entity/pim" + PUBLIC))
    assert "green" in public
    assert "Member of" not in public


def test_a_fact_is_ended_corrected_and_retracted(client, desk):
    def memberships():
        found = desk.call("find_facts", subject="Wren", relation="MEMBER_OF")["facts"]
        return [(one["valid_from"], one["valid_until"]) for one in found]

    client.post(form_about(client, "fact", "member of"), data={"form": "end", "end": "810"})
    assert memberships() == [("year_800", "year_810")]
    boxes = {"subject": "Wren", "relation": "member of", "object": "Owls", "valid_from": "801"}
    client.post(form_about(client, "fact", "member of"), data={"form": "correct"} | boxes)
    assert memberships() == [("year_801", None)]
    client.post(form_about(client, "fact", "member of"), data={"form": "retract"})
    assert memberships() == []
    assert "hazel" in words_on(
        client.post(form_about(client, "fact", "grey"), data={"form": "correct", "value": "hazel"})
    )


@pytest.mark.parametrize(
    ("path", "form", "why"),
    [
        ("/add/pim", {"form": "tie", "relation": "knows", "object": "Wrenn"}, 'did you mean "Wren"'),
        ("/add/pim", {"form": "detail", "key": "rank", "value": "mate", "valid_from": "8o5"}, "8o5"),
        ("/secret/moth", {"who": "Pimm", "since": "811"}, 'Nothing is called "Pimm"'),
        ("/scene-keys/chapter 1", {"title": "Oars", "when": "after the flod"}, "flod"),
    ],
)
def test_a_refused_form_keeps_what_was_typed_and_says_why(client, desk, path, form, why):
    refused = client.post(path, data=form)
    assert refused.status_code == 400
    assert why in words_on(refused)
    assert "[0]" not in words_on(refused)
    assert all(f'name="{key}" value="{text}"' in refused.text for key, text in form.items())
    assert is_unwritten(desk)


def test_a_scenes_keys_are_set_and_emptied(client, desk, lore, tmp_path):  # noqa: F811
    def stated(world, **viewer):
        (scene,) = world.call("list_scenes", **viewer)["scenes"]
        return {key: scene.get(key) for key in ("title", "where", "present")}

    before = stated(desk.world)
    (path,) = links(client.get("/scene/chapter 1"), "scene-keys")
    client.post(path, data={"title": "Oars", "pov": "Pim", "present": "Owls", "when": "811"})
    after = stated(desk.world)
    assert after["title"] == "Oars"
    assert not after["where"]
    assert "Wren" in str(before)
    assert "Wren" not in str(after)
    assert "Owls" in str(after)
    assert "Quay" not in str(stated(desk.world, upto="chapter 1"))

    copy = tmp_path / "copy"
    assert lore("export", "--world", desk.root, "--format", "yaml", "--author", "--out", copy).code == 0
    with desk.world.open(copy) as exported:
        assert stated(exported) == after
    desk.call("undo")
    assert stated(desk.world) == before


def test_only_the_author_who_may_write_has_the_controls(client, desk, lore, tmp_path):  # noqa: F811
    controls = re.compile(r'href="/?(secret|fact|add|scene-keys)[/-]')
    paths = ["/entity/wren", "/scene/chapter 1", "/secret/wren", "/add/wren", "/scene-keys/chapter 1"]

    def assert_absent(query):
        pages = [client.get(path + query) for path in paths]
        assert [page.status_code for page in pages[2:]] == [404] * 3
        assert not any(controls.search(page.text) for page in pages)
        sent = [
            ("/add/pim", {"form": "detail", "key": "a", "value": "b"}),
            ("/secret/wren", {"hide": "true"}),
        ]
        assert [client.post(path + query, data=form).status_code for path, form in sent] == [404] * 2

    assert all(controls.search(client.get(path).text) for path in paths[:2])
    for query in (PUBLIC, "?as=pim", "?upto=chapter 1"):
        assert_absent(query)
    assert client.post("/add/pim", data={}, headers={"sec-fetch-site": "cross-site"}).status_code == 403
    token = lore("token", "create", "--world", desk.root, "--name", "reads", "--author").out.strip()
    client.post("/login", data={"token": token})
    assert_absent("")
    assert is_unwritten(desk)

    site = tmp_path / "site"
    assert lore("export", "--world", desk.root, "--format", "site", "--author", "--out", site).code == 0
    assert not any(controls.search(page.read_text(encoding="utf-8")) for page in site.glob("*.html"))


def test_a_secret_is_revealed_and_taken_back_by_keyboard(desk, browser):
    desk.write(FILES)
    server = Served(desk.root)
    try:
        server.wait_until_listening()
        with watched_tab(browser, base_url=server.url) as tab:
            tab.goto("/entity/moth")
            tab.locator(".byline").get_by_title("Why is this hidden?").press("Enter")
            tab.get_by_label("Or only to").press_sequentially("Pim")
            tab.get_by_label("From", exact=True).press("Enter")
            expect(tab.locator("#preview")).to_be_focused()
            expect(tab.locator("#preview")).to_contain_text("What Pim will gain")
            tab.get_by_role("button", name="Reveal to Pim").press("Enter")
            tab.get_by_role("button", name="Undo").press("Enter")
            expect(tab.get_by_role("button", name="Redo")).to_be_visible()
    finally:
        server.interrupt()
