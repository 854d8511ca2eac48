"""What players would gain or lose by a write, laid out for the author to confirm."""

from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.model.claim import ID, NAME, TYPE
from lore_engine.model.names import key_of
from lore_engine.model.secrecy import PUBLIC_TIER, Grant
from lore_engine.view.fact import Fact
from lore_engine.view.view import View
from lore_engine.web import labels
from lore_engine.web.editing.desk import Form, Unsaved

_OUTDATED = "The world has changed since your preview, so nothing was saved. This is what it would do now."


class Listing(NamedTuple):
    """Some facts under a heading. An entity's name and type go without saying beside the entity itself."""

    heading: str
    entities: Sequence[Fact]
    passages: Sequence[Fact]
    facts: Sequence[Fact]

    @classmethod
    def of(cls, heading: str, facts: Sequence[Fact]) -> "Listing":
        entities = {fact.subject: fact for fact in facts if fact.predicate == ID}
        rest = [
            fact for fact in facts if not (fact.subject in entities and fact.predicate in (ID, NAME, TYPE))
        ]
        passages = [fact for fact in rest if fact.is_passage]
        return cls(heading, list(entities.values()), passages, [fact for fact in rest if not fact.is_passage])


class Preview(NamedTuple):
    """What a write would change. `beside` is what it would leave as it is, though the author may expect otherwise."""

    button: str
    changes: Sequence[Listing]
    remarks: Sequence[str] = ()
    beside: Sequence[Listing] = ()

    @property
    def digest(self) -> str:
        facts = (fact for listing in self.changes for some in listing[1:] for fact in some)
        said = sorted(f"{fact[:4]}{[date and date.label for date in fact.window]}" for fact in facts)
        return f"{key_of(self.button, *said) % 16**12:x}"

    def is_confirmed_by(self, form: Form) -> bool:
        """Whether the author has seen this very preview, and pressed its button."""
        return form.get("seen") == self.digest

    def shown(self, form: Form, template: str = "", title: str = "") -> Unsaved:
        remarks = [_OUTDATED, *self.remarks] if "seen" in form else self.remarks
        return Unsaved({"preview": self._replace(remarks=remarks)}, template, title)


def hearer_name(view: View, grant: Grant) -> str:
    if grant.who:
        return view.entities.resolve(grant.who).name()
    return "everyone" if grant.tier == PUBLIC_TIER else f"the {labels.label(grant.tier).lower()} tier"
