import pytest

from lore_engine.writes.review import decide

CALENDAR = """\
calendar:
  now: 450 TA
  months: [{name: Frost, days: 30}, {name: Highsun, days: 30}]
  eras:
    - {id: 2nd_age, name: Second Age, short: [SA], years: 500}
    - {id: 3rd_age, name: Third Age, short: [TA]}
"""
CAST = """\
entities:
  - {name: Mira Vale, type: Person, aliases: [The Heron], born: 380 TA}
  - {name: Tomas Vale, type: Person}
  - {name: Ash, type: Person, aliases: [{value: The Masked Lord, secret: noble}]}
  - {name: Saltmere, type: City}
  - {name: The Watch, type: Faction}
  - {name: Ember Cult, type: Faction, secret: mythic}
facts:
  - {subject: Tomas Vale, relation: LIVES_IN, object: Saltmere, valid_from: 400 TA}
"""


def accept_all(desk):
    desk.world._engine.writer.revise("review", None, lambda session, _: decide(session, ["all"], [], ""))


@pytest.fixture
def saltmere(build):
    return build(CAST, CALENDAR)
