"""The worked examples, loaded as they are written; and the sample world's version of them."""

import ast
from pathlib import Path

import pytest

import lore_engine
from lore_engine import LoreError

CONFIG = "{setting: mardonari, calendar: {now: 3rd_age.year_386.month_2}}"
CAST = """
entities:
  - {id: crimson_hand, name: Crimson Hand, type: Faction}
  - {id: crimson_pact, name: Crimson Pact, type: Faction}
  - {id: house_vyr, name: House Vyr, type: Faction}
  - {id: mardsville, name: Mardsville, type: City}
  - {id: vex_silent, name: Vex, type: Person, relations: [{type: MEMBER_OF, to: crimson_hand}]}
  - {id: alessia_dusk, name: Alessia Dusk, type: Person, relations: [{type: MEMBER_OF, to: crimson_hand}]}
  - {id: garrick, name: Garrick the Cooper, type: Person, tier: commoner}
  - {id: yara, name: Captain Yara, type: Person, tier: smuggler_inner}
  - {id: moth, name: Moth, type: Person, died: 3rd_age.year_300}
"""
LOTS = """
template: black_market_lot
instances:
  - <<: &lot {material: soulglass, quantity: 5, unit_price_gp: 250, total_price_gp: 1250}
    lot_code: A
    relations: &kept [{type: SOLD_BY, to: yara}, {type: STORED_AT, to: mardsville}]
  - {<<: *lot, lot_code: B, relations: *kept}
  - {<<: *lot, lot_code: C, relations: *kept}
  - <<: *lot
    lot_code: BML-0042
    status: sold
    relations: [{type: SOLD_BY, to: yara}, {type: STORED_AT, to: mardsville}, {type: SOLD_TO, to: garrick}]
"""


def world(desk, template, *sources):
    files = {f"data{index}.yaml": text for index, text in enumerate((CAST, *sources))}
    assert desk.write({"lore.yaml": CONFIG, "templates/one.yaml": template} | files)["errors"] == []
    return desk


def broken(desk):
    found = (
        *desk.call("find_ontology_violations")["violations"],
        *desk.call("find_anachronisms")["violations"],
    )
    return {one["rule"] for one in found}


def codes(result):
    return [row["mission_code"] for row in result["missions"]]


@pytest.fixture
def missions(desk, listing):
    return world(desk, listing("ThievesGuildMission"), listing("CH-4471", "instances:"))


@pytest.fixture
def campaign(desk, listing):
    return world(desk, listing("WarCampaign"), listing("VC-001", "instances:"), listing("VC-001", "events:"))


@pytest.fixture
def market(desk, listing):
    return world(desk, listing("BlackMarketLot"), LOTS)


def test_the_mission_template_has_six_tools_and_four_rules(lore, listing, tmp_path):
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates" / "mission.yaml").write_text(listing("ThievesGuildMission"), encoding="utf-8")
    report = lore("template", "check", "--json").json
    assert (report["reloaded"], report["tools_registered"], report["rules_attached"]) == (1, 6, 4)


def test_the_mission_tools_answer(missions):
    result = missions.call("active_missions", faction="crimson_hand", limit=10)
    (row,) = result["missions"]
    assert (result["total"], row["id"], row["payout_gp"]) == (1, "mission_CH-4472", 1200)
    assert (row["given_by"], row["targets"]) == ("Alessia Dusk", ["Crimson Pact"])
    assert missions.call("active_missions", faction="house_vyr")["total"] == 0
    assert codes(missions.call("list_missions", sort_by="-payout_gp")) == ["CH-4472", "CH-4471"]
    assert codes(missions.call("missions_by_target", target="merchant_guild_vault")) == ["CH-4471"]
    assert codes(missions.call("missions_in_era", era="3rd_age.year_385")) == ["CH-4471"]
    assert missions.call("get_mission", mission_code="CH-4471")["status"] == "completed"


def test_the_mission_rules_fire(missions):
    rules = {
        "no-anachronism-participation",
        "secrecy-honors-npc-tier",
        "payout-must-be-positive",
        "completed-missions-have-completed-at",
    }
    assert not rules & broken(missions)
    missions.call(
        "log_mission",
        mission_code="X",
        properties={"target": "t", "payout_gp": 0, "status": "completed", "started_at": "3rd_age.year_385"},
        relations=[{"type": "GIVEN_BY", "to": "moth"}, {"type": "WITNESSED_BY", "to": "garrick"}],
    )
    assert rules <= broken(missions)


