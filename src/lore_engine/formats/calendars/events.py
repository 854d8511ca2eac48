"""Turns a calendar file's events into claims: about their notes if they have any, and else as entities."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from lore_engine.formats.calendars.saved_events import SavedEvent, read_events
from lore_engine.formats.chunks import cut
from lore_engine.formats.context import Context, EventNote
from lore_engine.formats.notes.inline import link_to
from lore_engine.formats.notes.outline import Outline
from lore_engine.formats.notes.secrecy import secrecy_under, strictest
from lore_engine.formats.notes.timelines.note_dates import ENDED, STARTED, YEARLY
from lore_engine.formats.secrecy.marks import marks_in_title
from lore_engine.formats.text import open_text
from lore_engine.formats.yaml.fields import LONGEST_NAME
from lore_engine.model.claim import ID, NAME, PATH, TYPE, Batch, Claim, Passage, Terms
from lore_engine.model.config import Config
from lore_engine.model.names import slug
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import AUTHOR_ONLY, Audience

_FOLDER = "calendar"


def events_in(data: bytes, problems: Problems, config: Config) -> dict[str, list[SavedEvent]]:
    """Returns a file's events for each setting that takes them."""
    text = open_text(data, problems).read()
    wanted = (one for one in config.event_calendars if one.file == problems.source)
    return {one.setting: list(read_events(text, one.name, problems)) for one in wanted}


def note_wanted(event: SavedEvent) -> str:
    """Returns the path or name by which to look for an event's note."""
    return event.note or event.name


def read_calendar_events(data: bytes, problems: Problems, context: Context) -> Batch:
    config = context.config
    assert config is not None
    claims = [
        claim._replace(item=place)
        for setting, events in events_in(data, problems, config).items()
        for place, claim in enumerate(_Reader(events, context.event_notes, setting, config).claims())
    ]
    return Batch(claims, problems, strict=False)


class _Reader:
    def __init__(
        self, events: Sequence[SavedEvent], notes: Mapping[str, EventNote], setting: str, config: Config
    ) -> None:
        self._events, self._notes, self._setting = events, notes, setting
        self._secrecy = secrecy_under(config)
        shown = (notes.get(note_wanted(event)) for event in events if not self._audience(event))
        self._sharing = Counter(note.id for note in shown if note)

    def claims(self) -> Iterator[Claim]:
        for event in self._events:
            terms = Terms(setting=self._setting, audience=self._audience(event))
            if note := self._notes.get(note_wanted(event)):
                yield from self._of_note(event, note, terms)
            else:
                # A note that has gone may have been a secret one.
                yield from self._alone(event, replace(terms, audience=AUTHOR_ONLY) if event.note else terms)

    def _audience(self, event: SavedEvent) -> Audience:
        is_marked = event.is_hidden or marks_in_title(event.name)
        return AUTHOR_ONLY if is_marked else self._secrecy.of_tag(event.category)

    def _alone(self, event: SavedEvent, terms: Terms) -> Iterator[Claim]:
        name, shown = event.name[:LONGEST_NAME], Terms(setting=self._setting)
        # With its date, an id never depends on a namesake, which could be secret.
        when = (event.start or event.yearly).replace("year_", "").replace("month_", "").replace("day_", "")
        own = slug(f"{name[: LONGEST_NAME // 2]} {when or 'event'}")
        yield Claim(own, ID, own, "", "", terms, event.line)
        yield Claim(own, NAME, name, "", "", shown, event.line)
        yield Claim(own, TYPE, "Festival" if event.yearly else "Event", "", "", shown, event.line)
        # It stands for a note, so no rule expects it to have relations.
        yield Claim(own, PATH, f"{_FOLDER}/{own}", "", "", replace(shown, audience=AUTHOR_ONLY), event.line)
        yield from self._dates(event, own, shown)
        for passage, told in self._passages(event.description, shown):
            yield passage.claim(own, event.line, told)

    def _of_note(self, event: SavedEvent, note: EventNote, terms: Terms) -> Iterator[Claim]:
        """Dates the note if it is about this event. Any other note, such as a person's, gets an entry."""
        is_named = slug(event.name) == slug(note.name)
        is_the_event = note.takes_a_date and (
            is_named or (self._sharing[note.id] == 1 and not terms.audience)
        )
        if event.is_cached and not is_named:  # It may stand in a secret part of the note.
            is_the_event, terms = False, replace(terms, audience=AUTHOR_ONLY)
        if is_the_event:
            yield from () if note.is_dated else self._dates(event, note.id, terms)
            for passage, told in self._passages("" if event.is_cached else event.description, terms):
                yield passage.claim(note.id, event.line, told)
        elif event.start and not (event.is_cached and is_named):
            for passage, told in self._passages(f"{event.name}\n{event.description}", terms):
                yield passage.entry(note.id, event.line, told, event.start)

    def _dates(self, event: SavedEvent, owner: str, terms: Terms) -> Iterator[Claim]:
        said = {STARTED: event.start, ENDED: event.end, YEARLY: event.yearly, "category": event.category}
        return (Claim(owner, key, text, "", "", terms, event.line) for key, text in said.items() if text)

    def _passages(self, text: str, terms: Terms) -> Iterator[tuple[Passage, Terms]]:
        """Reads a description as a note's body is read, so that its marks and links hide it alike."""
        outline = Outline(Problems(""), self._secrecy.is_secret_key)
        outline.read(text.replace("</p>", "</p>\n\n"), 1)
        for scope in dict.fromkeys(line.scope for line in outline.lines):
            lines = [line.inline for line in outline.lines if line.scope == scope and line.inline.text]
            whole = "\n".join(line.text for line in lines)
            links = [link_to(target, "").reference for line in lines for target in line.links]
            told = replace(terms, audience=strictest(terms.audience, self._secrecy.of_scope(scope)))
            yield from (
                (Passage(whole[start:end].strip(), (), links), told) for start, end in cut(whole) if whole
            )
