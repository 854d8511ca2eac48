template: war_campaign
instances:
  - campaign_code: VC-001
    name: The Border Wars
    started_at: 3rd_age.year_380.month_1
    summary: Both sides want the Northern Reaches. Neither has asked the Rime Clans, or spent a winter there by choice.
    relations:
      - {type: PARTICIPATES, to: [house_vyr, crimson_pact]}
      - {type: COMMANDED_BY, to: [aldric_younger, general_kael]}
      - {type: OCCURS_IN, to: northern_reaches}
      - {type: INCLUDES_BATTLE, to: [battle_black_spire, siege_frosthollow]}
