"""Telling the author how much players cannot see, because it lies after `now`."""

from collections.abc import Iterator

from lore_engine.ingest.report import Census
from lore_engine.model.config import CONFIG_FILE, Config, Setting
from lore_engine.view.views import Snapshot


def left_out(snapshot: Snapshot) -> Iterator[str]:
    """For each setting, a line on what an export or a push lacks because it is still to come."""
    for setting in snapshot.config.settings.values():
        if counts := snapshot.still_to_come(setting):
            tally = ", ".join(f"{kind}: {count:,}" for kind, count in sorted(counts.items()))
            if snapshot.viewer.at:
                yield f"Left out, as still to come for {snapshot.viewer} ({tally})."
            else:
                present, advice = _present(snapshot.config, setting)
                yield f"Left out, as still to come after {present} ({tally}). {advice}"


def hidden_from_players(config: Config, census: Census) -> Iterator[str]:
    """For each setting, a line on how many of its dates lie after `now`."""
    for name, (dated, later) in census.dates.items():
        if later:
            present, advice = _present(config, config.setting(name))
            yield f"Still to come, so hidden from players: {later:,} of {dated:,} dates, after {present}. {advice}"


def _present(config: Config, setting: Setting) -> tuple[str, str]:
    """A setting's `now` in words, and how to correct it."""
    assert setting.calendar.now
    present = f"now, {setting.calendar.now.label}"
    if len(config.settings) > 1:
        present += f" in {setting.name}"
    own = next((one.calendar for one in config.spec.settings if one.id == setting.id), None)
    written = own or config.spec.calendar
    if written.file and not written.now and setting.calendar.spec.now == setting.written_now:
        return present, (
            f"That is the current date in {written.file}; if the present is later, "
            f"correct it there, or set `now` beside `file` in {CONFIG_FILE}."
        )
    return present, f"If the present is later, move `now` in {CONFIG_FILE}."
