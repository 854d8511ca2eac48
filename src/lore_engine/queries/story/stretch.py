"""A run of scenes, and the dates that fall within it."""

from collections.abc import Sequence

from lore_engine.story.scene import Scene
from lore_engine.time.date import Date
from lore_engine.time.instant import precedes
from lore_engine.view.story.scenes import witnessed
from lore_engine.view.view import View


class Stretch:
    """Some scenes in telling order. Those that are `witnessed` are all that the viewer is told of."""

    def __init__(self, view: View, scenes: Sequence[Scene]) -> None:
        self._story, self.scenes = view.story, scenes
        self._asked = {scene.index for scene in scenes}
        self.witnessed = [one for scene in scenes if (one := witnessed(view).at(scene.index))]
        self.indexes = {scene.index for scene in self.witnessed}
        apart = (scene for scene in self.witnessed if scene.flashback or scene.resumes)
        self.periods = [view.story.date_of(self.witnessed)] if self.witnessed else []
        """The time from its first scene to its last, and then that of each scene which may lie outside it."""
        self.periods += map(view.story.period, apart)

    def holds(self, date: Date) -> bool:
        """Whether a date certainly falls within it. What is dated by a chapter belongs to its last scene."""
        if named := self._story.scenes_of(date):
            return named[-1].index in self._asked and any(scene.index in self.indexes for scene in named)
        return any(
            precedes(period.first, date.first) and date.ends_by(period) and date.compares_with(period)
            for period in self.periods
        )
