"""A seeded vault of any size: notes that link to each other, a tenth of them secret, and a manuscript."""

import random
from pathlib import Path
from typing import NamedTuple

CHAPTERS = 24

_SYLLABLES = [start + end for start in "bdfghklmnprstvz" for end in ("a", "el", "ir", "on", "ul", "yth")]
_PROSE = (
    "the old road ran past a mill and over the river where boats lay in winter while every guard "
    "kept watch on that gate for salt iron wool or news of war came slowly to their town"
)
_WORDS = _PROSE.split()
_PICTURE = bytes.fromhex("47494638396101000100800000000000ffffff2c00000000010001000002024401003b")
_CONFIG = """\
calendar:
  now: 500 TA
  eras: [{id: 3rd_age, name: Third Age, short: TA}]
chapters: [Manuscript]
notes:
  types: {"People/**": Person, "Places/**": Location, "Factions/**": Faction}
  keys:
    faction: MEMBER_OF
    home: LOCATED_IN
"""


class Note(NamedTuple):
    name: str
    folder: str

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.name}.md"


class Vault:
    """A tenth of the notes are secret, by folder or by mark. A fifth have a secret section, and a tenth a picture."""

    def __init__(self, notes: int, seed: int = 1) -> None:
        self._random, self._taken = random.Random(seed), set[str]()
        self.factions = self._notes("Factions", notes // 20)
        self.places = self._notes("Places", notes // 5)
        self.hidden = self._notes("GM", notes // 20)
        self.marked = self._notes("People", notes // 20)
        self.people = self._notes("People", notes - len(self._taken))
        """Those whom everybody may know of."""
        self.notes = [*self.factions, *self.places, *self.hidden, *self.marked, *self.people]
        self._pictured = set(self.notes[::10])
        self.chapters = [f"Manuscript/Chapter {number}.md" for number in range(1, CHAPTERS + 1)]

    def write(self, root: Path) -> None:
        marked = set(self.marked)
        files = {note.path: self.text(note, note in marked) for note in self.notes}
        files |= {path: self._chapter() for path in self.chapters} | {"lore.yaml": _CONFIG}
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        (root / "Attachments").mkdir(exist_ok=True)
        for note in self._pictured:
            (root / "Attachments" / f"{note.name}.gif").write_bytes(_PICTURE + note.name.encode())

    def new_name(self) -> str:
        while (name := f"{self._word(2)} {self._word(3)}") in self._taken:
            pass
        self._taken.add(name)
        return name

    def text(self, note: Note, is_secret: bool = False) -> str:
        choice = self._random.choice
        keys = [f"aliases: [{self._word(4)}]", *["secret: true"] * is_secret]
        if note.folder.startswith("People"):
            keys += [
                f"born: {self._random.randint(420, 480)} TA",
                f'faction: "[[{choice(self.factions).name}]]"',
                f'home: "[[{choice(self.places).name}]]"',
            ]
        sections = [self._paragraph(), "## History", self._paragraph(), self._paragraph()]
        if note in self._pictured:
            sections.append(f"![[{note.name}.gif]]")
        if self._random.random() < 0.2:
            sections += ["## GM notes", self._paragraph()]
        return "\n".join(["---", *keys, "---", "\n\n".join(sections), ""])

    def _notes(self, folder: str, count: int) -> list[Note]:
        """Large folders are cut into regions, as a real vault's are."""
        return [Note(self.new_name(), f"{folder}/Region {number // 100}") for number in range(count)]

    def _word(self, syllables: int) -> str:
        return "".join(self._random.choices(_SYLLABLES, k=syllables)).title()

    def _sentence(self, name: str) -> str:
        before, after = (" ".join(self._random.choices(_WORDS, k=7)) for _ in range(2))
        return f"{before.capitalize()} {name} {after}."

    def _paragraph(self) -> str:
        """It links to two notes, and names a third."""
        first, second, third = self._random.choices(self.notes, k=3)
        return " ".join(map(self._sentence, (f"[[{first.name}]]", f"[[{second.name}]]", third.name)))

    def _chapter(self) -> str:
        """It has three scenes, and 2,500 words."""

        def paragraph() -> str:
            return " ".join(self._sentence(one.name) for one in self._random.choices(self.people[:20], k=4))

        return "\n\n* * *\n\n".join("\n\n".join(paragraph() for _ in range(13)) for _ in range(3)) + "\n"