def test_the_short_form_and_its_sentences(desk, listing):
    world(desk, listing("botched"))
    for code, payout, place in (
        ("A", 500, "mardsville"),
        ("B", 90, "mardsville"),
        ("C", 700, "crimson_pact"),
    ):
        relations = [{"type": "GIVEN_BY", "to": "Vex"}, {"type": "TARGETS", "to": place}]
        desk.call("add_mission", mission_code=code, target="t", payout_gp=payout, relations=relations)
    asked = {"faction": "crimson_hand", "location": "mardsville", "since": "1_year_ago", "limit": 5}
    assert codes(desk.call("list_missions", sort_by="payout_gp", **asked)) == ["B", "A"]
    desk.call("add_mission", mission_code="D", target="t", payout_gp=1, status="botched", casualty=["Moth"])
    assert broken(desk) == set()
    desk.call("add_mission", mission_code="E", target="t", payout_gp=1, status="botched")
    desk.call("add_mission", mission_code="F", target="t", payout_gp=1, status="completed")
    assert broken(desk) == {"botched-mission-has-casualty", "completed-mission-has-completed-at"}


def test_strength_is_worked_out_from_the_log(campaign):
    def strength(as_of):
        result = campaign.call("campaign_strength", campaign_code="VC-001", faction="house_vyr", as_of=as_of)
        return result["initial_strength"], result["casualties_total"], result["current_strength"]

    assert strength("3rd_age.year_386.month_6") == (5000, 800, 4200)
    assert strength("3rd_age.year_380.month_3") == (5000, 0, 5000)
    campaign.call(
        "log_battle", campaign_code="VC-001", battle_data={"faction_id": "house_vyr", "casualties": 200}
    )
    campaign.call("log_movement", campaign_code="VC-001", faction="crimson_pact", to="mardsville")
    assert strength("current") == (5000, 1000, 4000)
    assert campaign.call("campaign_battles", campaign_code="VC-001")["total"] == 2
    assert campaign.call("campaign_movements", campaign_code="VC-001")["total"] == 3
    assert campaign.call("campaign_movements", campaign_code="VC-001", faction="crimson_pact")["total"] == 1


def test_the_campaign_rules_fire(campaign):
    rules = {"campaign-status-matches-end-date", "battle-belongs-to-active-campaign"}
    assert not rules & broken(campaign)
    early = """
    template: war_campaign
    instances:
      - {campaign_code: X, name: X, status: planned, ended_at: 3rd_age, relations: [{type: INCLUDES_BATTLE, to: Y}]}
    """
    campaign.write({"early.yaml": early})
    assert rules <= broken(campaign)


def test_garrick_is_refused_and_yara_is_told_all_but_the_buyer(market):
    def ask(name, question):
        return market.call("query_as_npc", npc_name=name, question=question)

    garrick = ask("Garrick the Cooper", "What's the price of soulglass these days?")
    assert [garrick[key] for key in ("answer", "required_tier", "npc_tier")] == [
        "no_access",
        "outer_circle",
        "commoner",
    ]
    assert ask("Garrick the Cooper", "How many barrels are there in total?")["answer"] != "no_access"
    yara = ask("Captain Yara", "What's the going rate for soulglass?")
    assert (yara["material"], yara["current_price_per_unit_gp"], yara["lots_available"]) == (
        "soulglass",
        250,
        3,
    )
    (sold,) = yara["lots_recently_sold"]
    assert (sold["lot_code"], sold["sale_price_gp"], sold["buyer"]) == (
        "BML-0042",
        1250,
        "[REDACTED - mastermind_only]",
    )


def test_the_ledger_shows_only_its_average_below_the_mastermind(market):
    for price in (200, 300):
        market.call(
            "log_trade",
            lot_code="A",
            buyer_id="garrick",
            amount=price,
            material="soulglass",
            unit_price=price,
        )
    assert market.call("trades_by_buyer", buyer_id="garrick")["spent"] == 500
    yara = market.world.viewed_as("yara")
    assert yara.call("trades_by_buyer", buyer_id="garrick")["trades"] == []
    assert yara.call("market_price", material="soulglass")["average_unit_price"] == 250
    assert yara.call("smuggler_network", smuggler_id="yara")["stores"] == [
        {"stored_at": "Mardsville", "count": 4}
    ]
    with pytest.raises(LoreError, match="unknown tool"):
        market.world.viewed_as("garrick").call("smuggler_network", smuggler_id="yara")


