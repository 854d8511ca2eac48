"""A game session as an entity: an event with a number, a campaign and dates, of which its note states facts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from lore_engine.formats.context import Context
from lore_engine.formats.notes.note import Field, Note
from lore_engine.formats.notes.outline import Scope
from lore_engine.formats.notes.reader import entity_claims
from lore_engine.formats.notes.secrecy import secrecy_under
from lore_engine.formats.notes.timelines.dates import date_in, told_date
from lore_engine.formats.notes.timelines.entries import section_dates
from lore_engine.formats.notes.timelines.note_dates import DATE, ENDED, STARTED, dating_of, field_of
from lore_engine.formats.scenes.sessions import SESSION_TYPE, label_of_session
from lore_engine.model.claim import ALIAS, EXISTENCE, ID, Claim, Terms
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import Audience
from lore_engine.story.telling.records import WHEN, Stretch


class SessionEntity:
    """The claims about one session, and the days that it covers. A plan has neither dates nor relations."""

    def __init__(
        self,
        note: Note,
        stretch: Stretch,
        audience: Audience,
        setting: str,
        context: Context,
        problems: Problems,
    ) -> None:
        assert context.config is not None
        self._config, self._note, self._stretch = context.config, note, stretch
        self._calendar, self._terms = self._config.setting(setting).calendar, Terms(setting=setting)
        self.day_of: Callable[[Scope], str] = section_dates("", partial(told_date, self._calendar))
        fields = [
            *note.fields,
            *self._when_as_a_date(),
            *[field_of("setting_id", setting, 1)] * bool(setting),
        ]
        if stretch.planned:
            self.day_of = lambda _scope: ""
        dates = {line.number: day for line in note.lines if (day := self.day_of(line.scope))}
        stated = list(
            entity_claims(note._replace(fields=fields), dates, SESSION_TYPE, audience, context, problems)
        )
        self._id = next(claim.object for claim in stated if claim.predicate == ID)
        if stretch.planned:
            stated = [one for one in stated if not (one.terms.relation or one.predicate in EXISTENCE)]
        self.claims = [*stated, *self._implied(stated)]

    def date(self, predicate: str) -> Claim | None:
        """Returns the claim that says when the session starts or ends, if the calendar can read it."""
        dated = (
            one for one in self.claims if one.predicate == predicate and date_in(one.object, self._calendar)
        )
        return min(dated, key=lambda one: bool(one.terms.audience), default=None)

    def last_days(self) -> list[str]:
        """Returns each day on which the session has so far ended, as its days come: the last is its end."""
        first, last = self.date(STARTED), self.date(ENDED)
        if not (
            first and last and last.object != first.object and last.terms.audience == first.terms.audience
        ):
            return []
        start, end = (self._calendar.parse(date_in(one.object, self._calendar)) for one in (first, last))
        days = ((day, self._calendar.parse(day)) for day, _ in self._days())
        between = (day for day, date in days if start.certainly_before(date) and date.certainly_before(end))
        return [*between, last.object]

    def _when_as_a_date(self) -> list[Field]:
        """Returns a `when` that the calendar can read as the session's date, unless it has another."""
        fields, secrecy = self._note.fields, secrecy_under(self._config)
        if dating_of(fields, self._calendar).start:
            return []
        whens = (one for one in fields if one.is_front_matter and snake(one.key) == WHEN)
        dates = (one._replace(key=DATE) for one in whens if not secrecy.of_key(one.key))
        start = dating_of(dates, self._calendar).start
        return [start] if start else []

    def _implied(self, stated: Sequence[Claim]) -> Iterator[Claim]:
        given = {snake(one.predicate) for one in stated if not (one.terms.relation or one.terms.audience)}
        number = label_of_session(self._note, self._stretch.file).number
        said = [("number", number, 1), ("campaign", self._stretch.story, 1)]
        if self._stretch.planned:
            said.append(("planned", "true", 1))
        elif number and len({slug(rule.story) for rule in self._config.spec.sessions}) == 1:
            said += [(ALIAS, f"Session {number}", 1)] * (slug(self._note.name) != f"session_{number}")
        if days := self._days():
            said += [(STARTED, *days[0]), *[(ENDED, *days[-1])] * (len(days) > 1)]
        for key, text, line in said:
            if text and (key == ALIAS or key not in given):
                yield Claim(self._id, key, text, "", "", self._terms, line)

    def _days(self) -> list[tuple[str, int]]:
        """Returns the days in its open headings, each with its line, from the first to the last."""
        secrecy = secrecy_under(self._config)
        scopes = {line.scope for line in self._note.lines if line.scope and not secrecy.of_scope(line.scope)}
        lines = {
            self.day_of(scope): scope[-1].line for scope in sorted(scopes, key=lambda one: -one[-1].line)
        }
        return sorted(
            (pair for pair in lines.items() if pair[0]), key=lambda pair: self._calendar.parse(pair[0]).order
        )
