"""Makes books in each format from a few lines, and asks a world about them."""

import io
import json
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from tests.story.outlines import outline_of, texts

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
STYLES = """
<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="Heading2"><w:name w:val="heading 2"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
<w:style w:styleId="Mine"><w:name w:val="Mine"/><w:basedOn w:val="berschrift1"/></w:style>
<w:style w:styleId="TOC1"><w:name w:val="toc 1"/></w:style>
<w:style w:styleId="Title"><w:name w:val="Title"/></w:style>
<w:style w:styleId="Unseen"><w:name w:val="Unseen"/><w:rPr><w:vanish/></w:rPr></w:style>
"""
PROSE = "The tide went out past the salt pans, and the gulls went with it. " * 4


def zipped(files):
    with ZipFile(data := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*runs, properties=""):
    within = "".join(one if one.startswith("<w:") else run(one) for one in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{within}</w:p>"


def styled(text, style="berschrift1"):
    return paragraph(text, properties=f'<w:pStyle w:val="{style}"/>')


def bold(text):
    return paragraph(run(text, "<w:b/>"))


def centred(text):
    return paragraph(text, properties='<w:jc w:val="center"/>')


def docx(*paragraphs, prolog="", **parts):
    """`parts` are such as `comments`."""

    def relations(targets):
        listed = (
            f'<Relationship Id="{one}" Type="{OFFICE}/{one}" Target="{targets[one]}"/>' for one in targets
        )
        return f'<Relationships xmlns="{PACKAGE}/relationships">{"".join(listed)}</Relationships>'

    body = "".join(one if one.startswith("<w:") else paragraph(one) for one in paragraphs)
    parts = {"styles": STYLES, **parts}
    files = {f"word/{name}.xml": f'<w:{name} xmlns:w="{WORD}">{parts[name]}</w:{name}>' for name in parts}
    types = '<Default Extension="xml" ContentType="application/xml"/>'
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types">{types}</Types>',
            "_rels/.rels": relations({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": relations({name: f"{name}.xml" for name in parts}),
            "word/document.xml": f'{prolog}<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>',
        }
        | files
    )


def page(body):
    spaces = 'xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"'
    return f"<html {spaces}><head><title>A page</title></head><body>{body}</body></html>"


def epub(pages, contents=(), version=3, landmarks=None, more=None):
    """Each of `contents` is a title, a link, and any entries under it."""

    def items(entries):
        within = (f'<li><a href="{link}">{title}</a>{items(inner)}</li>' for title, link, *inner in entries)
        return f"<ol>{''.join(within)}</ol>"

    def points(entries):
        return "".join(
            f'<navPoint><navLabel><text>{title}</text></navLabel><content src="{link}"/>{points(inner)}</navPoint>'
            for title, link, *inner in entries
        )

    marks = (landmarks or {}).items()
    manifest = "".join(f'<item id="{one}" href="{one}" media-type="application/xhtml+xml"/>' for one in pages)
    manifest += '<item id="css" href="a.css" media-type="text/css"/>'
    if version == 3:
        manifest, guide = manifest + '<item id="nav" href="nav.xhtml" properties="nav"/>', ""
        links = "".join(f'<a epub:type="{kind}" href="{link}">A</a>' for kind, link in marks)
        listing = {
            "O/nav.xhtml": page(
                f'<nav epub:type="toc">{items(contents)}</nav><nav epub:type="landmarks">{links}</nav>'
            )
        }
    else:
        manifest += '<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'
        guide = "".join(f'<reference type="{kind}" href="{link}"/>' for kind, link in marks)
        listing = {
            "O/toc.ncx": f'<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/"><navMap>{points(contents)}</navMap></ncx>'
        }
    spine = "".join(f'<itemref idref="{one}"/>' for one in pages)
    package = f"<metadata><title>The Salt Road</title></metadata><manifest>{manifest}</manifest>"
    package += f"<spine>{spine}</spine><guide>{guide}</guide>"
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="O/book.opf"/></container>',
            "O/book.opf": f'<package xmlns="http://www.idpf.org/2007/opf">{package}</package>',
            "O/a.css": "/* headings */ p.head { font-weight: bold; text-align: center }",
        }
        | {f"O/{name}": body if isinstance(body, bytes) else page(body) for name, body in pages.items()}
        | listing
        | (more or {})
    )