def test_the_market_rules_fire(market):
    rules = {"lot-must-be-tied-to-seller", "buyer-must-be-recorded-on-sale"}
    assert not rules & broken(market)
    market.write({"data1.yaml": LOTS + "  - {<<: *lot, lot_code: Z, status: sold}\n"})
    assert rules <= broken(market)


@pytest.mark.parametrize("fields", ["[]", "[{name: secret}, {name: method}, {name: target_identity}]"])
def test_the_fragment_on_secret_knowledge(desk, listing, fields):
    template = f"template: rumour\nfields: {fields}\ntools: [list_rumours]\n" + listing("target_identity")
    told = (
        "{template: rumour, instances: [{name: R, secret: He dyes it, method: A comb, target_identity: Vex}]}"
    )
    world(desk, template, told)

    def seen(tier):
        rows = desk.world.viewed_as(tier=tier).call("list_rumours")["rumours"]
        return [(row["secret"], row["method"], row["target_identity"]) for row in rows]

    assert seen("commoner") == []
    assert seen("outer_circle") == [("[REDACTED - inner_circle]", "A comb", "[REDACTED - inner_circle]")]
    assert seen("inner_circle") == [("He dyes it", "A comb", "Vex")]
    assert "dyes" not in str(desk.world.viewed_as(tier="outer_circle").call("entity_context", name="R"))


GRANARY = """
template: granary_entry
log:
  time: counted_at
  properties:
    - {name: barn, type: ref, required: true}
    - {name: counted_at, type: time_ref, required: true}
    - {name: cause, type: enum, values: [harvest, rats]}
    - {name: sacks, type: int}
tools:
  - name: sacks_left
    params: [barn, as_of]
    query:
      from: granary_entry
      where: {barn: $barn, counted_at: {until: $as_of}}
      totals:
        stored: {first: sacks, where: {cause: harvest}}
        eaten: {sum: sacks, where: {cause: rats}}
      compute: {left: stored - eaten}
rules:
  - {id: whole-sacks, check: "sacks == null || sacks >= 0", message: A count is below zero., severity: error}
"""


def test_the_spelled_out_log(desk):
    ledger = """
    template: granary_entry
    events:
      - {barn: Tithe Barn, counted_at: 3rd_age.year_1, cause: harvest, sacks: 30}
      - {barn: Tithe Barn, counted_at: 3rd_age.year_2, cause: rats, sacks: 4}
      - {barn: Tithe Barn, counted_at: 3rd_age.year_3, cause: rats, sacks: 5}
    """
    world(desk, GRANARY, ledger)
    assert desk.call("sacks_left", barn="Tithe Barn", as_of="3rd_age.year_2")["left"] == 26
    assert desk.call("sacks_left", barn="Tithe Barn")["left"] == 21
    assert "whole-sacks" not in broken(desk)
    desk.write({"data1.yaml": ledger.replace("sacks: 5", "sacks: -5")})
    assert "whole-sacks" in broken(desk)


def test_the_sample_world_holds_what_the_listings_leave_out(mardonari):
    result = mardonari.call("campaign_strength", campaign_code="VC-001", faction="house_vyr", as_of="386 TA")
    assert (result["current_strength"], result["casualties_total"]) == (2400, 2600)
    assert {"Battle of Black Spire", "Siege of Frosthollow"} < {
        one["name"] for one in result["recent_battles"]
    }
    assert "secrecy-honors-npc-tier" in broken(mardonari)
    alessia = mardonari.world.viewed_as("alessia_dusk", at="400 TA")
    assert codes(alessia.call("list_missions")) == ["CH-4472", "CH-4480"]
    assert {row["secret"] for row in alessia.call("list_dossiers")["dossiers"]} == {
        "[REDACTED - inner_circle]"
    }


@pytest.mark.long
def test_no_python_knows_the_example_domains():
    words = {"mission", "missions", "lot", "lots", "payout", "trade"}
    for path in Path(lore_engine.__file__).parent.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        names = [getattr(node, key, None) for node in nodes for key in ("id", "name", "attr", "value")]
        used = {word for name in names if isinstance(name, str) for word in name.lower().split("_")}
        # An EPUB calls its list of tables `lot`.
        assert path.name in ("demo.py", "epub.py") or not words & used, path
