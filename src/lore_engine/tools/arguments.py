"""Arguments that many tools take."""

from typing import Annotated

from pydantic import Field

from lore_engine.time.date import Date
from lore_engine.view.view import View

Text = Annotated[str, Field(min_length=1, max_length=1000)]
Name = Annotated[Text, Field(description="A name, alias or id.")]
RelationName = Annotated[Text, Field(description="Such as MEMBER_OF. Inverses work too: CHILD_OF.")]
Time = Annotated[Text, Field(description="An era, year, month or day: 3rd_age.year_385, 385 TA, current.")]


def when(view: View, text: str | None) -> Date | None:
    return view.date(text) if text else None
