"""Plants errors.yaml in the chapters, and scores a check of them. claims.jsonl is what a model read in that copy."""

import json
import re
from pathlib import Path

import yaml

from lore_engine.model.words import folded_words

HERE = Path(__file__).parent
ERRORS = yaml.safe_load((HERE / "errors.yaml").read_text(encoding="utf-8"))
FIRST_CHAPTER = 7
PLANTED_GUESTS = {"chapter 15": ["Mr. Collins's father"], "chapter 16": ["Sir Lewis de Bourgh", "Mr. Hurst"]}


def _changes(error):
    return [error, *([error["also"]] if "also" in error else [])]


def _words(text):
    return f" {' '.join(folded_words(text))} "


def with_errors(text):
    chapters = re.split(r"(?m)^(?=CHAPTER [IVX]+\.)", text)[1:]
    for change in (change for error in ERRORS for change in _changes(error)):
        place, old = change["chapter"] - FIRST_CHAPTER, r"\s+".join(map(re.escape, change["old"].split()))
        chapters[place], count = re.subn(old, change["new"], chapters[place], count=1)
        assert count
    return "".join(chapters)


def claims():
    return [json.loads(line) for line in (HERE / "claims.jsonl").read_text(encoding="utf-8").splitlines()]


def claims_borne_out_by(text):
    """The model's claims, less those that quote a planted word, and less those whom only an error makes present."""
    words = _words(text)
    for claim in claims():
        if "present" in claim:
            absent = PLANTED_GUESTS.get(claim["scene"], ())
            yield claim | {"present": [name for name in claim["present"] if name not in absent]}
        elif _words(claim["quote"]) in words:
            yield claim


def missed(problems):
    """The errors for which no problem of a fitting rule is reported at a planted word."""

    def catches(problem, error):
        quote = _words(problem["quote"])
        changes = (one for one in _changes(error) if problem["chapter"] == f"chapter {one['chapter']}")
        return problem["rule"] in error["rules"] and any(_share_a_run(quote, one["new"]) for one in changes)

    return [error["new"] for error in ERRORS if not any(catches(one, error) for one in problems)]


def _share_a_run(quote, planted, size=4):
    words = folded_words(planted)
    return any(f" {' '.join(words[at : at + size])} " in quote for at in range(len(words) - size + 1))
