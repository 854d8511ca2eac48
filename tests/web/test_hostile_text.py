"""Whatever lore holds, it makes no element, attribute or address of its own."""

import json
import re
from html.parser import HTMLParser
from urllib.parse import quote

from tests.cli.conftest import lore  # noqa: F401
from tests.ingest.images.pictures import picture

EVIL = "\"'><evil onevil=1></svg></script>{{7*7}}"
NOTE = """# <evil> *x*
Met Ann &lt;evil&gt; [a](javascript:evil()) &#91;b&#93;(javascript:evil()) &lt;javascript:evil()&gt;
!&#91;c&#93;(https://site.invalid/evil.png)

> [!"><evil>]- &lt;evil onevil=1&gt;
> **&lt;evil&gt;** [[Ann#"><evil>|&lt;evil&gt;]] [d](https://site.invalid/"onevil="1) {\ufdd00}[^"&lt;evil]

## x"&gt;&lt;evil&gt;
https://site.invalid/"onevil="1

[^"&lt;evil]: &lt;evil&gt;
"""


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.foreign, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        is_inline = tag == "style" or (tag == "script" and "src" not in given) or "style" in given
        addresses = [given.get(name) or "" for name in ("src", "action", "fill", "stroke")]
        leads_out = any(":" in address for address in addresses) or "script:" in given.get("href", "")
        if tag == "evil" or is_inline or leads_out or any(name.startswith("on") for name in given):
            self.foreign.append((tag, given))

    def handle_data(self, data):
        self.text += data


def test_hostile_text_stays_text(build, serve, lore, tmp_path):  # noqa: F811
    ann = {
        "id": "ann",
        "name": EVIL,
        "type": "Person",
        "born": 300,
        "aliases": ["Ann"],
        "summary": EVIL,
        EVIL: EVIL,
    }
    others = [
        {"id": EVIL + "2", "name": "Rift" + EVIL, "type": "Plane", "observations": [EVIL]},
        {"name": "X", "type": EVIL},
    ]
    facts = [
        {"subject": "ann", "relation": relation, "object": "Bo" + EVIL, "quote": EVIL, "note": EVIL}
        for relation in ("PARENT_OF", "RULED")
    ]
    images = [{"file": "ann.png", "entity": "ann", "caption": EVIL}]
    job = {
        "template": {"id": "job", "description": EVIL},
        "entity": {"properties": [{"name": "code", "type": "string", "unique": True}]},
        "ui": {"icon": "<evil>", "color": "url(https://site.invalid/evil)"},
    }
    desk = build(
        json.dumps({"entities": [ann, *others], "facts": facts, "images": images}),
        json.dumps({"setting": "main", "settings": [{"id": "other", "name": EVIL}]}),
        Diary_md=NOTE,
        ann_png=picture("red"),
        jobs_yaml=json.dumps({"template": "job", "instances": [{"code": "J" + EVIL}]}),
        **{"templates/job_yaml": json.dumps(job)},
    )
    desk.call("record_facts", facts=[facts[0] | {"relation": "KNOWS"}], source=EVIL, propose=True)
    client, asked = serve(desk), quote(EVIL, safe="")
    paths = [f"/{page}/ann" for page in ("entity", "family", "graph", "timeline", "mentions")]
    paths += ["/entity/diary", "/preview/ann", "/tree?to=ann"]
    paths += ["/", "/type", "/planes", "/list/job", "/review", "/history", "/start", "/graph/ann?save=svg"]
    paths += [f"/affairs/power?filter={asked}", f"/ties/ann?relation=RULED&filter={asked}&type={asked}"]
    paths += [
        f"/entity/{asked}2",
        f"/type/{asked}",
        f"/search?q={asked}",
        f"/?as={asked}&at={asked}&{asked}=1",
    ]
    pages = [
        *map(client.get, paths),
        *map(
            client.get,
            re.findall(r'href="(/(?:secret|fact|add)/[^"&]*)"', client.get("/entity/ann").text)[:6],
        ),
        client.post("/secret/ann", data={"hide": EVIL, EVIL: EVIL}),
        client.post("/draft", data={"text": f"</textarea>{EVIL}", "pov": "ann"}),
    ]
    for page in pages:
        found = Elements(page.text)
        assert (page.status_code, found.foreign, "<evil" in found.text) == (200, [], True), page.url
        assert "script-src 'self';" in page.headers["content-security-policy"]

    site = tmp_path / "site"
    assert lore("export", "--world", desk.root, "--format", "site", "--author", "--out", site).code == 0
    saved = {file.name: Elements(file.read_text(encoding="utf-8")) for file in site.glob("*.html")}
    assert [element for page in saved.values() for element in page.foreign] == []
    assert "[b](javascript:evil())" in saved["entity-diary.html"].text


def test_hostile_text_stays_text_in_a_story(build, serve):
    ann = {"id": "ann", "name": EVIL, "type": "Person", "aliases": ["Ann"], "died": "chapter 1"}
    fact = {"subject": "ann", "relation": "PARENT_OF", "object": "Bo" + EVIL, "valid_from": "chapter 2"}
    keys = {"title": EVIL, "pov": "ann", "where": "Rift" + EVIL, "thread": EVIL}
    desk = build(
        json.dumps({"entities": [ann], "facts": [fact]}),
        json.dumps({"chapters": [{"path": "Book", "story": "Salt" + EVIL}]}),
        **{
            "Book/1_md": "Ann &lt;evil&gt; left.",
            "Book/2_md": f"---\n{json.dumps(keys)}\n---\nAnn &lt;evil&gt;",
        },
    )
    client = serve(desk)
    paths = [f"/{page}/chapter 2" for page in ("story", "scene", "grid", "order")]
    paths += [
        "/entity/ann",
        "/appearances/ann",
        f"/kin/ann?to=Bo{quote(EVIL)}",
        f"/kin/ann?to={quote(EVIL)}x",
    ]
    for page in map(client.get, paths):
        found = Elements(page.text)
        assert (page.status_code, found.foreign, "<evil" in found.text) == (200, [], True), page.url
    assert "<mark" in client.get("/scene/chapter 2").text
