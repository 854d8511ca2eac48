template: black_market_lot
instances:
  - lot_code: BML-0042
    material: soulglass
    quantity: 5
    unit_price_gp: 250
    total_price_gp: 1250
    status: sold
    started_at: 447 TA
    summary: The lantern on the shore is not quite as everlasting as the monks let on.
    relations:
      - {type: SOLD_BY, to: yara}
      - {type: SOLD_TO, to: lantern_order}
      - {type: STORED_AT, to: wickmoor_abbey}
  - lot_code: BML-0043
    material: soulglass
    quantity: 2
    unit_price_gp: 240
    started_at: 449 TA
    summary: Hums at night.
    relations: &usual
      - {type: SOLD_BY, to: yara}
      - {type: STORED_AT, to: gullhaven}
      - {type: PART_OF, to: saltwake_company}
  - {lot_code: BML-0044, material: soulglass, quantity: 8, unit_price_gp: 250, started_at: 449 TA,
     summary: Labelled as pickled herring., relations: *usual}
  - {lot_code: BML-0045, material: soulglass, quantity: 1, unit_price_gp: 260, started_at: 449 TA,
     summary: Believed to be unoccupied., relations: *usual}
  - {lot_code: BML-0046, material: dragonbone, quantity: 3, unit_price_gp: 900, status: seized, started_at: 448 TA,
     summary: Turned out to be elk., relations: *usual}
