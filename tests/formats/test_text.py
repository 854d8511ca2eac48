import pytest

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
