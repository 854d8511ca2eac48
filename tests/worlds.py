"""Small random worlds in which names collide often, and a way to ask one everything."""

import yaml
from hypothesis import strategies as st

from lore_engine import LoreError

IDS = ["ann", "bo", "cy", "faction_owls", "keep"]
NAMES = ["Ann", "Bo", "The Owls", "owls", "Old Keep", "Raven"]
REFERENCES = [*IDS, *NAMES, "person_ann", "raven", "Nobody"]
RELATIONS = [
    *("PARENT_OF", "CHILD_OF", "SPOUSE_OF", "RULED", "MEMBER_OF", "LOCATED_IN", "POSSESSES"),
    *("ALLIED_WITH", "AT_WAR_WITH", "PART_OF", "HAUNTS"),
]
CONFIGS = [
    "calendar: {now: 50 TA}",
    "calendar: {now: 90 TA, default_era: 3rd_age}",
    "calendar: {now: 50 TA}\nontology: {relations: {HAUNTS: {symmetric: true, needs_existence: true}}}",
    "calendar: {now: 50 TA}\nignore: [c.yaml]",
]

years = st.integers(1, 9).map(lambda decade: f"{decade * 10} TA")
dates = st.one_of(
    years, years, years.map("c. {}".format), st.sampled_from(["unknown", "current", "30", "before 40 TA"])
)
windows = st.fixed_dictionaries({}, optional={"valid_from": dates, "valid_until": dates})


def with_window(shape):
    return st.builds(lambda own, window: own | window, shape, windows)


entities = st.fixed_dictionaries(
    {"id": st.sampled_from(IDS)},
    optional={
        "name": st.sampled_from(NAMES),
        "type": st.sampled_from(["Person", "NPC", "Faction", "Location", "Item", "Ghost"]),
        "aliases": st.lists(st.sampled_from(NAMES), max_size=2),
        "born": dates,
        "died": dates,
        "gender": st.sampled_from(["female", "male"]),
        "title": with_window(st.fixed_dictionaries({"value": st.sampled_from(["Lord", "Exile"])})),
        "observations": st.lists(st.sampled_from(["Keeps owls.", "Fears the raven."]), max_size=2),
    },
)
facts = with_window(
    st.fixed_dictionaries(
        {
            "subject": st.sampled_from(REFERENCES),
            "relation": st.sampled_from(RELATIONS),
            "object": st.sampled_from(REFERENCES),
        }
    )
)
documents = st.fixed_dictionaries(
    {"entities": st.lists(entities, max_size=3), "facts": st.lists(facts, max_size=6)}
)


def as_yaml(document):
    return yaml.safe_dump(document, sort_keys=False)


edits = st.one_of(
    st.tuples(
        st.sampled_from(["a.yaml", "b.yaml", "c.yaml"]),
        st.one_of(documents.map(as_yaml), documents.map(as_yaml), st.none()),
    ),
    st.tuples(st.sampled_from(["a.yaml", "b.yaml"]), documents.map(as_yaml)),
    st.tuples(st.just("lore.yaml"), st.sampled_from(CONFIGS)),
)


def answer(world, tool, **arguments):
    try:
        return world.call(tool, **arguments)
    except LoreError as error:
        return error.as_json()


def everything(world):
    """The answers to questions that between them reach every claim and binding."""
    calls = [
        ("list_worlds", {}),
        ("find_entities", {}),
        ("find_facts", {}),
        ("timeline", {}),
        ("list_lineage", {}),
    ]
    calls += [("find_facts", {"at_time": "45 TA"}), ("search_lore", {"query": "owls raven"})]
    for name in REFERENCES:
        calls += [("entity_context", {"name": name}), ("lookup", {"query": name})]
    for name in IDS:
        calls += [
            ("state_at", {"entity": name, "at_time": "60 TA"}),
            ("ancestors_of", {"person": name}),
            ("find_path", {"source": name, "target": "ann"}),
        ]
    return [(tool, arguments, answer(world, tool, **arguments)) for tool, arguments in calls]


FINDERS = {
    "contradiction": "find_contradictions",
    "anachronism": "find_anachronisms",
    "orphan": "find_orphans",
    "ontology": "find_ontology_violations",
}


def findings(world, **arguments):
    """Every open finding, through all its pages."""
    found = []
    for tool in FINDERS.values():
        page = {"next_cursor": "0"}
        while "next_cursor" in page:
            page = world.call(tool, cursor=page["next_cursor"], **arguments)
            found += page["violations"]
    return found


def sketch(text):
    """YAML from `ann born: 10, sex: F; ann RULED vale 30..40`, with one line for each item."""
    entities, facts = ["entities:"], ["facts:"]
    for item in text.split(";"):
        subject, rest = item.split(maxsplit=1)
        if ":" in rest:
            entities.append(f"  - {{id: {subject}, {rest}}}")
            continue
        relation, target, *window = rest.split(maxsplit=2)
        ends = zip(("valid_from", "valid_until"), "".join(window).split(".."), strict=False)
        dated = "".join(f", {key}: {date}" for key, date in ends if date)
        facts.append(f"  - {{subject: {subject}, relation: {relation}, object: {target}{dated}}}")
    return "\n".join([*entities, *facts, ""])
