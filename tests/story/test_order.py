import pytest

from tests.story.outlines import addresses, keys, outline_of, summary, texts

LONG = "The rain went on all day. " * 40


def book(desk, files, config="chapters: [Book]"):
    report = desk.write({"lore.yaml": config} | files)
    assert report["errors"] == []
    return addresses(desk)


def chapters(*numbers):
    return [f"chapter {number}" for number in numbers]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["2", "10"], chapters(2, 10)),
        (["Chapter One", "Chapter Two", "ch3", "Chapter IV", "Chapter IX"], chapters(1, 2, 3, 4, 9)),
        (["Prologue", "Arrival", "Battle", "Epilogue"], ["prologue", *chapters(1, 2), "epilogue"]),
        (["00-prologue", "01-the-walk", "07a", "08 3 Wishes"], ["prologue", *chapters(1, "7a", 8)]),
        (["salt_ch01", "salt_ch02"], chapters(1, 2)),
        (["Part 1/1", "Part 1/2", "Part 2/1"], ["part 1, chapter 1", "chapter 2", "part 2, chapter 1"]),
        (["Prologue", "Act One/1", "Act Two/2", "Epilogue"], ["prologue", *chapters(1, 2), "epilogue"]),
        (["Chapter 1/01 Dawn", "Chapter 1/02 Dusk", "Chapter 2/Noon"], chapters("1 scene 1", "1 scene 2", 2)),
        (["Chapter 1 scene 1", "Chapter 1 scene 2"], chapters("1 scene 1", "1 scene 2")),
    ],
)
def test_files_are_ordered_and_numbered_by_their_names(desk, names, expected):
    assert book(desk, {f"Book/{name}.md": f"Text {place}." for place, name in enumerate(names)}) == expected
    assert [row[4] for row in summary(desk)] == [[f"Text {place}."] for place in range(len(names))]


def test_a_heading_gives_the_number_and_place_that_a_name_lacks(desk):
    files = {"Book/arrival.md": "# Chapter 5\nLast.", "Book/storm.md": "# Chapter Four: Thunder\nFirst."}
    assert book(desk, files) == chapters(4, 5)
    assert [one.title for one in outline_of(desk).scenes] == ["Thunder", ""]


def test_books_follow_as_listed_and_an_entry_that_dates_a_file_does_not_move_it(desk):
    config = "chapters: [{path: Winter/2.md, at: 412}, Winter, Autumn]\nsessions: [Play]"
    files = {"Winter/1.md": "A.", "Winter/2.md": "B.", "Autumn/3.md": "Three.", "Play/Session 1.md": "D."}
    assert book(desk, files, config) == [*chapters(1, 2, 3), "session 1"]
    assert [keys(one) for one in outline_of(desk).scenes] == [{}, {"when": "412"}, {}, {}]


@pytest.mark.parametrize(
    "mark", ["***", "* * * * *", "       *       *       *", "#", "---", "\\* \\* \\*", "## Dusk"]
)
def test_no_passage_or_overlap_crosses_a_break(desk, mark):
    book(desk, {"Book/1.md": f"{LONG * 3}\n\n{mark}\n\n{'Mira slept well. ' * 300}"})
    first, second = outline_of(desk).scenes
    assert "Mira" not in "".join(texts(desk, first.passages))
    assert "rain" not in "".join(texts(desk, second.passages))
    assert first.words + second.words == 1620


def test_words_are_counted_once_and_comments_not_at_all(desk):
    prose = " ".join(f"Word{number} stands here." for number in range(900))
    book(desk, {"Book/1.md": f"%% not told %%\n{prose}"})
    assert outline_of(desk).scenes[0].words == 2700


def test_what_is_hidden_begins_no_scene(desk):
    text = "***\n\nOne.\n\n%%\n\n***\n\n%%\n\nTwo.\n\n## GM notes\n\nThree.\n\n***\n\nFour.\n"
    assert book(desk, {"Book/1.md": text}) == chapters(1)


