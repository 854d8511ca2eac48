"""A calendar file, under the keys that lore.yaml gives beside it."""

from lore_engine.formats.calendars.eras import dotted, eras_of
from lore_engine.formats.calendars.months import Written, months_of
from lore_engine.formats.calendars.saved import SavedCalendar, read_saved
from lore_engine.formats.text import open_text
from lore_engine.model.problem import Problems
from lore_engine.time.build import Path
from lore_engine.time.calendar import Calendar, CalendarError
from lore_engine.time.spec import CalendarSpec

# What is of no use once the author has replaced the part that it refers to.
_DEPENDENTS = {"months": ("leap_days",), "eras": ("default_era", "year_zero")}


def import_calendar(data: bytes, written: CalendarSpec, problems: Problems) -> CalendarSpec | None:
    """The whole calendar. Mistakes in the author's own keys are left in it, to be reported on their lines."""
    text = open_text(data, problems).read()
    saved = None if problems.failed else read_saved(text, written.name, problems)
    if saved is None:
        return None
    own = written.model_dump(include=written.model_fields_set - {"file", "name"})
    replaced = {*own, *(dependent for key in own for dependent in _DEPENDENTS.get(key, ()))}
    imported = {key: value for key, value in _convert(saved, problems).items() if key not in replaced}
    while True:
        spec = CalendarSpec.model_validate(imported | own)
        fault = next(((path, why) for path, why in _faults(spec) if path[0] in imported), None)
        if fault is None:
            return spec
        path, why = fault
        cause = why.partition(";")[0]
        if left_out := _leave_out(imported, path):
            problems.warn(0, f"{left_out} is left out: {cause}")
        else:
            problems.error(0, f"{cause}; correct it there, or give `{path[0]}` beside `file:`")
            return None


def _convert(saved: SavedCalendar, problems: Problems) -> Written:
    months = months_of(saved, problems)
    calendar = months | eras_of(saved, months["months"] == "gregorian", problems)
    if saved.today.year is not None:
        calendar["now"] = dotted(saved.today)
    if saved.events:
        problems.warn(0, f"its events ({len(saved.events):,}) are not read; only the calendar is")
    if saved.names_years:
        problems.warn(0, "its years have names, which are not read; write their numbers")
    if saved.hides_eras and saved.eras:
        problems.warn(0, "it hides its eras from players, but here every viewer sees the calendar")
    return calendar


def _faults(spec: CalendarSpec) -> list[tuple[Path, str]]:
    try:
        Calendar(spec)
    except CalendarError as error:
        return error.problems
    return []


def _leave_out(imported: Written, path: Path) -> str | None:
    """Removes a faulty part and names it. None if the calendar cannot do without it."""
    match path:
        case ("now",):
            del imported["now"]
            return "the current date"
        case (str(key), int(index), "short", int(at)):
            part = imported[key][index]
            part["short"] = list(part["short"])
            return f'the name "{part["short"].pop(at)}"'
        case (str(key), int(index), *_) if key in ("periods", "leap_days") or (
            key == "eras" and imported[key][index].get("year_one")
        ):
            return f'"{imported[key].pop(index)["name"]}"'
    return None
