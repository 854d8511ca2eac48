"""Says which checks were run on a book, and in which scenes they could not be."""

from collections.abc import Mapping, Sequence

from lore_engine.prose.drafts.book.reading import Reading
from lore_engine.prose.drafts.book.scenes import BookScene
from lore_engine.prose.drafts.book.told import Told
from lore_engine.prose.drafts.stage import Stage
from lore_engine.view.view import View

_MOST_LISTED = 8


def coverage(
    view: View,
    stages: Mapping[BookScene, Stage],
    claims: Sequence[Told],
    lost: Sequence[str],
    reading: Reading | None,
) -> tuple[list[str], list[str]]:
    done, left = (
        [f"The spelling of names, in every scene ({len(stages)})."],
        list(reading.gaps if reading else ()),
    )
    waking = {scene: stage for scene, stage in stages.items() if not stage.is_dream}
    claiming = {told.scene for told in claims} | {one.scene for one in (reading.replies if reading else ())}
    checks = {
        "Whether those who are present are alive, and can be there": (
            "`present`",
            [one for one in waking if waking[one].lists_its_cast],
        ),
        "Secrets, against what the point-of-view character knows": (
            "`pov`",
            [one for one in waking if waking[one].pov],
        ),
        "What the text asserts, against canon and the other scenes": ("claims, or an LLM", claiming),
    }
    for what, (needs, having) in checks.items():
        done += [f"{what}, in {len(having)} of them."] * bool(having)
        if lacking := [stage.label for scene, stage in waking.items() if scene not in having]:
            left.append(f"{what}, {'in ' + _listed(lacking) if having else 'anywhere'}: that takes {needs}.")
    names = (one.claim.said(end) for one in claims for end in ("subject", "object"))
    if strangers := [name for name in dict.fromkeys(names) if name and not view.entities.matching(name)]:
        left.append(f"Against canon, what is said of those whom it lacks: {_listed(strangers)}.")
    if lost:
        left.append(f"Claims that have no `scene`, and no `quote` that stands in the book: {_listed(lost)}.")
    if reading and reading.dropped:
        left.append(f"Claims of the LLM's that the book does not bear out ({reading.dropped}).")
    return done, [*left, "People meant by a pronoun or a description, and secrets told in other words."]


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_LISTED
    return "; ".join(names[:_MOST_LISTED]) + (f"; and {more} more" if more > 0 else "")
