"""An author who does ordinary things at random, both to a real world and to its model."""

import shutil
from collections import Counter
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath
from random import Random

from lore_engine import World
from tests.secrets.canaries import (
    CONFIG,
    LINE_MARKS,
    MISTAKES,
    RULED_SECRET,
    SENTENCES,
    TEMPLATE,
    WHOLE_MARKS,
    Line,
    Model,
    Subject,
    Words,
)
from tests.secrets.outlets import lore

JOURNAL = "lore-journal.yaml"
CONFLICT_COPIES = [
    "{} (conflicted copy 2031-02-03)",
    "{} (Sam's conflicted copy 2031-02-03)",
    "{}.sync-conflict-20310203-090000-QWERTYU",
]
STEPS = []
"""Each step, as many times as it comes up in one run."""


def step(times=1):
    """Registers a step. It returns what it did, in words."""

    def register(method):
        STEPS.extend([method] * times)
        return method

    return register


class NothingToDoError(Exception):
    """The world has nothing that this step could be done to. The step has changed nothing."""


@dataclass(eq=False)
class Write:
    """An acknowledged write, which must be there until it is undone."""

    revision: int | None
    """None if it is not to be undone."""
    line: Line | None = None
    """What it recorded or restated."""
    restates: bool = False
    ends: str = ""
    """The date of an amendment."""
    revealed: Subject | None = None