@pytest.mark.parametrize(
    "contents",
    [
        "Chapter 1\nChapter 2\n",
        "CHAPTER I. The Storm\n\nCHAPTER II. The Calm\n\nA TALE OF THE SEA\n",
        " I. The Storm . . . . 1\n II. The Calm . . . . 9\n",
    ],
)
def test_a_title_page_and_contents_are_no_chapters(desk, contents):
    text = f"SALT\n\nBy Ann\n\nContents\n\n{contents}\n\n\n"
    text += "CHAPTER I.\n\nRain fell.\n\n\nCHAPTER II.\n\nIt ceased.\n\n\nTHE END\n"
    text += "\n*** END OF THE PROJECT GUTENBERG EBOOK SALT ***\n\nTerms of use."
    assert book(desk, {"Book/salt.txt": text}) == chapters(1, 2)
    assert [row[4] for row in summary(desk)] == [["Rain fell."], ["It ceased."]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "# Salt\n## The Storm\nRain.\n### Dusk\nDark.\n## The Calm\nSun.",
            chapters("1 scene 1", "1 scene 2", 2),
        ),
        ("# Part I\n## 1. Rain\nRain.\n# Part II\n## 2. Sun\nSun.", chapters(1, 2)),
        ("# Prologue\nOnce.\n# The Storm\nRain.\n# The Calm\nSun.", ["prologue", *chapters(1, 2)]),
        (
            "# Chapter 1\nRain.\n# The Letter\nInk.\n# Chapter 2\nSun.",
            ["chapter 1", "The Letter", "chapter 2"],
        ),
        ("I.\n\nRain fell.\n\nII.\n\nIt ceased.", chapters(1, 2)),
        ("Rain fell.\n\n# Chapter 2\nSun.", chapters(1, 2)),
        (
            "Chapter 1\n\nA b.\n\nChapter 2\n\nC d.\n\nChapter 1\n\nE f.",
            ["volume 1, chapter 1", "chapter 2", "volume 2, chapter 1"],
        ),
    ],
)
def test_one_file_is_divided_by_its_headings(desk, text, expected):
    assert book(desk, {"salt.md": text}, "chapters: [salt.md]") == expected


def test_a_heading_with_no_text_is_a_planned_chapter(desk):
    book(desk, {"Book/all.md": "# Chapter 1\nRain.\n# Chapter 2\n%% pov: Tam %%\n"})
    assert keys(outline_of(desk).scenes[1]) == {"pov": "Tam", "present": ["Tam"], "planned": True}


@pytest.mark.parametrize(
    ("file", "count", "last"),
    [
        ("cast/PrideAndPrejudice.txt", 61, "volume 3, chapter 19"),
        ("cast/Emma.txt", 55, "chapter 19"),
        ("cast/AnneOfGreenGables.txt", 38, "chapter 38"),
        ("cast/DaisyMiller.txt", 2, "chapter 2"),
        ("prose/sherlock-holmes.txt", 12, "chapter 12"),
    ],
)
def test_real_novels(desk, shared, file, count, last):
    text = (shared / "data" / file).read_bytes()
    assert book(desk, {"Book/novel.txt": text})[-1].startswith(last)
    outline = outline_of(desk)
    assert len(outline.chapters) == count
    assert sum(one.words for one in outline.scenes) == pytest.approx(len(text.split()), rel=0.005)


@pytest.mark.parametrize(
    "notes",
    [
        "## GM notes\n### Scene 2: Canary\n### 3. Canary\nText.\n\n***\n\nMore.\n",
        "## Scene 2: a secret\n### Canary\nText.\n",
        "## Secret canary\nText.\n## Dawn\n",
    ],
)
def test_a_secret_section_gives_no_scene_or_title(desk, notes):
    files = {"Book/1.md": f"# Chapter 1\nRain.\n{notes}", "Book/2.md": f"# Chapter 2\n{notes}"}
    assert book(desk, files) == chapters(1, 2)
    assert "canary" not in str([one.title for one in outline_of(desk).scenes]).lower()


def test_the_parts_of_a_chapter_are_its_scenes(desk):
    files = {"Book/Chapter 1.md": "## Part 1\nOne.\n## Part 2\nTwo."}
    files |= {f"Book/Chapter 2 - Part {part}.md": "More." for part in (1, 2)}
    assert book(desk, files) == chapters(
        *(f"{chapter} scene {scene}" for chapter in (1, 2) for scene in (1, 2))
    )


def test_the_headings_of_a_session_begin_no_other(desk):
    files = {
        "Play/Session 7.md": "## Session 6 recap\nThen.\n## Chapter 2\nNow.\n## Epilogue\nLater.",
        "Play/The rest.md": "# Session 8\nOne.\n# Loot\nGold.\n# Session 9\nTwo.",
    }
    assert book(desk, files, "sessions: [Play]") == ["session 7", "session 8", "session 9"]


def test_an_entry_may_date_its_files_by_a_chapter(desk):
    config = "chapters: [Book, {path: Book/2.md, at: 3 days after chapter 1}]"
    report = desk.write({"lore.yaml": config, "Book/1.md": "Rain.", "Book/2.md": "Sun."})
    assert (report["errors"], report["warnings"]) == ([], [])
    assert keys(outline_of(desk).scenes[1]) == {"when": "3 days after chapter 1"}


def test_a_chapter_with_no_number_or_title_has_an_address(desk):
    book(desk, {"Book/all.md": "# Chapter 1\nRain.\n# The Letter\nInk.\n# Chapter 2\nSun."})
    outline = outline_of(desk)
    known = outline.known(outline.claims - {one.claim for one in outline.chapters[1].statements})
    assert known.find(known.address(known.scenes[1:2])) == known.scenes[1:2]
