"""The five demo questions on the sample world, with the tool and the words that a right answer needs."""

from typing import NamedTuple


class Question(NamedTuple):
    text: str
    tools: set
    words: list

    def faults(self, trace):
        used = {call["tool"] for call in trace["tools_called"] if not call["failed"]}
        return [
            *(f"did not call {tool}" for tool in sorted(self.tools - used)),
            *(f"did not say {word}" for word in self.words if word.lower() not in trace["answer"].lower()),
            *(f"made up {word}" for word in trace.get("unsupported", [])),
        ]


QUESTIONS = [
    Question(
        "Who is Aldric Raventhorne? Give a brief bio and his known relations.",
        {"entity_context"},
        ["220", "285", "House Vyr", "Elara", "Sword of Eventide"],
    ),
    Question("Was House Vyr allied with the Merchants Guild at 2nd_age.year_230?", {"was_true_at"}, ["yes"]),
    Question(
        "What is the lineage / ancestry of Aldric Raventhorne? Walk back as far as you can.",
        {"ancestors_of"},
        ["Yssa", "Cael", "Maric", "Theron"],
    ),
    Question(
        "Show me images of Aldric Raventhorne — portraits or otherwise.",
        {"recall_images"},
        ["Thornwall", "/images/"],
    ),
    Question(
        "What are the open consistency issues in the world graph right now? "
        "Check contradictions, anachronisms, orphans, and ontology violations.",
        {"find_contradictions", "find_anachronisms", "find_orphans", "find_ontology_violations"},
        ["Morcant Sarn"],
    ),
]
