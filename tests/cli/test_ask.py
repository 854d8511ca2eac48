"""`lore ask` from end to end. The script picks the tools, and words its answers from their real results."""

import json

import pytest

from tests.agent.demo import QUESTIONS
from tests.scripted import KEY, Raw, calls, results, says

ALDRIC = "Aldric Raventhorne"
ALLIANCE = {"relation": "ALLIED_WITH", "subject": "House Vyr", "object": "Merchants Guild"}


def biography(request):
    (found,) = results(request)
    ties = "; ".join(f"{fact['subject']} {fact['relation']} {fact['object']}" for fact in found["facts"])
    return says("{name} lived from {born} to {died}. ".format(**found, **found["properties"]) + ties)


def verdict(request):
    return says("{verdict}, since {valid_from}.".format(**results(request)[0]))


def ancestry(request):
    return says("\n".join("- {name} (b. {born})".format(**kin) for kin in results(request)[0]["ancestors"]))


def gallery(request):
    return says("\n".join("{caption} {url}".format(**image) for image in results(request)[1]["images"]))


def issues(request):
    return says("\n".join(found["message"] for kind in results(request) for found in kind["violations"]))


@pytest.mark.long
def test_the_five_demo_questions(lore, llm, mardonari, tmp_path):
    llm.script(
        *(calls(("entity_context", {"name": ALDRIC})), biography),
        *(calls(("was_true_at", ALLIANCE | {"at_time": "2nd_age.year_230"})), verdict),
        *(calls(("ancestors_of", {"person": ALDRIC, "generations": 10})), ancestry),
        calls(("entity_context", {"name": ALDRIC})),
        lambda request: calls(("recall_images", {"entity_id": results(request)[0]["id"]})),
        gallery,
        *(calls(*((tool, {}) for tool in sorted(QUESTIONS[4].tools))), issues),
    )
    lines = ["# The demo", "", *(question.text for question in QUESTIONS)]
    (tmp_path / "questions.txt").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    outcome = lore("ask", "--file", "questions.txt", "--traces", "traces", "--world", mardonari.root)
    assert outcome.code == 0, outcome.err
    texts = [path.read_text("utf-8") for path in sorted((tmp_path / "traces").iterdir())]
    traces = list(map(json.loads, texts))
    assert [question.faults(trace) for question, trace in zip(QUESTIONS, traces, strict=True)] == [[]] * 5
    assert "yes, since 2nd_age.year_100.\n\nSources: alliances.csv:2\n" in outcome.out
    assert "Warning" not in outcome.out
    assert KEY not in "".join([*texts, *outcome[1:]])


@pytest.mark.long
def test_a_character_speaks_and_no_secret_reaches_the_llm(lore, llm, folder):
    (folder / "plot.yaml").write_text(
        "facts: [{subject: Mira Vale, relation: LIVES_IN, object: Saltmere},"
        " {subject: Bo, relation: KILLED, object: Hodge, secret: true}]"
    )
    llm.script(calls(("find_facts", {})), says("I live in Saltmere, as I have since 431."))
    outcome = lore("ask", "Where", "do you live?", "--as", "Mira Vale")
    assert outcome.out == "I live in Saltmere, as I have since 431.\n\nWarning: no tool result holds: 431\n"
    assert "You are Mira Vale" in llm.requests[0]["messages"][0]["content"]
    assert "Hodge" not in json.dumps(llm.requests)


@pytest.mark.long
def test_finished_answers_outlast_a_failure(lore, llm, folder):
    (folder / ".questions").write_text("First?\nSecond?\nThird?\nFourth?")
    llm.script(says(""), says("It is so."), Raw("out of memory", 500))
    outcome = lore("ask", "--file", ".questions", "--traces", ".traces", "--json")
    assert (outcome.code, "answered 500 (out of memory)" in outcome.err) == (1, True)
    assert [trace["answer"] for trace in outcome.json["answers"]] == ["", "It is so."]
    assert len(list((folder / ".traces").iterdir())) == 2


@pytest.mark.long
def test_traces_replace_earlier_traces_and_no_other_file(lore, llm, folder):
    llm.script(says("One."), says("Two."))
    assert [lore("ask", "Who?", "--traces", ".traces").code for _ in range(2)] == [0, 0]
    (own := folder / ".traces" / "question-01.json").write_text('{"question": "Mine"}')
    outcome = lore("ask", "Who?", "--traces", ".traces")
    assert (outcome.code, own.read_text(), len(llm.requests)) == (1, '{"question": "Mine"}', 2)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ([], 2, "give either a question"),
        (["Who?", "--write", "--tier", "noble"], 2, "only the author may write"),
        (["Who?", "--as", "Mirra Vale"], 1, 'did you mean "Mira Vale"'),
        (["--file", "lore.yaml"], 1, "there is no question here"),
        (["Who?"], 1, "set LORE_LLM_URL"),
    ],
)
def test_a_wrong_call_says_what_to_do(lore, folder, arguments, code, message):
    outcome = lore("ask", *arguments)
    assert (outcome.code, message in outcome.err) == (code, True), outcome.err
