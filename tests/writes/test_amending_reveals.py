def test_an_amended_fact_stays_revealed_from_the_same_day(build):
    desk = build(
        """
        entities: [{name: Ann, type: Person}]
        facts: [{subject: Bo, relation: RULED, object: Keep, valid_from: 10 TA, secret: true}]
        """,
        "calendar: {now: 50 TA}",
    )
    fact_id = desk.call("find_facts")["facts"][0]["id"]
    desk.call("reveal", id=fact_id, to="public", at="30 TA")
    desk.call("amend_fact", id=fact_id, valid_until="20 TA")

    seen = [desk.world.viewed_as("Ann", at=at).call("find_facts")["facts"] for at in ("29 TA", "31 TA")]
    assert [[fact["valid_until"] for fact in facts] for facts in seen] == [[], ["3rd_age.year_20"]]
