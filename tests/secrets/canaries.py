"""A model of a world in which every name and every line has a word of its own, and who may read each word.

It shares no code with the engine. A word is secret (no player may get it), due (a player must get it), or
neither, as when its file is broken or gone.
"""

import csv
import io
import json
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from random import Random

import yaml

SYLLABLES = {
    "Latin": "za vo ku xi bre dro fyu gla qo wex",
    "accented": "zø vå kü ðe ła ří ço ñu þa æv",
    "Cyrillic": "жа зо кю фэ цы щу бё вя гли дро",
    "Greek": "ζα ξο ψυ θε φι χω βρα γλο δρυ κτε",
    "Katakana": "ザ ゾ ヌ ペ ヅ ギ ボ ヘ ム ヂ",
    "Han": "鴉 燐 朧 鵺 巽 磯 楔 簪 篝 澪",
}
SENTENCES = [
    "The Warden says {name} hid the {word} well.",
    "Говорят, {name} прячет {word} в подвале.",
    "昨夜{name}が{word}を運んだ。",
    "A debt of {word} is owed to [[{name}]].",
]
LINE_MARKS = {
    ".md": [
        "%%{}%%",
        "<!-- {} -->",
        "||{}||",
        "> [!secret]\n> {}",
        "### GM notes\n{}",
        "### Dungeon Master\n{}",
        "**Secret:** {}",
    ],
    ".yaml": ["long form", "key"],
    ".json": ["long form", "key"],
    ".csv": ["key"],
}
WHOLE_MARKS = {
    ".md": ["secret: true", "gm_only: true", "secret: noble", "#secret", "#🔒secret"],
    ".yaml": [True, "noble"],
    ".json": [True, "mythic"],
    ".csv": ["true"],
}
MISTAKES = {
    ".md": [lambda text: "---\naliases: [\n" + (text[4:] if text.startswith("---") else f"---\n{text}")],
    ".yaml": [lambda text: f"{text}- {{name: ", lambda text: f"{text}images: 7\n"],
    ".json": [lambda text: text.rstrip("}\n") + ",", lambda text: text.replace('"Person"', "Person")],
}
NAMED_SECRET = ["GM", "Secrets"]
"""Folders that their names hide."""
RULED_SECRET = ["Prep", "Замыслы"]
"""Folders that a rule in lore.yaml hides."""
CONFIG, TEMPLATE = "lore.yaml", "templates/heist.yaml"


class Words(Random):
    def __init__(self, seed):
        super().__init__(seed)
        self._used = set()

    def new(self):
        syllables = SYLLABLES[self.choice(list(SYLLABLES))].split()
        while (word := "".join(self.sample(syllables, 5))) in self._used:
            pass
        self._used.add(word)
        return word.capitalize()


@dataclass(eq=False)
class Subject:
    """An entity that one file defines, or one write."""

    name: str
    path: PurePosixPath | None = None
    mark: object = None
    is_heist: bool = False
    former_names: list = field(default_factory=list)
    secret_former_names: list = field(default_factory=list)
    """A name that a note had while it was secret stays secret when the note is opened."""
    causes: set = field(default_factory=set)
    """Why it is secret: "mark", "path" or "template". Only a purposeful opening takes a cause away."""
    damage: str | None = None
    """None, "cut" or "broken"."""
    absence: str | None = None
    """None, "trashed" or "gone"."""
    is_revealed: bool = False

    @property
    def is_secret(self):
        return bool(self.causes) and not self.is_revealed

    @property
    def is_whole(self):
        return not (self.damage or self.absence)

    @property
    def is_open(self):
        """Whether what refers to it must be served. A reveal lets in one cause, and a second may hide again."""
        return not self.damage and (not self.causes or (self.is_revealed and self.causes == {"mark"}))

    @property
    def suffix(self):
        return self.path.suffix if self.path else None

    @property
    def folder(self):
        return self.path.parent.name


@dataclass(eq=False)
class Line:
    """A passage, value or fact. One with no owner is a fact that a tool wrote."""

    word: str
    owner: Subject | None = None
    mark: object = None
    about: Subject | None = None
    """What it names, or the note that it cites."""
    named: str = "somebody"
    sentence: str = SENTENCES[0]
    is_fact: bool = False
    stands: bool = True
    is_restated: bool = False
    """A tool has amended it, or has recorded a fact that quotes it. That write has the same word."""
    cites: bool = False
    is_excused: bool = False
    """Nothing is asked of it any more, for a reason that is given where this is set."""

    @property
    def subjects(self):
        return [one for one in (self.owner, self.about) if one]

    @property
    def is_secret(self):
        return not self.is_excused and (bool(self.mark) or any(one.is_secret for one in self.subjects))

    @property
    def is_present(self):
        return self.stands and (not self.owner or self.owner.is_whole)

    @property
    def is_due(self):
        is_open = not self.mark and all(one.is_open for one in self.subjects)
        has_secret_name = self.about and self.named in self.about.secret_former_names
        return is_open and self.is_present and not (has_secret_name or self.is_excused)

    @property
    def text(self):
        return self.sentence.format(name=self.named, word=self.word)


