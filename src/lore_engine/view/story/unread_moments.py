"""The claims that are dated by a moment which names no scene or event, for the author to be told."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lore_engine.model.claim import is_told_at_start
from lore_engine.store.moments import claims_dated_by
from lore_engine.store.scan.telling import every_told
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.story.address import AddressError
from lore_engine.story.moments import Phrase
from lore_engine.time.date import DateError
from lore_engine.view.view import View


class UnreadMoment(NamedTuple):
    """A claim whose date, or whose secret's date, cannot be read. `why` names the cause and the nearest."""

    claim: int
    text: str
    why: str


def unread_moments(view: View) -> list[UnreadMoment]:
    """Returns them all, scenes' `when`s included. `view` must be the author's."""
    if not view.story.exists:
        return []
    story = view.story
    whens = ((one, error) for one, error in story.written.chronology.unread if one.scene is not None)
    found = [UnreadMoment(one.claim, one.text, story.explain(error)) for one, error in whens]
    return [*found, *_in_claims(view)]


def unread_tolds(view: View, first_claim: int) -> Iterator[UnreadMoment]:
    """Yields each `told` that names no scene, among the claims from an id on. No reader would get its claim."""
    session = view.reader_for(view.visibility).session
    tolds = list(every_told(session, view.setting.id, first_claim)) if view.story.exists else []
    if not (tolds and view.story.outline.scenes):
        return

    @cache
    def mistake_in(told: str) -> str:
        try:
            if (
                is_told_at_start(told)
                or view.story.outline.find(told)
                or view.story.phrase(told).moment.scenes
            ):
                return ""
        except AddressError as error:
            return str(error)
        except DateError:
            pass
        return f'`told` is "{told}"; give a scene, such as "chapter 3", or "start"'

    yield from (UnreadMoment(claim, told, mistake_in(told)) for claim, told in tolds if mistake_in(told))


def _in_claims(view: View) -> Iterator[UnreadMoment]:
    errors = {text: one for text, one in view.story.written.phrases.items() if not isinstance(one, Phrase)}
    if not errors:
        return
    session = view.reader_for(view.visibility).session
    secrets = {
        key: text
        for key, audience in BindingWriter(session).audiences().items()
        for text in sorted({grant.since for secret in audience for grant in secret} & errors.keys())
    }
    why: dict[str, str] = {}
    for claim, start, end, audience in claims_dated_by(session, view.setting.id, errors, secrets):
        for text in dict.fromkeys((start, end, secrets.get(audience, ""))):
            if text in errors:
                why[text] = why.get(text) or view.story.explain(errors[text])
                yield UnreadMoment(claim, text, why[text])