SETTINGS = """
<LabelSettings><Title>POV</Title>
<Labels><Label ID="-1">No Label</Label><Label ID="1">Mira</Label></Labels></LabelSettings>
<CustomMetaDataSettings>
  <MetaDataField ID="a" Type="Text"><Title>Characters</Title></MetaDataField>
  <MetaDataField ID="b" Type="List"><Title>Setting</Title>
  <ListOptions><Option ID="7">Orr</Option></ListOptions></MetaDataField>
</CustomMetaDataSettings>
"""


def rtf(text):
    return (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl\f0\fnil\fcharset0 Times;\f1\fnil\fcharset134 Song;}\f0 "
        + text
        + "}"
    )


class Project:
    """The files of a project, in the layout of version 2 or 3."""

    def __init__(self, version):
        self.version, self.files, self._count = version, {}, 0

    def item(self, title, *children, text="", kind="Text", metadata="", ticked=True, **others):
        self._count += 1
        key = f"K{self._count}"
        if self.version == 3:
            names = {
                "text": "/content.rtf",
                "synopsis": "/synopsis.txt",
                "notes": "/notes.rtf",
                "comments": "/content.comments",
            }
        else:
            names = {
                "text": ".rtf",
                "synopsis": "_synopsis.txt",
                "notes": "_notes.rtf",
                "comments": ".comments",
            }
        folder, attribute = ("Data", "UUID") if self.version == 3 else ("Docs", "ID")
        for what, content in (others | ({"text": rtf(text)} if text else {})).items():
            self.files[f"Salt.scriv/Files/{folder}/{key}{names[what]}"] = content
        metadata += "<IncludeInCompile>Yes</IncludeInCompile>" * ticked
        within = (
            f"<Title>{title}</Title><MetaData>{metadata}</MetaData><Children>{''.join(children)}</Children>"
        )
        return f'<BinderItem {attribute}="{key}" Type="{kind}">{within}</BinderItem>'

    def bound(self, draft, *others):
        binder = self.item("Manuscript", *draft, kind="DraftFolder") + "".join(others)
        return self.files | {
            "Salt.scriv/Salt.scrivx": f"<ScrivenerProject><Binder>{binder}</Binder>{SETTINGS}</ScrivenerProject>"
        }


def novelwriter(roots):
    files, items = {}, ""
    for kind, documents in roots.items():
        items += f'<item handle="{kind}" parent="None" type="ROOT" class="{kind}"><name>{kind}</name></item>'
        for place, text in enumerate(documents):
            name = f'<name active="{"no" if "inactive" in text else "yes"}">A</name>'
            items += (
                f'<item handle="{kind}{place}" parent="{kind}" type="FILE" layout="DOCUMENT">{name}</item>'
            )
            files[f"Salt/content/{kind}{place}.nwd"] = f"%%~name: A shark\n{text}\n"
    return files | {
        "Salt/nwProject.nwx": f"<novelWriterXML><content>{items}</content></novelWriterXML>",
        "Salt/ToC.txt": "A shark",
    }


def shelve(desk, files, path=None, rule=""):
    path = path or next(iter(files))
    report = desk.write(files | {"lore.yaml": f'chapters: [{{path: "{path}", {rule}}}]'})
    assert report["errors"] == []
    return report


def scenes(desk):
    """The address, title and first words of each scene."""
    outline = outline_of(desk)
    firsts = [(one, [text for text in texts(desk, one.passages) if text[0] != "("]) for one in outline.scenes]
    return [
        (outline.address([one]), one.title, " ".join("".join(told[:1]).split()[:2])) for one, told in firsts
    ]


def hits(world, word):
    return [
        hit
        for hit in world.call("search_lore", query=word)["hits"]
        if word in json.dumps(hit, ensure_ascii=False)
    ]


def who_finds(desk, word):
    """`all`, `author` or `nobody`."""
    is_public = bool(hits(desk.world.viewed_as(tier="public"), word))
    return "all" if is_public else "author" if hits(desk.world, word) else "nobody"
