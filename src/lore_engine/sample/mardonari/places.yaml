# Places nest with LOCATED_IN, up to the plane that holds them.
entities:
  - id: valdorn
    type: Kingdom
    name: Valdorn
    founded: 1 SA
    summary: A kingdom of barley, bridges and long memories, which has managed without a monarch for centuries.
    relations:
      - {type: LOCATED_IN, to: mardonari.material}
      - {type: BORDERS, to: northern_reaches}
      - {type: BORDERS, to: glass_fens}

  - id: highcrown
    type: City
    name: Highcrown
    founded: 1 SA
    summary: The old royal city. Goats graze its terraces, and the table in the feast hall is still laid.
    relations:
      - {type: LOCATED_IN, to: valdorn}
      - {type: CAPITAL_OF, to: valdorn, valid_from: 1 SA, valid_until: 12 TA}

  - id: mardsville
    type: City
    name: Mardsville
    aliases:
      - {value: Mard's Ferry, valid_until: 99 SA}
    founded: c. 20 SA
    summary: A river port where everything is for sale, often by someone who doesn't own it.
    relations:
      - {type: LOCATED_IN, to: valdorn}
      - {type: CAPITAL_OF, to: valdorn, valid_from: 13 TA}

  - id: drowned_bell
    type: Building
    name: The Drowned Bell
    founded: 288 TA
    summary: A tavern in the top of a sunken belfry. At low tide it has a second bar.
    relations:
      - {type: LOCATED_IN, to: mardsville}

  - id: gullhaven
    type: Settlement
    name: Gullhaven
    summary: Forty cottages, ninety cellars, and a customs officer who goes to bed early.
    relations:
      - {type: LOCATED_IN, to: valdorn}

  - id: thornwall_keep
    type: Building
    name: Thornwall Keep
    aliases: [Thornwall]
    founded: 205 SA
    summary: The border fortress of the Raventhornes. Its outer wall is a living blackthorn hedge, sixty feet high and white every spring.
    relations:
      - {type: LOCATED_IN, to: valdorn}
      - {type: CONNECTED_TO, to: black_spire_pass}

  - id: northern_reaches
    type: Region
    name: Northern Reaches
    summary: Snow, pine and ore, fought over chiefly by people who would hate to live there.
    relations:
      - {type: LOCATED_IN, to: mardonari.material}

  - id: black_spire_pass
    type: Landmark
    name: Black Spire Pass
    summary: The only road north, under a needle of rock that dragonfire turned to glass.
    relations:
      - {type: LOCATED_IN, to: northern_reaches}
      - {type: CONNECTED_TO, to: frosthollow}

  - id: frosthollow
    type: Settlement
    name: Frosthollow
    founded: 45 SA
    summary: A mining town cut into a glacier. Every year the main street moves a yard downhill.
    relations:
      - {type: LOCATED_IN, to: northern_reaches}
      - {type: PRODUCES, to: orichalcum}

  - id: glass_fens
    type: Region
    name: Glass Fens
    summary: Marshes where the reeds chime in the wind, and travellers wear thick boots.
    relations:
      - {type: LOCATED_IN, to: mardonari.material}
      - {type: PRODUCES, to: soulglass}

  - id: mirrormere
    type: Landmark
    name: Mirrormere
    summary: A lake that reflects a sunset at every hour. Wade in at dusk, and you wade out somewhere else.
    relations:
      - {type: LOCATED_IN, to: glass_fens}

  - id: wickmoor_abbey
    type: Building
    name: Wickmoor Abbey
    founded: 33 SA
    summary: Stands on stilts beside Mirrormere, and spends more on lamp oil than on bread.
    relations:
      - {type: LOCATED_IN, to: glass_fens}

  - id: mardonar
    type: City
    name: Mardonar
    founded: 1st_age
    summary: The free city of potters, warm underfoot from a thousand kilns. Its laws are fired in clay, and repealed with a hammer.
    relations:
      - {type: LOCATED_IN, to: mardonari.material}

  - id: wheel_and_kiln
    type: Building
    name: The Wheel & Kiln
    aliases: [Wheel & Kiln]
    founded: 61 SA
    summary: A pottery built around a door that was there first. Customers are asked not to lean on it.
    relations:
      - {type: LOCATED_IN, to: mardonar}
