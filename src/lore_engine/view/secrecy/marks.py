"""Finds the mark, rule or hold that makes a claim itself secret. The store keeps only its effect."""

from collections.abc import Callable, Iterator, Mapping

from lore_engine.formats.chapters import audiences_under, rules_for
from lore_engine.formats.journal import Entry, read_entry
from lore_engine.formats.notes.secrecy import secrecy_under
from lore_engine.formats.registry import NOTE, format_of
from lore_engine.model.claim import ID, PATH, TOLD, Citation, Passage
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.hold import HELD_SOURCE, Hold
from lore_engine.model.names import snake
from lore_engine.model.revision import AMEND
from lore_engine.model.template import SECRECY
from lore_engine.store.rows import Kind, read_detail
from lore_engine.store.scan.origins import Origins, StoredClaim
from lore_engine.store.session import Session
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.doubts import DoubtRows
from lore_engine.store.write.revisions import MarkKind, Revisions, last_hidden
from lore_engine.store.write.sources import SourceWriter
from lore_engine.view.view import View


class MarkFinder:
    """Names what closes a claim to one viewer. `is_closed` tells whether an audience, by its key, leaves them out."""

    def __init__(
        self, session: Session, view: View, holds: Mapping[str, Hold], is_closed: Callable[[int], bool]
    ) -> None:
        self._session, self._view, self._holds, self._is_closed = session, view, holds, is_closed
        self._store, self._revisions = Origins(session), Revisions(session)
        self._secrecy = secrecy_under(view.config)

    def mark_on(self, claim: StoredClaim) -> str:
        cited, marks = self._view.citations([claim.id])[claim.id], self._revisions.marks_on([claim.key])
        if claim.is_belief:
            return f"`believed_by` at {cited}"
        if (hidden := last_hidden(marks)) > claim.added:
            return f"your choice to hide it, in revision {hidden}"
        if self._is_closed(claim.own_audience):
            return (
                self._held(claim, cited.source)
                or f"{next(self._written(claim, cited), 'a secret mark')} at {cited}"
            )
        if self._revisions.statuses([claim.id])[0].withheld:
            doubt = DoubtRows(self._session).all().get(cited.source)
            state = "unsettled, as it was only just saved" if doubt and doubt.until else "broken"
            return f"{cited.source} being {state}"
        if any(mark.kind == MarkKind.VEIL for mark in marks):
            return f"the secrecy of {cited}, as only a name has been revealed"
        for mark in marks:
            if mark.kind == MarkKind.HELD_CLAIM and mark.detail in self._holds:
                return _hold_on(cited, self._holds[mark.detail])
        if claim.kind == Kind.IMAGE:
            return f"the folder or name of the picture at {cited}"
        return f"the tier that a template gives {cited}"

    def _held(self, claim: StoredClaim, file: str) -> str:
        """Names the hold that keeps a file or a lost name secret, if one does."""
        for hold in self._holds.values():
            if (
                hold.name
                and file == HELD_SOURCE
                and hold.name.id in self._view.entities[claim.subject].known_as.ids
            ):
                return _hold_on("its name", hold)
            is_within = hold.path == file or (hold.path.endswith("/") and file.startswith(hold.path))
            if is_within and self._follows_its_file(claim, file):
                return _hold_on(hold.path, hold)
        return "a file that is broken, and may be marking it" if file == HELD_SOURCE else ""

    def _follows_its_file(self, claim: StoredClaim, file: str) -> bool:
        """A note's secrecy is on its definition, and that of any other file is on each claim."""
        return claim.predicate == ID or format_of(file, self._view.config) is not NOTE

    def _written(self, claim: StoredClaim, cited: Citation) -> Iterator[str]:
        secrecy, file = self._secrecy, cited.source
        if claim.predicate == TOLD:
            yield "`told`"
        yield from self._of_template(claim)
        if row := claim.added and self._revisions.get(claim.added):
            if read_entry(Entry(row.line, row.text)).revision.action == AMEND:
                yield "the secrecy of the fact that it corrects,"
        elif self._follows_its_file(claim, file):
            yield from self._of_file(claim, file)
        if claim.kind == Kind.PASSAGE:
            headings = Passage.stored("", read_detail(claim.detail).qualifiers).headings
            yield from (f'the heading "{one}"' for one in headings if secrecy.of_heading(one))
            yield "a secret callout, comment or label" if format_of(file) is NOTE else "`secret`"
        elif claim.predicate != ID and secrecy.of_key(claim.predicate):
            yield f'the key "{claim.predicate}"'
        elif format_of(file) is not NOTE:
            yield "its source" if claim.added and cited.label else "`secret`"
        else:
            yield from self._of_path(file)

    def _of_template(self, claim: StoredClaim) -> Iterator[str]:
        """Names the template whose tier a claim was read with, and any `secret` that it has besides."""
        source = SourceWriter(self._session).get(claim.source)
        secrets = BindingWriter(self._session).audience(claim.own_audience)
        ranks = {snake(one.value) for one in self._store.values(claim.subject, SECRECY)}
        for template in filter(
            None, map(self._view.config.templates.get, source.templates.split() if source else ())
        ):
            asked = {
                *ranks,
                template.default_tier,
                *(field.min_tier for field in template.fields.values()),
            } - {""}
            tiers = [
                next((one.tier for one in sorted(secret) if one.tier in asked), "") for secret in secrets
            ]
            if any(tiers):
                also = "" if all(tiers) else ", and `secret`,"
                yield f'the tier {" and ".join(sorted(filter(None, tiers)))} from the template "{template.id}"{also}'

    def _of_path(self, file: str) -> Iterator[str]:
        config, folders = self._view.config, file.split("/")[:-1]
        paths = ("/".join(folders[:depth]) for depth in range(1, len(folders) + 1))
        yield from (f'the folder "{path}"' for path in paths if self._secrecy.of_folder(f"{path}/note"))
        if self._secrecy.of_path(file):
            yield "the name of its file"
        if any(audiences_under(rules_for(file, config), config)):
            yield f"the `secret` that {CONFIG_FILE} gives the chapter or session"

    def _of_file(self, claim: StoredClaim, file: str) -> Iterator[str]:
        yield from self._of_path(file)
        if self._store.values(claim.subject, PATH) and format_of(file) is NOTE:
            tags = sorted(one.value for one in self._store.values(claim.subject, "tags"))
            yield from (f'the tag "#{tag}"' for tag in tags if self._secrecy.of_tag(tag))
            by_default = self._view.config.spec.notes.default == "secret"
            yield f"`notes.default` in {CONFIG_FILE}, or a key," if by_default else "a key such as `secret`"


def _hold_on(what: object, hold: Hold) -> str:
    return f"a hold on {what}, made because {hold.why}"
