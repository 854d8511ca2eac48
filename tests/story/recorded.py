"""A short book, and writes by every tool against its chapters."""

# ruff: noqa: E501

from tests.ingest.images.pictures import picture

TEXTS = [
    "Mira walked down to the harbour. Tam mended the long nets.",
    "Rain beat on the shutters. Odile counted the silver spoons.",
    "The ferry came in late. Nobody spoke of the wreck.",
    "Smoke rose over the salt pans. The bell rang until dawn.",
    "They buried him by the wall. A gull watched from the roof.",
]
JOB = """
template: {id: job}
entity:
  temporal: true
  properties:
    - {name: code, type: string, required: true, unique: true}
    - {name: started_at, type: time_ref}
    - {name: completed_at, type: time_ref}
    - {name: due, type: time_ref}
tools:
  - {name: list_jobs, params: [since, filter_by, sort_by]}
  - {name: log_job, params: [code, properties]}
rules:
  - {id: due-after-start, check: 'due == null || started_at == null || days.due >= days.started_at'}
"""
TOLL = """
template: {id: toll}
log:
  time: paid_at
  properties: [{name: paid_at, type: time_ref}, {name: owed_at, type: time_ref}, {name: coins, type: int}]
tools:
  - {name: list_tolls, params: [since, filter_by, sort_by]}
  - {name: log_toll, params: [properties]}
  - name: takings
    params: [as_of]
    query: {from: toll, where: {paid_at: {until: $as_of}}, rows: false, totals: {coins: {sum: coins}, last: {last: coins}}}
"""
LORE = """
entities:
  - {name: Mira, type: Person}
  - {name: Tam, type: Person}
  - {name: Odile, type: Person}
  - {name: Watch, type: Faction}
  - {name: Saltmouth, type: City}
facts:
  - {subject: Odile, relation: KILLED, object: Tam, secret: true}
scenes:
  - {scene: "Harbour", present: [Mira, Tam, Odile]}
"""
TITLES = ["Harbour", "Spoons", "Ferry", "Smoke", "Gull"]


def chapters(order, name="Book/{}.md"):
    """The files of a book whose chapters are these of `TEXTS`. Any other number is a new one."""
    files = {pattern.format(n): None for pattern in ("Book/{}.md",) for n in range(1, 8)}
    for number, which in enumerate(order, 1):
        title, text = (
            (TITLES[which], TEXTS[which]) if which < 5 else ("Extra", "Some wholly new words are here.")
        )
        files[name.format(number)] = f"# Chapter {number}: {title}\n\n%% present: Mira %%\n\n{text}\n"
    return files


def rewrite(desk, order, name="Book/{}.md"):
    files = chapters(order, name)
    return desk.write({path: text for path, text in files.items() if text or (desk.root / path).exists()})


def begin(desk, config=""):
    files = {"lore.yaml": f"chapters: [Book]\n{config}", "people.yaml": LORE, "map.png": picture()}
    files |= {"templates/job.yaml": JOB, "templates/toll.yaml": TOLL}
    assert (
        desk.write(files | {path: text for path, text in chapters(range(5)).items() if text})["errors"] == []
    )
    return desk


def link(subject, relation, target, **more):
    return {"subject": subject, "relation": relation, "object": target, **more}


def record_everything(desk):
    """Returns the results of the writes."""
    call, heard = desk.call, {"learned_in": ["chapter 3"], "known_by": [{"who": "Tam", "since": "ch. 4"}]}
    (killing,) = call("find_facts", relation="KILLED")["facts"]
    entities = [
        {"name": "Tam", "died": "chapter 5", "age": {"value": 30, "at": "chapter 2"}},
        {"name": "Pip", "type": "Person", "born": "chapter 2", "told": "chapter 3"},
        {"name": "the Wreck", "type": "Event", "when": "2 days before chapter 3"},
    ]
    facts = [
        link(
            "Mira", "MEMBER_OF", "Watch", valid_from="chapter 2", valid_until="Chapter IV", told="chapter 3"
        ),
        link("Mira", "RULED", "Saltmouth", valid_from="between chapter 2 and chapter 3"),
        link("Mira", "PARENT_OF", "Pip"),
        link("Odile", "OWNS", "Saltmouth", secret=heard),
    ]
    job = {"started_at": "chapter 2", "completed_at": "chapter 3", "due": "chapter 4"}
    return [
        call("record_facts", entities=entities, facts=facts, source="chapter 3"),
        call("record_facts", scenes=[{"scene": "chapter 4", "when": "3 days after chapter 3"}]),
        call(
            "record_facts", facts=[link("Tam", "KNOWS", "Mira", at="chapter 4")], propose=True, source="ch. 4"
        ),
        call("reveal", id=killing["id"], to="Mira", at="chapter 4"),
        call("register_image", file="map.png", entity_id="Saltmouth", era="chapter 3", told="chapter 3"),
        call("log_job", code="J1", properties=job),
        call("log_toll", properties={"paid_at": "chapter 4", "owed_at": "chapter 2", "coins": 10}),
        call("log_toll", properties={"paid_at": "chapter 2", "coins": 1}),
        call("set_now", time="chapter 4"),
    ]
