# The planes, the ways between them, and two who know those ways.
entities:
  - id: mardonari
    type: Setting
    name: Mardonari
    genres: [high_fantasy, low_magic, craft_focused]
    summary: A world where magic is rare, good work is holy, and small worlds lie behind ordinary doors.

  - id: mardonari.material
    type: Plane
    name: The Material Plane of Mardonari
    kind: material
    accessible: true
    summary: The world of mud, bread and taxes.
    relations:
      - {type: PART_OF, to: mardonari}

  - id: mardonari.voldramir
    type: Plane
    name: Voldramir
    kind: demiplane
    accessible: true
    summary: Fifty miles from edge to edge, all whispering reeds and forges that nobody remembers lighting.
    relations:
      - {type: LAYER_OF, to: mardonari.material}
      - {type: ACCESSIBLE_VIA, to: plane_shift}
      - {type: ACCESSIBLE_VIA, to: voldramir_stone_door}

  - id: mardonari.astral
    type: Plane
    name: The Astral Plane of Mardonari
    kind: transit
    accessible: false
    summary: The silver nothing in which the other planes are packed, like pots in straw.
    relations:
      - {type: ADJACENT_TO, to: mardonari.material}

  - id: mardonari.nine_hells
    type: Plane
    name: The Nine Hells of Mardonari
    kind: outer
    summary: Nine floors of fire, and a waiting room on each.

  - id: mardonari.gloaming
    type: Plane
    name: The Gloaming
    kind: reflection
    accessible: true
    summary: The world again, left for right, at an endless sunset. Whatever has fallen here is still standing there.
    relations:
      - {type: REFLECTS, to: mardonari.material}
      - {type: ACCESSIBLE_VIA, to: mirrormere}
      - {type: PRODUCES, to: dream_essence}

  # Two hops from home: through Mirrormere to the Gloaming, then down the Stair.
  - id: mardonari.stillwater
    type: Plane
    name: The Stillwater
    kind: afterlife
    accessible: true
    summary: A reflection of a reflection, where the drowned stand ankle-deep and try to recall their names.
    relations:
      - {type: REFLECTS, to: mardonari.gloaming}
      - {type: ACCESSIBLE_VIA, to: ferrymans_stair}

  - id: plane_shift
    type: Spell
    name: Plane Shift
    level: 7
    school: conjuration
    summary: Carries the caster to another plane, and usually the caster's shoes.

  - id: voldramir_stone_door
    type: Location
    name: The Stone Door in the Wheel & Kiln
    kind: portal
    summary: A grey slab behind the drying racks, always warm. It opens to anyone with clay under their nails.
    relations:
      - {type: LOCATED_IN, to: wheel_and_kiln}

  - id: ferrymans_stair
    type: Location
    name: The Ferryman's Stair
    kind: portal
    summary: Three hundred steps going down, and rather more coming up.
    relations:
      - {type: LOCATED_IN, to: mardonari.gloaming}

  - id: roland_raventhorne
    type: Person
    name: Roland Raventhorne
    born: 3rd_age.year_410
    tier: public
    culture: Mardonari
    summary: A potter who turned down a lordship. He once stepped out to fetch clay, and came back two years later with a new glaze.
    relations:
      # EXISTS_IN is where someone belongs; LOCATED_IN is where they were, and when.
      - {type: EXISTS_IN, to: mardonari.material}
      - {type: LOCATED_IN, to: mardonari.material, valid_from: 3rd_age.year_425, valid_until: 3rd_age.year_445}
      - {type: LOCATED_IN, to: mardonari.voldramir, valid_from: 3rd_age.year_428, valid_until: 3rd_age.year_430}
      - {type: OWNS, to: wheel_and_kiln, valid_from: 433 TA}

  - id: asmodeus
    type: Deity
    name: Asmodeus
    tier: mythic
    alignment: lawful_evil
    summary: Lord of the Nine Hells. He has never broken a contract, and has never needed to.
    relations:
      - {type: EXISTS_IN, to: mardonari.nine_hells}
      - {type: EXISTS_IN, to: mardonari.astral}
