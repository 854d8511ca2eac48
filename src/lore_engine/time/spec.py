"""A calendar as its author writes it. `Calendar` checks that the parts agree."""

import re
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    field_validator,
    model_validator,
)


class _Spec(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        serialize_by_alias=True,
        defer_build=True,
    )


_Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)
]


class MonthSpec(_Spec):
    name: str = Field(description="The month's name.")
    days: int = Field(description="How many days it has. A yearly festival is a month of one day.")
    short: _Names = Field(default=(), description="Its abbreviations and other names.")
    leap: str | None = Field(
        default=None, description="The years in which it has one more day, as in `every`."
    )
    every: str | None = Field(
        default=None,
        description="The years that have this month, as for a leap day. Default: all. "
        "It keeps its number in the others.",
    )


class LeapDaySpec(_Spec):
    name: str = Field(description="The day's name.")
    after: str = Field(description="The month it follows. The day itself belongs to no month.")
    every: str = Field(
        description='The years that have it, by their number in their own era: "4" is every fourth, and "4+1" is '
        'years 1, 5, 9 and so on. Of several, the longest that fits decides, so "400,!100,4" is Gregorian.'
    )


class EraSpec(_Spec):
    id: str = Field(description="The era's name in dotted dates, such as 3rd_age.")
    name: str | None = Field(default=None, description="Its name in prose, such as Third Age.")
    short: _Names = Field(default=(), description="Its abbreviations, such as TA.")
    years: int | None = Field(default=None, description="How many years it lasts, if that is known.")
    backward: bool = Field(default=False, description="Whether its years count down to 1, as BC does.")
    year_one: str | None = Field(
        default=None,
        description="Makes this a second count of other eras' years, with this year as its year 1. "
        "It shares their leap days.",
    )


class PeriodSpec(_Spec):
    name: str = Field(description="The period's name, which can then stand for a date.")
    from_: str = Field(alias="from", description="The date it begins.")
    until: str | None = Field(default=None, description="The date it ends, if it has ended.")


class SeasonSpec(_Spec):
    name: str = Field(description="The season's name, as in `spring 412`.")
    short: _Names = Field(default=(), description="Its other names.")
    months: tuple[str, ...] = Field(default=(), description="Its months, if it is made of whole ones.")
    from_: str | None = Field(default=None, alias="from", description="Or else its first month or day.")
    until: str | None = Field(
        default=None, description="Its last month or day. Default: the eve of the next season."
    )

    @model_validator(mode="before")
    @classmethod
    def _months_in_a_line(cls, written: object) -> object:
        if not isinstance(written, dict) or not isinstance(months := written.get("months"), str | int):
            return written
        if ends := re.fullmatch(r"(.+?)(?: (?:to|until|through) | ?[-–] ?)(.+)", str(months)):
            return written | {"months": (), "from": ends[1], "until": ends[2]}
        return written | {"months": str(months).split(",")}

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if bool(self.months) == bool(self.from_) or (self.months and self.until):
            raise ValueError("a season needs either its `months`, or `from` and `until`")
        return self


GREGORIAN_ERAS = (
    EraSpec(id="bce", name="Before Common Era", short=("BC", "BCE"), backward=True),
    EraSpec(id="ce", name="Common Era", short=("AD", "CE")),
)

_MONTH_LIST = TypeAdapter(tuple[MonthSpec, ...])


class CalendarSpec(_Spec):
    file: str | None = Field(
        default=None,
        description="A Calendarium or Fantasy-Calendar file to start from. Other keys override it.",
    )
    name: str | None = Field(
        default=None, description="Which calendar in that file, if it has several. Default: the plugin's."
    )
    events: bool = Field(default=False, description="Whether that file's events are read too.")
    now: str | None = Field(
        default=None,
        description="The world's present, as a date or a moment. Relative dates count from it, and players see nothing "
        "that begins after it. The real clock is never used.",
    )
    months: tuple[MonthSpec, ...] | Literal["gregorian"] = Field(
        default=tuple(MonthSpec(name=f"Month {number}", days=30) for number in range(1, 13)),
        description="The months in order. `gregorian` brings ours, with their leap rule and four seasons, "
        "of which spring is March to May. Default: twelve of 30 days.",
    )
    leap_days: tuple[LeapDaySpec, ...] = Field(
        default=(), description="Extra days that only some years have."
    )
    year_zero: bool = Field(
        default=False,
        description="Whether one year 0 lies between a backward era and the next, in both. "
        "An era with no known end before it then starts at 0 too.",
    )
    default_era: str | None = Field(
        default=None, description="The era of a year that is written without one."
    )
    eras: tuple[EraSpec, ...] = Field(
        default=(),
        description="The eras in order. Default: `1st_age` to `99th_age`, of unknown length, "
        "whose first three are also FA, SA and TA.",
    )
    periods: tuple[PeriodSpec, ...] = Field(
        default=(), description="Named spans that don't restart the count."
    )
    seasons: tuple[SeasonSpec, ...] | None = Field(
        default=None,
        description="Named parts of the year. One that crosses the year's end begins in the year that is named. "
        "Default: four with Gregorian months, else none.",
    )

    @field_validator("seasons", mode="before")
    @classmethod
    def _listed_or_by_name(cls, value: object) -> object:
        if not isinstance(value, dict):
            return value
        return [
            {"name": name} | (said if isinstance(said, dict) else {"months": said})
            for name, said in value.items()
        ]

    @model_validator(mode="before")
    @classmethod
    def _by_name(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        if value.strip().lower() != "gregorian":
            raise ValueError(f'unknown calendar "{value}"; write "gregorian", or give its months and eras')
        return {"months": "gregorian", "eras": GREGORIAN_ERAS, "default_era": "ce"}

    @field_validator("months", mode="before")
    @classmethod
    def _named_or_listed(cls, value: object) -> object:
        # Left to the union, one mistake would be reported once for each of its branches.
        if not isinstance(value, str):
            return _MONTH_LIST.validate_python(value)
        if value.strip().lower() != "gregorian":
            raise ValueError(f'unknown months "{value}"; write "gregorian", or list each name and its days')
        return "gregorian"
