"""The claims that are dated by a moment which names no scene or event, for the author to be told."""

from collections.abc import Iterator
from typing import NamedTuple

from lore_engine.store.moments import claims_dated_by
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.story.moments import Phrase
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
