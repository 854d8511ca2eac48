"""What to ask of each tool and route. One that is missing here fails the test of non-interference."""

import json
from random import Random

from lore_engine.formats.images import blob_name
from tests.secrets import domains, plots
from tests.secrets.pages import PAGES

TOOLS = {
    "list_worlds": "",
    "lookup": "query:name type?",
    "entity_context": "name at_time:time? itemize:flag?",
    "was_true_at": "relation subject:person object:name at_time:time",
    "find_facts": "subject:name? relation? object:name? at_time:time?",
    "find_entities": "type? within:place? where? at_time:time?",
    "state_at": "entity:name at_time:time",
    "timeline": "entity:name? since:time? until:time? order?",
    "list_scenes": "story:scene? entity:name?",
    "recap": "scene since:scene?",
    "compare_times": "a:time b:time",
    "find_path": "source:name target:name at_time:time?",
    "search_lore": "query:words at_time:time?",
    "ancestors_of": "person generations:number?",
    "descendants_of": "person generations:number?",
    "kinship": "a:person b:person at_time:time?",
    "lineage_of": "person",
    "list_lineage": "lineage:name?",
    "find_accessible_routes": "plane from_plane:plane? at_time:time?",
    "entity_planes_at_time": "entity:name at:time",
    "query_as_npc": "npc_name:person question at_time:time?",
    "read_graph": "",
    "search_nodes": "query:fragment",
    "open_nodes": "names",
    "recall_images": "entity_id:person",
    "search_images_by_caption": "query:topic",
    "search_images_semantic": "query:topic",
    "list_heists": "filter_by:heist_filter? sort_by:heist_order?",
    "get_heist": "code",
    "heists_by_method": "method:word",
    "heists_in_era": "era:time",
    "heist_report": "status?",
    "heist_methods": "",
    "list_tithes": "filter_by:tithe_filter? sort_by:tithe_order?",
    "tithes_by_payer": "payer:person",
    "tithe_report": "",
}
"""Each argument is `name:maker`, or one word for both, with `?` if it is optional. Makers are methods of `Asker`."""

OAUTH = ["/register", "/authorize", "/token", "/revoke", "/.well-known/oauth-authorization-server"]
OAUTH += ["/.well-known/oauth-protected-resource", "/.well-known/oauth-protected-resource/mcp"]
ROUTES = {
    "/mcp": lambda calls: [
        _rpc("tools/list", {}),
        *(_rpc("tools/call", {"name": tool, "arguments": arguments}) for tool, arguments in calls),
    ],
    "/tools/{name}": lambda calls: [("POST", f"/tools/{tool}", {"json": given}) for tool, given in calls],
    "/openapi.json": lambda _: [("GET", "/openapi.json", {})],
    "/healthz": lambda _: [("GET", "/healthz", {})],
    "/images/{blob}": lambda _: [
        ("GET", f"/images/{blob_name(data)}{query}", {})
        for data in plots.PICTURES.values()
        for query in ("", "?expires=9999999999&signature=0")
    ],
    "/admin/templates/reload": lambda _: [("POST", "/admin/templates/reload", {})],
    "/ingest/structured": lambda _: [
        ("POST", "/ingest/structured", {"files": {"file": ("new.yaml", "entities: [Grey Heron]")}})
    ],
    **dict.fromkeys(OAUTH, lambda _: []),  # These read nothing of a world: see tests/server/oauth.
    **PAGES,
}
"""From some tool calls, the requests to make: each a method, a path, and options for the client."""

KIN = ("FATHER_OF", "SISTER_OF", "SIBLING_OF", "COUSIN_OF", "GRANDSON_OF", "STEPMOTHER_OF", "AUNT_OF")
_NAMES = [*plots.NAMES, *plots.NAMES.values(), *plots.MASKS.values(), *plots.PLACEHOLDERS]
_NAMES += [*domains.CODES, "T-0", "T-1", "T-2"]


def _rpc(method, parameters):
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}
    return "POST", "/mcp", {"content": json.dumps(message)}


