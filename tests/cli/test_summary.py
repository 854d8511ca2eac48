def test_an_ingest_says_what_it_understood_and_what_it_did_not(lore, folder):
    (folder / "lore.yaml").write_text("notes: {drafts: [Chapter.md]}")
    (folder / "Vex.md").write_text("---\nborn: someday\nboss: '[[Mira Vale]]'\n---\nTall.\n## GM\nA spy.")
    for name in ("Chapter.md", "a.mp3", "b.MP3"):
        (folder / name).write_text("Words.")
    assert lore("ingest").out.splitlines()[1:9] == [
        "Entities: 2 (1 Person, 1 with no type).",
        "Passages: 2.",
        "Secret: 1 of the passages.",
        "Drafts, which are not canon: 1.",
        "Notes with no type: 1 in ./. `notes.types` in lore.yaml gives them one.",
        "Links under keys that name no known relation: 1 boss. See `notes.keys`.",
        "Dates kept as text: 1.",
        "Passed over: 2 .mp3.",
    ]
    (folder / "Vex.md").rename(folder / "Silent.md")
    assert "Renamed: Vex.md is now Silent.md." in lore("ingest").out


def test_warnings_of_one_kind_are_grouped(lore, folder):
    for number in range(30):
        (folder / f"N{number}.md").write_text(f"born:: long ago, or {number}")
    (folder / "Odd.md").write_text("%% open")
    lines = lore("ingest").err.splitlines()
    assert len(lines) == 7
    assert "  and 25 more warnings like these, in 25 files" in lines
    assert any(line.startswith("Odd.md:1") for line in lines)


def test_each_cause_is_said_once(lore, folder):
    (folder / "Vex.md").write_text("born:: 3 Sunfall 210\ndied:: 9 Sunfall 260")
    (folder / "Rules").mkdir()
    for number in range(9):
        (folder / f"Rules/{number}.json").write_text('{"spell": []}')
    dates, data = sorted(lore("ingest").err.splitlines(), reverse=True)
    assert (dates.count("unknown month"), "(also line" in dates) == (1, True)
    assert data.endswith("(and 8 more times, in 8 files under Rules/)")


def test_the_passages_of_chapters_are_counted(lore, folder):
    (folder / "lore.yaml").write_text("chapters: [{path: 1.md}]")
    (folder / "1.md").write_text("Rain fell.\n\n***\n\nIt ceased.\n\n## GM notes\n\nA spy.")
    assert {"Passages: 3.", "Secret: 1 of the passages."} <= set(lore("ingest").out.splitlines())
