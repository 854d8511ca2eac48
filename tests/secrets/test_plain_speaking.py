"""A write that opens or hides something says just what it does, and `who_knows` names the true cause."""

import json

import pytest

from lore_engine.model.problem import BadValueError

MASKED = """
entities:
  - {name: Mirel, type: Person, secret: true, aliases: [{value: The Moth, secret: true}]}
  - {name: Odile, type: Person}
  - {name: Tam, type: Person, secret: noble}
facts:
  - {subject: The Moth, relation: STOLE, object: Seal}
  - {subject: Odile, relation: KNOWS, object: Mirrel}
"""


@pytest.mark.parametrize(
    ("name_only", "opened"), [(False, "Mirel, under that name"), (True, "the name Mirel")]
)
def test_a_reveal_by_a_secret_alias_says_that_the_alias_is_still_secret(build, name_only, opened):
    desk = build(MASKED)
    tried, made = (
        desk.call("reveal", id="The Moth", to="public", name_only=name_only, dry_run=dry)
        for dry in (True, False)
    )
    assert tried["warnings"] == made["warnings"]
    assert made["warnings"][0].startswith(f'This opens {opened}. The alias "The Moth" is still secret')
    player = desk.world.viewed_as(tier="public")
    assert "Moth" not in json.dumps(player.call("entity_context", name="Mirel"))

    desk.call("reveal", id=made["warnings"][1].split()[-1].rstrip("."), to="public")
    assert "Moth" in json.dumps(player.call("entity_context", name="Mirel"))


def test_a_reveal_by_its_own_name_does_not_speak_of_an_alias(build):
    assert "This opens" not in str(build(MASKED).call("reveal", id="Mirel", to="public")["warnings"])


@pytest.mark.parametrize(
    ("keep", "drop", "loss"),
    [
        ("Odile", "Mirel", r"Odile \(odile\).* from players"),
        ("Mirel", "Odile", r"Odile \(odile\).* from players"),
        ("Tam", "Mirel", r"Tam \(tam\).* from the tier noble"),
    ],
)
def test_a_merge_that_would_hide_an_entity_says_so_first(build, keep, drop, loss):
    desk = build(MASKED)
    with pytest.raises(BadValueError, match=f"nothing was merged: Mirel .* would hide {loss}"):
        desk.call("merge_entities", keep=keep, drop=drop)
    merged = desk.call("merge_entities", keep=keep, drop=drop, confirm=True)
    assert merged["revision"] == 1
    assert "has hidden" in merged["warnings"][0]


def test_a_merge_that_hides_no_entity_goes_ahead(build):
    desk = build(MASKED)
    assert "has hidden Mirrel" in desk.call("merge_entities", keep="Mirel", drop="Mirrel")["warnings"][0]
    desk.call("reveal", id="mirel", to="public")
    assert desk.call("merge_entities", keep="Odile", drop="Mirel")["warnings"] == []


def cause_of(desk, subject, **more):
    return " ".join(desk.call("who_knows", subject=subject, **more)["facts"][0]["hidden_by"])


def test_a_held_folder_is_named_as_a_hold(desk):
    desk.write({"lore.yaml": "", "GM/Moth.md": "A thin smuggler, who owes the ferryman."})
    assert 'the folder "GM"' in cause_of(desk, "Moth")
    desk.write({"GM/Moth.md": None, "Stuff/Moth.md": "A thin smuggler, who owes the ferryman."})
    assert cause_of(desk, "Moth").startswith("a hold on Stuff/")


def test_a_held_name_is_named_as_a_hold(desk):
    desk.write(
        {"lore.yaml": "", "GM/Moth.md": "A smuggler.", "GM/Plan.md": "Soon.", "Pim.md": "He fears Moth."}
    )
    desk.write({"GM/Moth.md": None})
    (passage,) = desk.call("who_knows", subject="Pim")["hidden_passages"]
    assert 'a hold on its name, made because the secret "Moth" is gone' in passage["hidden_by"][0]


def test_a_correction_is_hidden_by_what_it_corrects(build):
    desk = build("facts: [{subject: Ann, relation: KNOWS, object: Bo, secret: true}]")
    desk.call("amend_fact", id=desk.call("find_facts", subject="Ann")["facts"][0]["id"], valid_until="40")
    assert "the fact that it corrects" in cause_of(desk, "Ann", relation="KNOWS")


def test_a_templates_tier_is_named_as_such(build):
    template = "{template: job, fields: [{name: take, type: int}], npc_knowledge: {default_tier: noble}}"
    jobs = "{template: job, instances: [{name: Eel, take: 1}, {name: Owl, take: 2, secret: true}]}"
    desk = build(jobs, **{"templates/job_yaml": template})
    assert cause_of(desk, "Eel").startswith('the tier noble from the template "job" at world.yaml')
    assert "`secret`" in cause_of(desk, "Owl")


def test_a_broken_file_is_named_as_such(build):
    desk = build("facts: [{subject: Ann, relation: KNOWS, object: Bo}]")
    desk.write({"world.yaml": "facts: [{subject: Ann, relation: KNOWS, object: Bo, secrte: true"})
    assert "world.yaml being broken" in cause_of(desk, "Ann", relation="KNOWS")