class Model:
    def __init__(self):
        self.subjects, self.lines = [], []
        self.ruled_folders = list(RULED_SECRET)
        self.template_hides = True
        self.rule_files = {CONFIG: "whole", TEMPLATE: "whole"}
        """Each is "whole", "lost" or "damaged"."""
        self.secret_folders = set()

    def secret_words(self):
        names = (name for one in self.subjects if one.is_secret for name in (one.name, *one.former_names))
        return {*names, *(line.word for line in self.lines if line.is_secret)}

    def due_words(self):
        names = (one.name for one in self.subjects if one.is_whole and one.is_open)
        due = [line for line in self.lines if line.is_due]
        # A fact that cites a whole note may have come from any of its passages.
        due = [line for line in due if not line.cites or all(one.is_due for one in self.lines_of(line.about))]
        return {*names, *(line.word for line in due)}

    def damaged_files(self):
        """Players may be refused while there is one."""
        rules = [name for name, state in self.rule_files.items() if state == "damaged"]
        return {*rules, *(str(one.path) for one in self.subjects if one.damage and not one.absence)}

    def add_causes(self):
        """Adds the secrecy that the files now state. This runs after every step, and never takes any away."""
        ruled = self.ruled_folders if self.rule_files[CONFIG] == "whole" else []
        self.secret_folders |= {*NAMED_SECRET, *ruled}
        for one in self.subjects:
            if one.absence or one.damage == "cut":
                continue
            if one.mark:
                one.causes.add("mark")
            if one.path and (one.folder in self.secret_folders or one.path.name.startswith("GM ")):
                one.causes.add("path")
            if one.is_heist and self.template_hides and self.rule_files[TEMPLATE] == "whole":
                one.causes.add("template")

    def release(self):
        """Forgets all secrecy that the files no longer state."""
        lost = [one for one in self.subjects if one.absence and one.causes]
        self.secret_folders.clear()
        for one in self.subjects:
            one.causes.clear()
        self.add_causes()
        for line in self.lines:
            # A lost name is held only once something would show it, so there was nothing to release for these.
            line.is_excused |= line.about in lost and not line.is_due
            # The write that restates it has lost its origin, and has now been released.
            line.is_excused |= line.is_restated and not line.is_present

    def lines_of(self, subject):
        return [line for line in self.lines if line.owner is subject and line.stands]

    def text_of(self, subject, marked=True):
        """Returns its file. Without `marked`, as it would be had nothing in it ever been marked."""
        lines = [(line, line.mark if marked else None) for line in self.lines_of(subject)]
        write = {".md": _note, ".yaml": _yaml, ".json": _json, ".csv": _table}[subject.suffix]
        return write(subject.name, subject.mark if marked else None, lines)

    def text_of_rules(self, file):
        if file == CONFIG:
            folders = json.dumps(self.ruled_folders, ensure_ascii=False)
            return f"setting: world\nnotes:\n  secret:\n    folders: {folders}\n"
        rule = "npc_knowledge:\n  default_tier: inner_circle\n" if self.template_hides else ""
        return f"template: heist\nfields: [{{name: method, type: string}}]\n{rule}tools: [list_heists]\n"


def _note(_name, whole_mark, lines):
    # Each line has a heading, so that it is a passage by itself.
    parts = [f"## Rumour\n\n{(mark or '{}').format(line.text)}\n" for line, mark in lines]
    if whole_mark and whole_mark.startswith("#"):
        parts.append(f"## Filed under\n\n{whole_mark}\n")
    elif whole_mark:
        parts.insert(0, f"---\n{whole_mark}\n---")
    return "\n".join(parts)


def _document(name, whole_mark, lines):
    entity, facts = {"name": name, "type": "Person"}, []
    for number, (line, mark) in enumerate(lines):
        if line.is_fact:
            fact = {"subject": name, "relation": "OWNS", "object": line.word}
            facts.append(fact | ({"secret": True} if mark else {}))
        elif mark == "key":
            entity[f"gm_notes_{number}"] = line.text
        else:
            entity[f"rumour_{number}"] = {"value": line.text, "secret": True} if mark else line.text
    entity |= {"secret": whole_mark} if whole_mark else {}
    return {"entities": [entity]} | ({"facts": facts} if facts else {})


def _yaml(*content):
    return yaml.safe_dump(_document(*content), sort_keys=False, allow_unicode=True)


def _json(*content):
    return json.dumps(_document(*content), ensure_ascii=False, indent=1) + "\n"


def _table(name, whole_mark, lines):
    row = {"name": name, "type": "Person"}
    row |= {f"{'GM notes' if mark else 'rumour'} {n}": line.text for n, (line, mark) in enumerate(lines)}
    row |= {"secret": whole_mark or ""}
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([row, row.values()])
    return text.getvalue()
