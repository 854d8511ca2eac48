"""For each row of the page of limits, a way to go far past it. Each gives all that the user is then told."""

import io
import json
import os
import struct
import subprocess
import sys
import zlib
from functools import reduce
from zipfile import ZipFile

from lore_engine import LoreError, World
from tests.formats.books.making import docx, zipped

HUGE = 2**32
PNG = b"\x89PNG\r\n\x1a\n"
LORE = (sys.executable, "-m", "lore_engine")
BOOK = {"lore.yaml": "chapters: [a.docx]"}
TEMPLATE = "template: ship\nfields: [{name: crew, type: list}]\nrelations: [{name: OWES}]\n"


def sparse(path, start=b""):
    """A file that would not fit in the memory allowed, and takes no room on the disk."""
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(start)
    os.truncate(path, HUGE)
    return path


def told(root, files, tool=None, **arguments):
    for name, content in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with World.open(root) as world:
        report = world.ingest()
        try:
            return json.dumps(
                world.call(tool, **arguments) if tool else report["errors"] + report["warnings"]
            )
        except LoreError as error:
            return str(error)


def huge(name, start=b"", beside=None):
    return lambda root: sparse(root / name, start) and told(root, beside or {})


def file(name, content):
    return lambda root: told(root, {name: content()})


def template(rest):
    return file("templates/ship.yaml", lambda: TEMPLATE + rest)


def call(tool, arguments, files=None):
    return lambda root: told(root, files or {}, tool, **arguments())


def numbered(form, count):
    return "".join(form.replace("<n>", str(number)) for number in range(count))


def nested(depth):
    return reduce(lambda inner, _: {"a": inner}, range(depth), {})


def chunk(kind, content):
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def vast_picture():
    return PNG + chunk(b"IHDR", struct.pack(">IIBBBBB", 50_000, 50_000, 8, 2, 0, 0, 0)) + chunk(b"IDAT", b"")


def book(content):
    return lambda root: told(root, BOOK | {"a.docx": content()})


def xml_laughs():
    levels = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12))
    return docx("<w:p>&a12;</w:p>", prolog=f'<!DOCTYPE d [<!ENTITY a0 "ha">{levels}]>')


def zip_bomb(size=2**30):
    with ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.infolist()[0].file_size = size
    return data.getvalue()


def wide_workbook():
    from openpyxl import Workbook

    book = Workbook()
    for row in range(1, 10_000):
        book.active.cell(row, 16_000, "far")
    book.save(data := io.BytesIO())
    return data.getvalue()


def laughs():
    levels = (f"_{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]\n" for n in range(12))
    return f"_0: &a0 ha\n{''.join(levels)}entities: [{{name: A, cry: *a12}}]"


def draft(root):
    command = [*LORE, "check-draft", sparse(root / "draft.txt"), "--world", root]
    return subprocess.run(command, capture_output=True, text=True, check=False).stderr


def posted(*paths, upload=False):
    def post(root):
        from tests.server.conftest import Served

        body, server = sparse(root.parent / "body.yaml"), Served(root)
        sending = ("-F", f"file=@{body}") if upload else ("-X", "POST", "-T", str(body))
        origin = ("-H", "Sec-Fetch-Site: same-origin")
        try:
            server.wait_until_listening()
            answers = [
                server.curl(path, *sending, *origin, "-H", f"Origin: {server.url}", *framing)
                for path in paths
                for framing in ((), ("-H", "Transfer-Encoding: chunked"))
            ]
            assert server.curl("/healthz")[0] == 200
        finally:
            server.interrupt()
        assert answers == [(413, answers[0][1])] * len(answers)
        return answers[0][1]["error"]

    return post


