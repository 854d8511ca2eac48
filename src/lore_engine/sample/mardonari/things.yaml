# An item exists from `created` to `destroyed`.
entities:
  - id: sword_eventide
    type: Weapon
    name: Sword of Eventide
    aliases: [Eventide]
    created: 112 SA
    summary: Quenched at sunset in Voldramir, and still that colour. It weighs a little more for every oath its bearer breaks.
    relations:
      - {type: MADE_OF, to: orichalcum}

  - id: crimson_throne
    type: Throne
    name: Crimson Throne
    summary: The seat of Valdorn, cut from one block of red jasper. It has stood empty since 12 TA, and is dusted weekly.
    relations:
      - {type: LOCATED_IN, to: Highcrown}

  - id: vesper_crown
    type: Artifact
    name: Vesper Crown
    created: 120 SA
    destroyed: 12 TA
    summary: {valid_from: 12 TA, value: "Whispered the last words of everyone who had worn it. Wren Raventhorne dropped it down a stairwell, twice."}
    relations:
      - {type: MADE_OF, to: soulglass}
      - {type: DESTROYED_BY, to: wren, at: 12 TA}  # a relation can be written from either side

  - id: last_lantern
    type: Artifact
    name: The Last Lantern
    created: 1st_age
    summary: A dented lamp whose light is the only one the dead can see.
    relations:
      - {type: MADE_OF, to: soulglass}

  - id: pale_ledger
    type: Document
    name: The Pale Ledger
    created: 72 SA
    summary: Every debt in Valdorn, bound in white calfskin. House Vyr is on page one.
    relations:
      - {type: WRITTEN_BY, to: odo_pell, valid_from: 72 SA, valid_until: 117 SA}

  - id: honest_herring
    type: Ship  # declared in lore.yaml
    name: The Honest Herring
    created: 379 TA
    summary: A fishing boat that can outrun a warship, and is four feet shallower inside than out.
    relations:
      - {type: MADE_OF, to: dragonbone}

  - id: potters_prophecy
    type: Prophecy
    name: The Potter's Prophecy
    summary: Found on the underside of a very old jug. It says the empty chair will go to a potter's daughter with a borrowed sword.
    relations:
      - {type: RELATED_TO, to: crimson_throne}
      - {type: RELATED_TO, to: nessa}

  - id: soulglass
    type: Material
    name: Soulglass
    summary: Fen glass that keeps the last words spoken near it. Banned in Valdorn, where too many wills were contested.

  - id: orichalcum
    type: Material
    name: Orichalcum
    summary: A red-gold metal that never cools entirely. Miners find it by looking for melted snow.

  - id: dragonbone
    type: Material
    name: Dragonbone
    summary: {valid_from: 203 TA, value: "Lighter than cork and harder than iron. All of it comes from one dragon, and the supply is down to the tail."}

  - id: dream_essence
    type: Material
    name: Dream-essence
    summary: Dew gathered in the Gloaming. One drop buys a night of somebody else's dreams.

# Facts can also stand alone. One sword, many hands; Aldric's turn is in people.yaml.
facts:
  - {subject: maric, relation: POSSESSES, object: sword_eventide, valid_from: 112 SA, valid_until: 160 SA}
  - {subject: cael, relation: POSSESSES, object: sword_eventide, valid_from: 178 SA, valid_until: 240 SA}
  - {subject: corvin, relation: POSSESSES, object: sword_eventide, valid_from: 286 SA, valid_until: 318 SA}
  - {subject: brannoc, relation: POSSESSES, object: sword_eventide, valid_from: 318 SA, valid_until: 340 SA}
  - {subject: morcant_sarn, relation: POSSESSES, object: sword_eventide, valid_from: 341 SA, valid_until: 366 SA}
  - {subject: ravenna_sarn, relation: POSSESSES, object: sword_eventide, valid_from: 366 SA, valid_until: 371 SA}
  - {subject: skarrow, relation: POSSESSES, object: sword_eventide, valid_from: 371 SA, valid_until: 203 TA}
  - {subject: piers, relation: POSSESSES, object: sword_eventide, valid_from: 203 TA, valid_until: 251 TA}
  - {subject: house_vyr, relation: POSSESSES, object: sword_eventide, valid_from: 251 TA, valid_until: 371 TA}
  - subject: aldric_younger
    relation: POSSESSES
    object: sword_eventide
    valid_from: 371 TA
    valid_until: 3rd_age.year_382.month_2
  - subject: general_kael
    relation: POSSESSES
    object: sword_eventide
    valid_from: 3rd_age.year_382.month_2
    valid_until: 1st of Seedwake, 385 TA
  - subject: vex_silent
    relation: POSSESSES
    object: sword_eventide
    valid_from: 2nd of Seedwake, 385 TA
    valid_until: 417 TA
  - {subject: yara, relation: POSSESSES, object: sword_eventide, valid_from: 417 TA}
