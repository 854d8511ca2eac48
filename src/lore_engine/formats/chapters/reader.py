"""A chapter's claims: its passages, and nothing else."""

from lore_engine.formats.chapters.headings import read_manuscript
from lore_engine.formats.chapters.rules import audiences_under, mistake_in, rules_for
from lore_engine.formats.context import Context
from lore_engine.formats.notes.passages import passages_in
from lore_engine.formats.notes.secrecy import secrecy_under, strictest
from lore_engine.formats.text import open_text
from lore_engine.model.claim import Batch, Terms
from lore_engine.model.passage import NOBODY
from lore_engine.model.problem import Problems

OVERLAP_TOKENS = 64


def read_chapter(data: bytes, problems: Problems, context: Context) -> Batch:
    """Of the patterns that match it, every one's secrecy holds, and the last one's time and setting."""
    config, path = context.config, problems.source
    assert config is not None
    secrecy, text = secrecy_under(config), open_text(data, problems).read()
    note = read_manuscript(text, problems, secrecy.is_secret_key)

    rules = rules_for(path, config)
    whole = secrecy.of_note(note, problems, list(audiences_under(rules, config)))
    latest_first = [rule for rule in reversed(rules) if not mistake_in(rule, config)]
    window = next((rule.window for rule in latest_first if any(rule.window)), ("", ""))
    setting = next((rule.setting for rule in latest_first if rule.setting), "")

    secrecy.warn_of_titles(note, whole, problems)

    claims = []
    for passage, line, scope in passages_in(note, path.rpartition("/")[0], OVERLAP_TOKENS):
        terms = Terms(setting=setting, audience=strictest(whole, secrecy.of_scope(scope)))
        claims.append(passage.claim(NOBODY, line, terms, *window))
    return Batch(claims, problems, strict=False, lines=text.count("\n"))
