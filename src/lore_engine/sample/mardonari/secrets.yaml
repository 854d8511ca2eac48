# Who may know what. Try: lore call entity_context name=yara --as garrick --at "439 TA"
entities:
  # A secret identity, which Garrick learns in 440.
  - id: yara
    aliases:
      - {value: The Grey Heron, secret: {known_by: [yara, {who: garrick, since: 440 TA}]}}

  # A secret entity. It hides every fact that touches it.
  - id: chalk_room
    type: Building
    name: The Chalk Room
    secret: {of: crimson_hand, tier: inner_circle}
    summary: A cellar with slate walls, where every job is drawn out and then washed away.
    relations:
      - {type: LOCATED_IN, to: Mardsville}

facts:
  # Written under a secret name, so it is as secret as that name.
  - {subject: The Grey Heron, relation: SPIES_ON, object: Merchants Guild, valid_from: 390 TA}

  # What happened, and the rumour that Garrick takes for the truth.
  - {subject: yara, relation: KILLED, object: vex_silent, at: 421 TA, secret: {known_by: [yara]}}
  - {subject: alessia_dusk, relation: KILLED, object: vex_silent, at: 421 TA, believed_by: [garrick]}
