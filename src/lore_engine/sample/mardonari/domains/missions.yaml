template: thieves_guild_mission
instances:
  - mission_code: CH-4471
    name: The Pale Ledger Heist
    target: the Pale Ledger
    payout_gp: 500
    status: completed
    risk: high
    secrecy: inner_circle_only
    started_at: 3rd_age.year_385.month_3
    completed_at: 3rd_age.year_385.month_4
    summary: The Hand took the book, read its own entry, and put it back with a correction.
    relations:
      - {type: GIVEN_BY, to: vex_silent}
      - {type: TARGETS, to: [merchants_guild, mardsville]}
      # A mistake, made on purpose for `lore check` to find: she is only of the outer circle.
      - {type: WITNESSED_BY, to: alessia_dusk}

  - mission_code: CH-4472
    name: The Whisper Network
    target: the Pact's informers
    payout_gp: 1200
    status: active
    risk: extreme
    started_at: 3rd_age.year_386.month_1
    summary: Planned to take eight months. Most of the informers found so far have been the Hand's own.
    relations:
      - {type: GIVEN_BY, to: alessia_dusk}
      - {type: TARGETS, to: crimson_pact}

  - mission_code: CH-4480
    name: The Abbot's Bees
    target: forty hives
    payout_gp: 35
    status: failed
    risk: low
    started_at: 3rd_age.year_391.month_6
    ended_at: 3rd_age.year_391.month_6
    summary: The risk was assessed in winter.
    relations:
      - {type: GIVEN_BY, to: vex_silent}
      - {type: TARGETS, to: wickmoor_abbey}