class Asker(Random):
    """It knows every name in a plot, hidden or not."""

    def calls(self, tools, each):
        missing = set(tools) - set(TOOLS)
        assert not missing, f"add arguments for {sorted(missing)} to TOOLS in {__name__}"
        return [(name, self._arguments(name, tools[name].schema)) for name in tools for _ in range(each)]

    def _arguments(self, tool, schema):
        paging = " limit:number? cursor?" if "cursor" in schema["properties"] else ""
        arguments = {}
        for word in (TOOLS[tool] + paging).split():
            name, _, maker = word.removesuffix("?").partition(":")
            if not word.endswith("?") or self.random() < 0.35:
                arguments[name] = getattr(self, maker or name)()
        return arguments

    def _mostly(self, likely):
        """Now and then, a name that is hidden from all, has a type word before it, or is nearly right."""
        name, any_name = self.choice(likely), self.choice(_NAMES)
        odd = [any_name, any_name[:-1], f"{any_name}x", f"{name}_2", f"person_{name}", "Phantom"]
        return name if self.random() < 0.75 else self.choice(odd)

    def name(self):
        return self._mostly(_NAMES)

    def names(self):
        return [self.name() for _ in range(6)]

    def fragment(self):
        text = self.choice([self.name(), self.words(), self.type()])
        start = self.randrange(3)
        return text[start : start + self.randint(1, 8)]

    def person(self):
        return self._mostly(plots.PEOPLE)

    def place(self):
        return self._mostly([*plots.PLACES, *plots.PLANES])

    def plane(self):
        return self._mostly(plots.PLANES)

    def type(self):
        return self.choice([*plots.TYPES, "Ghost", "Persn", "Heist", "LogEntry"])

    def relation(self):
        return self.choice(
            [*plots.RELATIONS, "CHILD_OF", "BETRAYED", "BETRAYD", "HAUNT", "PLANNED_BY", "AIMED_AT", *KIN]
        )

    def where(self):
        choices = {"title": self.words(), "died": self.time(), "tier": "noble", "titel": "owl", "haul": "2"}
        return self._one_of(choices | {self.relation(): self.name()})

    def time(self):
        return self.choice([*(f"{year} TA" for year in range(15, 110, 5)), "current", "3rd_age", "40"])

    def scene(self):
        return f"{self.choice(['chapter'] * 5 + ['session'])} {self.randint(1, 4)}"

    def order(self):
        return "told"

    def words(self):
        return " ".join(self.sample(plots.WORDS, self.randint(1, 2)))

    def topic(self):
        return self.choice([self.words(), self.name()])

    def question(self):
        forms = ["Who is {}?", "Who killed {}?", "When did {} die?", "Tell me of {} and the {}", "{1}"]
        forms += ["Which heists are done?", "What haul did {} get?", "A report on the tithes that {} paid"]
        forms += ["Who is {}'s mother?", "Who are your sisters in law?", "Who is the grandfather of {}?"]
        forms += ["Who killed {}'s father?", "Where does your mother live?", "Who is {}e?", "Where is {}?"]
        return self.choice(forms).format(self.name(), self.words())

    def word(self):
        return self.choice(plots.WORDS)

    def code(self):
        return self._mostly(domains.CODES)

    def status(self):
        return self.choice(["planned", "done"])

    def heist_filter(self):
        own = {"haul": {"gte": self.number()}, "method": {"exists": False}, "crew": {"lt": self.number()}}
        paths = {"AIMED_AT.MEMBER_OF": "owls", "AIMED_AT.title": {"contains": self.word()}}
        return self._one_of(own | paths | dict.fromkeys(("AIMED_AT", "PLANNED_BY", "*"), self.person()))

    def heist_order(self):
        return self.choice(["haul", "-haul", "method", "-crew", "PLANNED_BY", "AIMED_AT", "-window"])

    def tithe_filter(self):
        own = {"bribe": {"gte": self.number()}, "paid_at": {"until": self.time()}, "payer.MEMBER_OF": "moths"}
        return self._one_of(own | dict.fromkeys(("payer", "broker", "*"), self.person()))

    def tithe_order(self):
        return self.choice(["bribe", "-bribe", "broker", "-payer", "sacks"])

    def _one_of(self, choices):
        return dict([self.choice(list(choices.items()))])

    def number(self):
        return self.randint(1, 3)

    def cursor(self):
        return self.choice(["1", "2", "5", "40", "nonsense"])

    def flag(self):
        return True
