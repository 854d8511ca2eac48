import pytest

from lore_engine.onboarding.vocabulary import type_called

PAGE = "0123456789abcdef" * 2


def test_a_notion_export(vault):
    address = f"Salt%20Fen%20{PAGE}.md"
    vault.write(
        {
            "lore.yaml": "tables: {'Cast*': {keys: {homes: LIVES_IN}}}",
            f"Cast {PAGE}.csv": f'Name,Homes\nVex,"Salt Fen ({address}), Mill (Mill%20{PAGE}.md)"',
            f"Cast {PAGE}/Vex {PAGE}.md": f"# Vex\n\nBorn in [the fen](../{address}).",
            f"Salt Fen {PAGE}.md": "# Salt Fen",
        }
    )
    assert vault.ids() >= {"vex", "salt_fen"}
    assert vault.facts() == {"vex LIVES_IN salt_fen", "vex LIVES_IN mill"}
    assert vault.texts() == ["Born in the fen."]
    assert type_called(f"Characters {PAGE}") == "Person"


def test_a_logseq_graph(vault):
    page = """
        alias:: The Silent, [[Grey Vex]]
        tags:: npc, [[Night Owls]]
        lives_in:: [[Places/Salt: Fen]]

        - Rows. ((64f1a2b3-1111-2222-3333-444455556666))
          collapsed:: true
          :LOGBOOK:
          CLOCK: [2023-01-01 Sun 10:00]
          :END:
        - #+BEGIN_QUERY
          {:title "all"}
          #+END_QUERY
    """
    vault.write({"Vex.md": page, "Places___Salt%3A Fen.md": "", "Orr.md": "- A spy #[[GM only]]"})
    assert vault.ids(tier="public") == {"vex", "salt_fen"}
    assert vault.facts() == {"vex LIVES_IN salt_fen"}
    assert vault.texts("The Silent") == ["- Rows."]
    assert vault.profile()["properties"] == {"tags": ["npc", "Night-Owls"]}


def test_an_index_is_named_by_its_folder(vault):
    assert vault.write({"Towns/Salt/index.md": "", "Towns/Fen/_index.md": ""}).ids() == {"salt", "fen"}


@pytest.mark.parametrize("form", ["![A map]({})", "[image1]: <{}>", '<img src="{}">'])
def test_the_bytes_of_an_embedded_picture_are_not_prose(vault, form):
    picture = form.format("data:image/png;base64," + "QUJD" * 1000)
    assert vault.note(f"Tall.\n\n{picture}\n").texts() == ["Tall."]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('wares:: "salt, coarse", "rope"', ["salt, coarse", "rope"]),
        ('Sells [wares:: "salt","a \\"fine\\" rope", 12].', ["salt", 'a "fine" rope', 12]),
        ("wares:: salt, rope", "salt, rope"),
        ('wares:: "Salt", she says, "and rope"', '"Salt", she says, "and rope"'),
    ],
)
def test_a_dataview_list_is_in_quotes(vault, written, value):
    found = vault.note(written).profile()["properties"]["wares"]
    assert found == (value if isinstance(value, list) else [value])


def test_a_dataview_list_of_names(vault):
    vault.note('alias:: "Vex, the Grey", "Ash"\nknows:: "Ann", [[Bo]]', "notes: {keys: {knows: KNOWS}}")
    assert sorted(vault.profile()["aliases"]) == ["Ash", "Vex, the Grey"]
    assert len(vault.facts()) == 2


def test_a_secret_date_does_not_date_an_open_relation(vault):
    config = "notes: {keys: {wife: {relation: SPOUSE_OF, valid_from: wed, valid_until: left}}}"
    vault.note("wife:: [[Ann]]\nwed:: 810\n## GM\nleft:: 815", config)
    assert "810" in vault.seen()
    assert "815" not in vault.seen()
    assert "815" in str(vault.profile())