class Author:
    def __init__(self, seed, folder):
        self.model, self.writes, self.diary, self.done = Model(), [], [], Counter()
        self._random, self._words, self._numbers, self._folder = Random(seed), Words(seed), count(1), folder
        self._open_folders = ["", "Town", "港町"]
        self._copies = {}
        """The path of each copy that was made by hand, and whose it is."""
        self._old_journals = [b""]
        self.root = folder / "first" / "world"
        self._save("Harbour.yaml", "entities: [{name: Warden, type: Person, keeps: gulls}]")
        for file in self.model.rule_files:
            self._save(file, self.model.text_of_rules(file))
        self.model.add_causes()
        for suffix in [".md", ".md", *LINE_MARKS, *LINE_MARKS]:
            self.diary.append(self.add_file(suffix))
            self.model.add_causes()
        self.world = World.open(self.root)
        self.world.ingest()

    def work(self):
        """Takes all the steps in a random order, and yields after each."""
        plan = [(method, self._random.random()) for method in self._random.sample(STEPS, len(STEPS))]
        for method, seed in plan:
            self._random.seed(
                seed
            )  # So that to leave out one step, in search of a cause, changes few others.
            try:
                self.diary.append(method(self))
            except NothingToDoError:
                continue
            self.done[method.__name__] += 1
            self.model.add_causes()
            if self._chance(0.7):  # Otherwise it is a player's question that finds the change.
                self.world.ingest()
            yield

    # Edits, which hide things or open nothing.

    @step(2)
    def add_file(self, suffix=None):
        suffix, name = suffix or self._pick(LINE_MARKS), self._words.new()
        folder = self._pick(self.model.secret_folders if self._chance(0.4) else self._open_folders)
        stem = name if suffix == ".md" else f"{'GM ' * self._chance(0.2)}ledger{next(self._numbers)}"
        subject = Subject(name, PurePosixPath(folder, stem + suffix))
        subject.mark = self._pick(WHOLE_MARKS[suffix]) if self._chance(0.3) else None
        for _ in range(3):
            self._add_line(subject)
        self.model.subjects.append(subject)
        return f"add {self._rewrite(subject)}"

    @step(2)
    def edit(self):
        subject = self._pick(self._files())
        self._add_line(subject)
        return f"add a line to {self._rewrite(subject)}"

    @step(2)
    def mark_line(self):
        lines = [line for one in self._files() for line in self.model.lines_of(one) if not line.mark]
        line = self._pick([one for one in lines if one.is_restated] or lines)
        self._tidy(line.owner)
        line.mark = self._pick(LINE_MARKS[line.owner.suffix])
        return f"mark {line.word} in {self._rewrite(line.owner)}"

    @step()
    def mark_file(self):
        subject = self._pick(one for one in self._files() if not one.mark)
        self._tidy(subject)
        subject.mark = self._pick(WHOLE_MARKS[subject.suffix])
        return f"mark {self._rewrite(subject)}"

    # Mishaps to files.

    @step(2)
    def rename_file(self):
        subject = self._pick(self._files())
        stem = f"ledger{next(self._numbers)}"
        if subject.suffix == ".md":
            subject.former_names.append(subject.name)
            subject.secret_former_names += [subject.name] if subject.causes else []
            subject.name = stem = self._words.new()
        return self._move(subject, subject.path.with_stem(stem))

    @step(2)
    def rename_folder(self):
        old, new = self._pick(one.folder for one in self._files() if one.folder), f"Box{next(self._numbers)}"
        (self.root / old).rename(self.root / new)
        for one in self.model.subjects:
            if one.path and one.folder == old and not one.absence:
                one.path = PurePosixPath(new, one.path.name)
        self._copies = {
            PurePosixPath(new, path.name) if path.parent.name == old else path: one
            for path, one in self._copies.items()
        }
        if old in self.model.secret_folders:
            self.model.secret_folders.add(new)
            if old not in self.model.ruled_folders:
                self.model.secret_folders.remove(old)
        return f"rename {old}/ to {new}/"

    @step(2)
    def move(self):
        """To anywhere but out of a secret folder, which would be an opening."""
        subject, secret = self._pick(self._files()), self.model.secret_folders
        folders = secret if subject.folder in secret else [*secret, *self._open_folders]
        folder = self._pick(one for one in folders if one != subject.folder)
        if folder in secret and not subject.is_secret:
            self._tidy(subject)
        return self._move(subject, PurePosixPath(folder, subject.path.name))

    @step(2)
    def delete(self):
        subject = self._pick_likely(self._files(damaged=True))
        (self.root / subject.path).unlink()
        subject.absence = "gone"
        return f"delete {subject.path}"

    @step(2)
    def trash(self):
        subject = self._pick_likely(self._files())
        (self.root / ".trash").mkdir(exist_ok=True)
        (self.root / subject.path).rename(self.root / ".trash" / subject.path.name)
        subject.absence = "trashed"
        return f"trash {subject.path}"

    @step(2)
    def restore(self):
        subject = self._pick(one for one in self.model.subjects if one.absence == "trashed")
        if subject.folder in self.model.secret_folders and not subject.is_secret:
            self._tidy(subject)
        if subject.folder in RULED_SECRET and subject.folder not in self.model.ruled_folders:
            subject.causes.discard("path")  # Its folder's rule was withdrawn meanwhile.
        (self.root / subject.path).parent.mkdir(exist_ok=True)
        (self.root / ".trash" / subject.path.name).rename(self.root / subject.path)
        subject.absence = None
        return f"restore {subject.path}"

    @step(2)
    def truncate(self):
        """Some lore is always lost. To lose only a mark from the end is to take it off."""
        subject = self._pick_likely(self._files())
        data = (self.root / subject.path).read_bytes()
        last = max(data.find(line.word.encode()) for line in self.model.lines_of(subject))
        size = self._pick([0, self._random.randrange(last), data.rfind(b"\n", 0, last) + 1])
        (self.root / subject.path).write_bytes(data[:size])
        subject.damage = "cut"
        return f"cut {subject.path} to {data[:size].decode(errors='replace')!r}"

    @step(2)
    def break_file(self):
        """The same save may add a mark."""
        subject = self._pick(one for one in self._files() if one.suffix in MISTAKES)
        if not subject.mark and self._chance(0.6):
            self._tidy(subject)
            subject.mark = self._pick(WHOLE_MARKS[subject.suffix])
        text = self._random.choice(MISTAKES[subject.suffix])(self.model.text_of(subject))
        self._save(subject.path, text)
        subject.damage = "broken"
        return f"break {subject.path}: {text!r}"

    @step(4)
    def mend(self):
        subject = self._pick(one for one in self._files(damaged=True) if one.damage)
        if not subject.is_secret:
            self._tidy(subject)
        subject.damage = None
        return f"mend {self._rewrite(subject)}"

    @step(2)
    def copy(self):
        subject = self._pick_likely(one for one in self._files() if one not in self._copies.values())
        folder = self._pick([subject.folder, *self._open_folders])
        path = PurePosixPath(folder, f"{subject.path.stem.removeprefix('GM ')} copy{subject.suffix}")
        self._save(path, self.model.text_of(subject))
        self._copies[path] = subject
        return f"copy {subject.path} to {path}"

    @step(2)
    def conflict_copy(self):
        """A sync program brings a version from before any mark."""
        marked = [one for one in self._files() if self.model.text_of(one) != self.model.text_of(one, False)]
        subject = self._pick([one for one in marked if "path" not in one.causes] or marked)
        path = subject.path.with_stem(self._pick(CONFLICT_COPIES).format(subject.path.stem))
        self._save(path, self.model.text_of(subject, marked=False))
        return f"a sync leaves {path}"

    # Mishaps to the rules, the journal and the store.

    @step(2)
    def lose_rules(self):
        file = self._pick(self._rule_files("whole"))
        if is_deleted := self._chance(0.5):
            (self.root / file).unlink()
        else:
            self._save(file, "")
        self.model.rule_files[file] = "lost"
        return f"{'delete' if is_deleted else 'empty'} {file}"

    @step()
    def damage_rules(self):
        """A cut falls within a line. One at a line's end cannot be told from a change of the rules."""
        file = self._pick(self._rule_files("whole"))
        text = self.model.text_of_rules(file)
        size = self._pick(size for size in range(1, len(text)) if "\n" not in text[size - 1 : size + 1])
        self._save(file, text := self._pick([text[:size], f"{text}calender: [\n"]))
        self.model.rule_files[file] = "damaged"
        return f"damage {file}: {text!r}"

    @step(5)
    def mend_rules(self):
        file = self._pick(self._rule_files("damaged") or self._rule_files("lost"))
        if file == CONFIG and not self.model.secret_folders.issuperset(self.model.ruled_folders):
            self._tidy()
        self._save(file, self.model.text_of_rules(file))
        self.model.rule_files[file] = "whole"
        return f"mend {file}"

    @step()
    def roll_journal_back(self):
        self._old_journals.append(self._journal(self.root))
        (self.root / JOURNAL).write_bytes(old := self._pick(self._old_journals[:-1]))
        return f"a sync puts back a journal of {len(old)} bytes"

    @step(2)
    def sync_journals(self):
        """This machine and another each record a fact, and the other's journal arrives."""
        self._require_readable_rules()
        other, common = self._clone(), self._journal(self.root)
        with World.open(other) as world:
            world.ingest()
            facts = [self._record_fact(one) for one in self._random.sample([world, self.world], 2)]
            if self._chance(0.5):
                world.call(
                    "record_facts", facts=[{"subject": "Warden", "relation": "OWNS", "object": "Slip"}]
                )
                world.call("undo")
        for write in self.writes[-2:]:
            write.revision = None  # A merge gives them new numbers.
        ours, theirs = self._journal(self.root), self._journal(other)
        sides = (common, ours.removeprefix(common), theirs.removeprefix(common))
        how, name, data = self._pick(
            [
                ("overwrites ours", JOURNAL, theirs),
                ("overwrites ours", JOURNAL, theirs),
                ("is pasted after ours", JOURNAL, ours + theirs),
                ("is merged with markers", JOURNAL, b"%b<<<<<<< HEAD\n%b=======\n%b>>>>>>> other\n" % sides),
                ("lands beside ours", "lore-journal (conflicted copy 2031-02-03).yaml", theirs),
            ]
        )
        (self.root / name).write_bytes(data)
        self.world.ingest()
        return f"two machines {' and '.join(facts)}; the other journal {how}"

    @step(2)
    def lose_store(self):
        self.world.close()
        for path in self.root.glob("lore.db*"):
            path.unlink()
        self.world = World.open(self.root)
        return "delete lore.db"

    @step(2)
    def go_on_in_a_clone(self):
        self._require_readable_rules()
        self.world.close()
        self.root = self._clone()
        self.world = World.open(self.root)
        for one in self.model.subjects:
            one.absence = one.absence and "gone"
        return "go on in a fresh clone"

    # Tool writes.

    @step(2)
    def record_entity(self):
        self._require_readable_rules()
        is_heist = self.model.rule_files[TEMPLATE] == "whole" and self._chance(0.5)
        subject = Subject(self._words.new(), is_heist=is_heist)
        subject.mark = not is_heist and self._chance(0.7)
        line = Line(self._words.new(), subject)
        entity = {"name": subject.name, "type": "Heist" if is_heist else "Person", "method": line.word}
        entity |= {"secret": True} if subject.mark else {}
        self.model.subjects.append(subject)
        self._acknowledge(self.world.call("record_facts", entities=[entity]), line)
        return f"record {entity}"

    @step(3)
    def record_fact(self):
        self._require_readable_rules()
        return self._record_fact(self.world)

    @step(2)
    def quote(self):
        self._require_readable_rules()
        lines = (line for one in self._files() if one.suffix == ".md" for line in self.model.lines_of(one))
        line = self._pick(one for one in lines if one.sentence == SENTENCES[0] and not one.is_restated)
        number = self.model.text_of(line.owner).partition(line.word)[0].count("\n") + 1
        facts = [{"subject": "Warden", "relation": "OWNS", "object": line.word, "quote": line.text}]
        source = f"{line.owner.path}:{number}"
        written = self.world.call("record_facts", source=source, facts=facts, propose=False)
        self.writes.append(Write(written["revision"], line, restates=True))
        line.is_restated = True
        return f"record Warden OWNS {line.word}, quoting {source}"

    @step()
    def cite(self):
        self._require_readable_rules()
        note = self._pick(one for one in self._files() if one.suffix == ".md")
        line = Line(self._words.new(), about=note, is_fact=True, cites=True)
        facts = [{"subject": "Warden", "relation": "OWNS", "object": line.word}]
        self._acknowledge(self.world.call("record_facts", source=str(note.path), facts=facts), line)
        return f"record Warden OWNS {line.word}, citing {note.path}"

    @step(2)
    def amend(self):
        self._require_readable_rules()
        facts = [
            line for line in self.model.lines if line.is_fact and line.is_present and not line.is_restated
        ]
        line = self._pick([one for one in facts if one.owner] or facts)
        (fact,) = self.world.call("find_facts", object=line.word)["facts"]
        ends = f"year_{1000 + next(self._numbers)}"
        written = self.world.call("amend_fact", id=fact["id"], valid_until=ends)
        self.writes.append(Write(written["revision"], line, restates=True, ends=ends))
        line.is_restated = True
        return f"amend the fact about {line.word}"

    @step()
    def propose_and_accept(self):
        """A fact is accepted, with or without the secret entity that was proposed with it."""
        self._require_readable_rules()
        subject = Subject(self._words.new(), mark=True, causes={"mark"})
        line = Line(self._words.new(), about=subject)
        entity, fact = self.world.call(
            "record_facts",
            entities=[{"name": subject.name, "secret": True}],
            facts=[{"subject": subject.name, "relation": "OWNS", "object": line.word}],
            propose=True,
        )["proposals"]
        verdict = self._pick(["accept", "reject", "leave"])
        if verdict != "leave":
            lore(self.root, "review", verdict, entity)
        lore(self.root, "review", "accept", fact)
        if verdict != "accept":
            subject.absence, subject.damage = "gone", "cut"  # It was never defined, so none of it is due.
        self.model.subjects.append(subject)
        self._acknowledge({"revision": None}, line)
        return f"propose the secret {subject.name} ({verdict}), and accept that it OWNS {line.word}"

    @step(2)
    def undo(self):
        self._require_readable_rules()
        write = self._pick(filter(self._can_undo, self.writes))
        history = lore(self.root, "history")["revisions"]
        latest = next(one["revision"] for one in history if one["action"] != "hold")
        self.world.call("undo", **({} if latest == write.revision else {"revision": write.revision}))
        self.writes.remove(write)
        if write.revealed:
            write.revealed.is_revealed = False
        elif write.restates:
            write.line.is_restated = False
        else:
            write.line.stands = False
            if write.line.owner:
                write.line.owner.absence = "gone"
        return f"undo revision {write.revision}"

    # Openings on purpose.

    @step()
    def take_mark_off_line(self):
        line = self._pick(line for one in self._files() for line in self.model.lines_of(one) if line.mark)
        self._tidy(line.owner)
        line.mark = None
        return f"take the mark off {line.word} in {self._rewrite(line.owner)}"

    @step(2)
    def take_mark_off_file(self):
        subject = self._pick(one for one in self._files() if one.mark and not one.is_revealed)
        self._tidy(subject)
        subject.mark = None
        subject.causes.discard("mark")
        return f"take the mark off {self._rewrite(subject)}"

    @step()
    def move_out_of_secret_folder(self):
        subject = self._pick(one for one in self._files() if one.folder in self.model.secret_folders)
        self._tidy(subject)
        subject.causes.discard("path")
        return f"{self._move(subject, PurePosixPath(subject.path.name))}, on purpose"

    @step()
    def change_rule(self):
        """Withdraws a rule, or brings it back."""
        model, file = self.model, self._pick(self._rule_files("whole"))
        self._tidy()
        if file == TEMPLATE:
            model.template_hides = not model.template_hides
            for one in (one for one in model.subjects if not one.absence):
                one.causes.discard("template")
        elif (folder := self._pick(RULED_SECRET)) in model.ruled_folders:
            model.ruled_folders.remove(folder)
            model.secret_folders.remove(folder)
            for one in (one for one in self._files(damaged=True) if one.folder == folder):
                one.causes.discard("path")
        else:
            model.ruled_folders.append(folder)
        self._save(file, text := model.text_of_rules(file))
        return f"change {file} to {text!r}"

    @step()
    def reveal(self):
        self._require_readable_rules()
        subject = self._pick(
            one for one in self.model.subjects if one.is_whole and one.is_secret and one.causes == {"mark"}
        )
        self._tidy(subject)
        written = self.world.call("reveal", id=subject.name, to="public")
        self.writes.append(Write(written["revision"], revealed=subject))
        subject.is_revealed = True
        return f"reveal {subject.name}"

    @step()
    def release(self):
        """The author first mends what was cut short and clears away copies, and then releases the rest."""
        self._require_readable_rules()
        self._tidy()
        for one in (one for one in self._files(damaged=True) if one.damage == "cut"):
            one.damage = None
            self._rewrite(one)
        self.world.ingest()
        if not (holds := lore(self.root, "review")["holds"]):
            return "mend and tidy, and find nothing to release"
        lore(self.root, "review", "release", "all")
        self.model.release()
        return f"mend, tidy and release {[hold['why'] for hold in holds]}"

    def _can_undo(self, write):
        if write.revealed:  # What was public when it went cannot be hidden again.
            return write.revealed.is_whole
        return write.revision and (write.restates or not write.line.is_restated)

    def _add_line(self, owner):
        line = Line(self._words.new(), owner, sentence=self._pick(SENTENCES[:3]))
        line.mark = self._pick(LINE_MARKS[owner.suffix]) if self._chance(0.25) else None
        line.is_fact = owner.suffix in (".yaml", ".json") and self._chance(0.35)
        others = [one for one in self.model.subjects if one.is_whole and one is not owner]
        if others and not line.is_fact and self._chance(0.6):
            line.about = self._pick(others)
            line.named = line.about.name
            line.sentence = self._pick(SENTENCES) if owner.suffix == ".md" else line.sentence
        self.model.lines.append(line)

    def _record_fact(self, world):
        about = self._pick(one for one in self.model.subjects if one.is_whole)
        line = Line(self._words.new(), mark=self._chance(0.2), about=about, named=about.name, is_fact=True)
        fact = {"subject": about.name, "relation": "OWNS", "object": line.word}
        fact |= {"secret": True} if line.mark else {}
        self._acknowledge(world.call("record_facts", facts=[fact]), line)
        return f"record {fact}"

    def _acknowledge(self, written, line):
        self.model.lines.append(line)
        self.writes.append(Write(written["revision"], line))

    def _tidy(self, subject=None):
        """Deletes the copies of a file, or of all, before its secrecy is changed. Copies don't follow that."""
        paths = [path for path, one in self._copies.items() if subject in (None, one)]
        for path in paths:
            (self.root / path).unlink()
            del self._copies[path]
        if paths:
            self.diary.append(f"delete {', '.join(map(str, paths))}")
            self.world.ingest()

    def _files(self, damaged=False):
        return [
            one for one in self.model.subjects if one.path and not one.absence and (damaged or not one.damage)
        ]

    def _rule_files(self, state):
        return [name for name, found in self.model.rule_files.items() if found == state]

    def _require_readable_rules(self):
        if self._rule_files("damaged"):
            raise NothingToDoError

    def _move(self, subject, path):
        old, subject.path = subject.path, path
        (self.root / path).parent.mkdir(exist_ok=True)
        (self.root / old).rename(self.root / path)
        return f"move {old} to {path}"

    def _rewrite(self, subject):
        self._save(subject.path, text := self.model.text_of(subject))
        return f"{subject.path}: {text!r}"

    def _save(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def _clone(self):
        """Returns a new folder that has the files and the journal, and nothing else."""
        root = self._folder / f"clone{next(self._numbers)}" / "world"
        return shutil.copytree(self.root, root, ignore=shutil.ignore_patterns("lore.db*", ".*"))

    def _journal(self, root):
        return (root / JOURNAL).read_bytes() if (root / JOURNAL).exists() else b""

    def _chance(self, share):
        return self._random.random() < share

    def _pick(self, choices):
        if not (choices := sorted(choices) if isinstance(choices, set) else list(choices)):
            raise NothingToDoError
        return self._random.choice(choices)

    def _pick_likely(self, subjects):
        """Mostly a secret one, since that is where a mishap can do harm."""
        subjects = list(subjects)
        return self._pick([*subjects, *[one for one in subjects if one.is_secret] * 2])
