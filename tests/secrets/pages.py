"""What to ask of each web page, for the test of non-interference."""

from itertools import cycle
from urllib.parse import quote

from tests.secrets import domains, plots

_ENTITIES = [*plots.NAMES, *plots.MASKS.values(), *plots.PLACEHOLDERS, *domains.CODES[:2]]
_TIMES = ["", "40 TA", "", "75 TA", "100 TA"]
_DISGUISES = ["", "", "cy", "", "tier:mythic", "Grey Heron", ""]
_OWN = {"origin": "http://localhost"}


def _get(path, names=("",), queries=({},)):
    """Times and viewers go round at their own paces, so the requests differ in both."""
    asked = [(path + quote(name), query) for name in names for query in queries]
    return lambda _: [
        ("GET", url, {"params": {"at": at, "as": who} | query})
        for (url, query), at, who in zip(asked, cycle(_TIMES), cycle(_DISGUISES), strict=False)
    ]


def _form(path, **fields):
    posted = ("POST", path, {"data": fields, "headers": _OWN, "follow_redirects": False})
    return lambda _: [("GET", path, {}), posted]


_SEARCHES = [{"q": words} for words in (*plots.WORDS, *plots.MASKS.values(), "Ree", "Marsj")]
_SIDES = [
    {"relation": "KILLED"},
    {"relation": "MEMBER_OF", "inward": 1},
    {"relation": "BETRAYED", "tense": "past"},
]
_ORDERS = [{}, *({"sort": key} for key in ("-haul", "method", "PLANNED_BY", "bribe", "-broker"))]
_FILTERS = [{"where.haul": 2}, {"where.method": "owl"}, {"where.bribe": 2}, {"where.payer": "Grey Heron"}]
_STORIES = ["salt", "salt", "book", "campaign", "embers"]
_SCENES = [f"{unit} {number}" for unit in ("chapter", "session") for number in range(1, 6)]

PAGES = {
    "/": _get("/", [""] * 7),
    "/entity/{name:path}": _get("/entity/", _ENTITIES, [{}, {}]),
    "/ties/{name:path}": _get("/ties/", ["ann", "cy", "owls", "moths"], _SIDES),
    "/affairs/{name}": _get("/affairs/", ["power", "alliances", "living"], [{}, {"now": 1}, {"filter": "e"}]),
    "/mentions/{name:path}": _get("/mentions/", plots.PEOPLE),
    "/preview/{name:path}": _get("/preview/", _ENTITIES),
    "/tree": _get("/tree", queries=[{}, *({"to": name} for name in plots.PEOPLE[:3])]),
    "/tree/{name:path}": _get("/tree/", ["People", "Factions", "Other", "Without a note"]),
    "/type": _get("/type", queries=[{}, {"sort": "date"}, {"filter": "her"}]),
    "/type/{name:path}": _get("/type/", [*plots.TYPES, "DomainEntity"]),
    "/list/{name:path}": _get("/list/", ["heist", "tithe"], _ORDERS + _FILTERS),
    "/search": _get("/search", queries=_SEARCHES),
    "/suggest": _get("/suggest", queries=_SEARCHES),
    "/family/{name:path}": _get("/family/", plots.PEOPLE),
    "/graph/{name:path}": _get("/graph/", plots.NAMES),
    "/timeline": _get("/timeline", queries=[{}, {"save": "svg"}]),
    "/timeline/{name:path}": _get("/timeline/", [*plots.PEOPLE, *plots.PLACES]),
    "/planes": _get("/planes", [""] * 2),
    "/story": _get("/story", [""] * 3),
    "/story/{name:path}": _get("/story/", _STORIES),
    "/scene/{name:path}": _get("/scene/", _SCENES),
    "/grid/{name:path}": _get("/grid/", _STORIES),
    "/order/{name:path}": _get("/order/", _STORIES),
    "/appearances/{name:path}": _get("/appearances/", [*plots.PEOPLE, "owls"]),
    "/kin/{name:path}": _get(
        "/kin/", plots.PEOPLE[:3], [{"to": name} for name in (*plots.PEOPLE, "Grey Heron")]
    ),
    "/problems": _get("/problems"),
    "/start": _form("/start", do="cast"),
    "/secret/{name:path}": _form("/secret/ann", tier="public"),
    "/fact/{name:path}": _form("/fact/ann~0", form="retract"),
    "/add/{name:path}": _form("/add/ann", form="tie", relation="knows", object="Grey Heron"),
    "/scene-keys/{name:path}": _form("/scene-keys/chapter 1", pov="Grey Heron"),
    "/review": _form("/review", accept="all"),
    "/history": lambda world: [
        *_form("/history", undo="1")(world),
        ("GET", "/history", {"params": {"revision": 1}}),
    ],
    "/draft": _form("/draft", text="Grey Heron met Ann Reed."),
    "/login": _form("/login", token="lore_"),
    "/logout": _form("/logout"),
    "/static/{name}": lambda _: [("GET", "/static/base.css", {})],
}