def long_message(root):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*LORE, "mcp", "--world", root], **pipes) as server:

        def answer(start, megabytes, end):
            server.stdin.write(b'{%s"jsonrpc":"2.0","method":"ping","params":{"id":0,"pad":"' % start)
            server.stdin.writelines(b"x" * 2**20 for _ in range(megabytes))
            server.stdin.write(b'"}%s}\n' % end)
            server.stdin.flush()
            return json.loads(server.stdout.readline())

        first, second, third = (
            answer(b'"id":1,', 1000, b""),
            answer(b"", 33, b',"id":"b"'),
            answer(b'"id":3,', 1, b""),
        )
    assert (first["id"], second["id"], third["id"], third["result"]) == (1, "b", 3, {})
    assert first["error"] == second["error"]
    return first["error"]["message"]


LISTING = {"images.yaml": "images: [{file: art.png}]"}
SHIPS = {"templates/ship.yaml": TEMPLATE + "tools: [add_ship]"}
CHAIN = {"chain.csv": "subject,relation,object\n" + "".join(f"p{n},KNOWS,p{n + 1}\n" for n in range(100))}

EXCESSES = {
    "The size of a YAML or JSON file, a workbook, a lorebook or a character card": [
        huge("a.yaml"),
        huge("a.xlsx"),
        huge("a.png", PNG + chunk(b"tEXt", b"chara\0e30=")),
    ],
    "The size of a note, a chapter or a canvas": [huge("a.md"), huge("a.canvas")],
    "The size of a CSV, TSV or `.jsonl` file": [huge("a.csv"), huge("a.jsonl")],
    "The size of a workbook, unpacked": file("a.xlsx", zip_bomb),
    "The size of a Word file, an EPUB, or a project's texts": huge("a.docx", beside=BOOK),
    "The size of a book, unpacked": book(zip_bomb),
    "The size of all of a book's XML, HTML and RTF": book(lambda: zip_bomb(2**28)),
    "The size of a book's words": book(lambda: docx(*["a" * 2**20] * 40)),
    "The size of a GEDCOM file": huge("a.ged"),
    "The size of a picture": huge("art.png", PNG, LISTING),
    "Pixels of a picture": lambda root: told(root, LISTING | {"art.png": vast_picture()}),
    "The size of `lore.yaml`": huge("lore.yaml"),
    "The size of a calendar file": huge("a.json", beside={"lore.yaml": "calendar: {file: a.json}"}),
    "The size of a template": huge("templates/a.yaml"),
    "The size of a draft": draft,
    "The size of a call over HTTP": posted("/tools/lookup", "/mcp"),
    "The size of a form on a page": posted("/draft"),
    "The size of an upload": posted("/ingest/structured", upload=True),
    "The size of a message on stdio": long_message,
    "Levels of YAML, JSON and front matter": file("a.json", lambda: '{"entities": ' + "[" * 10**6),
    "Levels of headings, callouts and comments": file(
        "a.md", lambda: "".join(f"{'>' * n} [!a]\n" for n in range(1000))
    ),
    "Levels of a book's XML": book(lambda: docx("<w:sdt>" * 10**5 + "</w:sdt>" * 10**5)),
    "Levels of a CEL expression": template(f"rules: [{{id: a, check: '{'(' * 900}true{')' * 900}'}}]"),
    "Levels of the items of a write": call("record_facts", lambda: {"entities": [nested(10_000)]}),
    "Levels of `metadata` in a memory": call(
        "create_entities",
        lambda: {
            "entities": [{"name": "A", "entityType": "a", "observations": [], "metadata": nested(10_000)}]
        },
    ),
    "Values that YAML aliases expand to": file("a.yaml", laughs),
    "Characters that GEDCOM's shared notes expand to": file(
        "a.ged", lambda: f"0 @N@ NOTE {'word ' * 10**5}\n" + numbered("0 @I<n>@ INDI\n1 NOTE @N@\n", 10_000)
    ),
    "XML entities that a book declares": book(xml_laughs),
    "Characters of a name, id, type or reference": file("a.yaml", lambda: f"entities: [{'a' * 10**6}]"),
    "Characters of a date": file("a.yaml", lambda: f"entities: [{{name: A, born: {'1 or ' * 99}2}}]"),
    "Characters of a caption": file("a.yaml", lambda: f"images: [{{file: a.png, caption: {'a' * 10**6}}}]"),
    "Characters of a CSV header": file("a.csv", lambda: "name" + numbered(",c<n>", 10**5)),
    "Characters of a CSV cell": file("a.csv", lambda: f"name,notes\nA,{'a' * 10**7}"),
    "Characters of a CEL expression": template(f"rules: [{{id: a, check: {'true && ' * 10_000}true}}]"),
    "Characters of a name or query in a call": call("lookup", lambda: {"query": "a " * 10**6}),
    "Characters of a property's new value in a call": call(
        "amend_fact", lambda: {"id": "a", "value": "a" * 10**7}
    ),
    "Cards or arrows on a canvas": file("a.canvas", lambda: json.dumps({"nodes": [{"id": "a"}] * 100_000})),
    "Cells in a workbook": file("a.xlsx", wide_workbook),
    "Files within a book": book(lambda: zipped(dict.fromkeys(map(str, range(60_000)), ""))),
    "Partners in a GEDCOM family": file(
        "a.ged",
        lambda: (
            numbered("0 @I<n>@ INDI\n", 5000)
            + "0 @F@ FAM\n"
            + numbered("1 HUSB @I<n>@\n1 CHIL @I<n>@\n", 5000)
        ),
    ),
    "Tags or entities of an image": file(
        "a.yaml", lambda: f"images: [{{file: a.png, tags: [{numbered('t<n>, ', 1000)}]}}]"
    ),
    "Settings": file("lore.yaml", lambda: f"settings: [{numbered('s<n>, ', 10_000)}]"),
    "Tiers, with the built-in ones": file("lore.yaml", lambda: f"tiers: [[{numbered('t<n>, ', 10_000)}]]"),
    "Months, leap days or eras of a calendar": file(
        "lore.yaml", lambda: f"calendar: {{eras: [{numbered('{id: e<n>}, ', 3000)}]}}"
    ),
    "Items in a write, or in a call to a memory tool": [
        call("record_facts", lambda: {"entities": ["A"] * 10**6}),
        call("open_nodes", lambda: {"names": ["A"] * 10**6}),
    ],
    "Ids in a retraction": call("retract_facts", lambda: {"ids": ["a"] * 10**6}),
    "Claims of a draft": call("check_draft", lambda: {"text": "A.", "claims": [{}] * 10**6}),
    "Values of a template tool's argument": call(
        "add_ship", lambda: {"name": "A", "crew": ["B"] * 10**6}, SHIPS
    ),
    "Keys of a `where`": call("find_entities", lambda: {"where": {f"k{n}": "a" for n in range(10_000)}}),
    "Choices of an `or`, and keys of each": template(
        f"tools: [{{name: a, query: {{where: {{or: [{numbered('{name: s<n>}, ', 1000)}]}}}}}}]"
    ),
    "Choices for a key in `find_entities`": call("find_entities", lambda: {"where": {"k": ["a"] * 10**5}}),
    "Facts that `find_path` follows": call("find_path", lambda: {"source": "p0", "target": "p100"}, CHAIN),
    "Steps of a relation path": template(
        f"tools: [{{name: a, query: {{where: {{{'OWES.' * 100}OWES: B}}}}}}]"
    ),
    "Levels of a query's `lists` within `lists`": template(
        f"tools: [{{name: a, query: {'{lists: {a: ' * 20}{{}}{'}}' * 20}}}]"
    ),
}


def ways_past(what):
    """A limit that several kinds of file share has a way for each."""
    return EXCESSES[what] if isinstance(EXCESSES[what], list) else [EXCESSES[what]]


def exceed(what, way, root):
    return ways_past(what)[way](root)


def walk_a_loop(root):
    ties = "".join(f"p{n},PARENT_OF,p{(n + 1) % 2000}\n" for n in range(2000))
    files = {"lore.yaml": "checks: {off: all}", "kin.csv": f"subject,relation,object\n{ties}"}
    return told(root, files, "ancestors_of", person="p0", generations=10**18, limit=10**18)
