# Rules and filters that suit many templates. Name one, and it applies.

filters:
  faction: [GIVEN_BY.MEMBER_OF, PARTICIPATES, faction_id, "*"]
  location: [location_id, "*"]

rules:
  - id: no-anachronism-participation
    kind: anachronism
    check: related.all(other, other.existed != false || other.types.exists(kind, kind in ["Event", "DomainEntity"]))
    message: It involves someone or something that did not exist at the time. Correct the dates, or the relation.

  - id: secrecy-honors-npc-tier
    check: secrecy == null || related.all(other, other.relation != "WITNESSED_BY" || secrecy in other.tiers)
    message: A witness is below the tier of its secrecy. Raise their tier, or drop them as a witness.
