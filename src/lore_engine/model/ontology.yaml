# The types and relations that every world starts with. `ontology:` in lore.yaml has the same shape.

types:
  Person: {}
  NPC: {is_a: Person}
  PlayerCharacter: {is_a: Person}
  Deity: {is_a: Person}
  Creature: {}
  Species: {}
  Faction: {}
  House: {is_a: Faction}
  Guild: {is_a: Faction}
  Nation: {is_a: Faction}
  Religion: {is_a: Faction}
  Army: {is_a: Faction}
  Party: {is_a: Faction}
  Organization: {is_a: Faction}
  Lineage: {}
  Location: {}
  Continent: {is_a: Location}
  Region: {is_a: Location}
  Kingdom: {is_a: Region}
  Settlement: {is_a: Location}
  City: {is_a: Settlement}
  Building: {is_a: Location}
  Landmark: {is_a: Location}
  Plane: {}
  Setting: {}
  Event: {}
  Battle: {is_a: Event}
  War: {is_a: Event}
  Treaty: {is_a: Event}
  Festival: {is_a: Event}
  Quest: {is_a: Event}
  Session: {is_a: Event}
  Item: {}
  Artifact: {is_a: Item}
  Weapon: {is_a: Item}
  Document: {is_a: Item}
  Vehicle: {is_a: Item}
  Material: {}
  Title: {}
  Throne: {is_a: Title}
  Spell: {}
  MagicSystem: {}
  Culture: {}
  Language: {}
  Concept: {}
  Prophecy: {is_a: Concept}
  DomainEntity: {}
  LogEntry: {is_a: DomainEntity}

# from, to         the types that may stand there; any, where absent
# inverse          the name read from the object's side
# exclusive        `object`: an object has one subject at a time; `subject`: the reverse; or `both`
# shared           an overlap is unusual rather than impossible (co-rulers)
# needs_existence  it holds only while its parties exist; `subject` or `object` names just one
# excludes         relations that cannot hold between the same two at once
# deed             the subject must exist when it begins; if it is undated, when its object does
# inside           it puts the subject inside the object
relations:
  # Kin
  PARENT_OF: {from: &being [Person, Creature], to: *being, inverse: CHILD_OF, acyclic: true, excludes: [SIBLING_OF]}
  ADOPTIVE_PARENT_OF: {from: *being, to: *being, inverse: ADOPTED_BY, acyclic: true}
  ANCESTOR_OF: {from: *being, to: *being, inverse: DESCENDANT_OF, acyclic: true}
  SIBLING_OF: {from: *being, to: *being, symmetric: true}
  RELATED_TO: {symmetric: true}
  SPOUSE_OF: {from: *being, to: *being, symmetric: true, needs_existence: true}
  BETROTHED_TO: {from: *being, to: *being, symmetric: true, needs_existence: true}
  GUARDIAN_OF: {from: &actor [Person, Creature, Faction, Lineage, Kingdom, Settlement, Culture, Species], inverse: WARD_OF, needs_existence: true}
  HEIR_OF: {from: *being, inverse: HAS_HEIR, needs_existence: subject}
  BRANCH_OF: {from: &group [Faction, Lineage], to: *group, inverse: HAS_BRANCH, acyclic: true}

  # Between people
  FRIEND_OF: {from: *actor, to: *actor, symmetric: true, needs_existence: true}
  ENEMY_OF: {from: *actor, to: *actor, symmetric: true, needs_existence: true}
  RIVAL_OF: {from: *actor, to: *actor, symmetric: true, needs_existence: true}
  LOVER_OF: {from: *being, to: *being, symmetric: true, needs_existence: true}
  LOVES: {from: *being, inverse: LOVED_BY, needs_existence: subject}
  KNOWS: {from: *being, inverse: KNOWN_TO, needs_existence: subject}
  MENTOR_OF: {from: *being, to: *being, inverse: STUDENT_OF, needs_existence: true}
  SERVES: {from: *actor, inverse: SERVED_BY, needs_existence: true}
  EMPLOYS: {from: [Person, Creature, Faction, Lineage, Kingdom, Settlement, Culture, Species, Building, Vehicle], to: *actor, inverse: EMPLOYED_BY, needs_existence: true}
  OWES: {from: *actor, to: *actor, inverse: OWED_BY, needs_existence: subject}
  SPIES_ON: {from: *actor, inverse: SPIED_ON_BY, needs_existence: true}
  IMPRISONED: {from: *actor, to: *being, inverse: IMPRISONED_BY, needs_existence: true}
  BETRAYED: {from: *actor, to: *actor, inverse: BETRAYED_BY, needs_existence: subject}
  RESCUED: {from: *actor, inverse: RESCUED_BY, needs_existence: true}
  KILLED: {to: *being, inverse: KILLED_BY, needs_existence: true}
  CURSED: {inverse: CURSED_BY, needs_existence: subject}

  # Power
  MEMBER_OF: {from: *actor, to: [Faction, Lineage, Culture], inverse: HAS_MEMBER, needs_existence: true}
  LEADS: {from: *actor, to: [Faction, Lineage, Location, Culture, Species, Event], inverse: LED_BY, needs_existence: true}
  FOUNDED: {from: *actor, inverse: FOUNDED_BY, deed: true}
  RULED: {from: *actor, to: [Location, Plane, Title, Faction, Lineage, Culture, Species], inverse: RULED_BY, exclusive: object, shared: true, needs_existence: true}
  HOLDS_TITLE: {from: *actor, to: Title, inverse: TITLE_HELD_BY, exclusive: object, shared: true, needs_existence: true}
  CLAIMS: {from: *actor, inverse: CLAIMED_BY, needs_existence: true}
  SUCCEEDED: {inverse: SUCCEEDED_BY}
  CONTROLS: {from: *actor, inverse: CONTROLLED_BY, needs_existence: true}
  VASSAL_OF: {from: *actor, to: *actor, inverse: LIEGE_OF, needs_existence: true}
  ALLIED_WITH: {from: &power [Person, Creature, Faction, Lineage, Location, Culture, Species], to: *power, symmetric: true, needs_existence: true, excludes: [AT_WAR_WITH]}
  AT_WAR_WITH: {from: *power, to: *power, symmetric: true, needs_existence: true}
  TRADES_WITH: {from: *power, to: *power, symmetric: true, needs_existence: true}
  CONQUERED: {from: *actor, inverse: CONQUERED_BY, needs_existence: subject}
  COMMANDED: {from: *being, inverse: COMMANDED_BY, needs_existence: true}
  EXILED_FROM: {from: *actor, inverse: EXILED, needs_existence: subject}

  # Places
  LOCATED_IN: {to: [Location, Plane, Setting, Nation, Item], inverse: CONTAINS, needs_existence: subject, inside: true, acyclic: true}
  PART_OF: {inverse: HAS_PART, acyclic: true, inside: true}
  BORDERS: {from: [Location, Nation], to: [Location, Nation], symmetric: true}
  CONNECTED_TO: {symmetric: true}
  ROUTE_TO: {from: &stop [Location, Plane, Nation], to: *stop, symmetric: true, description: "A way between two places. `takes` says how long it is, as in `5 days`."}
  CAPITAL_OF: {from: Location, to: [Location, Faction], inverse: HAS_CAPITAL, exclusive: object, shared: true, needs_existence: true, inside: true}
  HEADQUARTERED_IN: {from: *group, to: &place [Location, Plane, Setting, Nation, Vehicle], inverse: HEADQUARTERS_OF, needs_existence: true, inside: true}
  OPERATES_IN: {from: *group, to: *place, inverse: HAS_PRESENCE_OF, needs_existence: true, inside: true}
  LIVES_IN: {from: [Person, Creature, Species, Culture, Faction, Lineage], to: *place, inverse: HOME_OF, needs_existence: true, inside: true}
  BORN_IN: {from: *being, to: *place, inverse: BIRTHPLACE_OF, exclusive: subject, shared: true}
  DIED_IN: {from: *being, to: [Location, Plane, Nation, Vehicle, Event], inverse: DEATHPLACE_OF}
  BURIED_IN: {from: *being, to: *place, inverse: TOMB_OF}
  VISITED: {from: *actor, to: *place, inverse: VISITED_BY, needs_existence: subject}
  DISCOVERED: {from: *actor, inverse: DISCOVERED_BY}

  # Planes
  EXISTS_IN: {to: [Plane, Setting], inverse: HOSTS}
  LAYER_OF: {from: Plane, to: Plane, inverse: HAS_LAYER, acyclic: true, inside: true}
  ADJACENT_TO: {from: [Plane, Location], to: [Plane, Location], symmetric: true}
  REFLECTS: {from: Plane, to: Plane, inverse: REFLECTED_BY}
  ACCESSIBLE_VIA: {from: [Plane, Location], inverse: GIVES_ACCESS_TO, needs_existence: true}

  # Events
  PARTICIPATED_IN: {from: &combatant [Person, Creature, Faction, Lineage, Location, Culture, Species, Vehicle], to: &happening [Event, DomainEntity], inverse: HAD_PARTICIPANT, needs_existence: true}
  FOUGHT_IN: {from: *combatant, to: *happening, inverse: FOUGHT_BY, needs_existence: true}
  WITNESSED: {from: *being, to: *happening, inverse: WITNESSED_BY, needs_existence: true}
  WON: {from: *actor, to: *happening, inverse: WON_BY, deed: true}
  LOST: {from: *actor, inverse: LOST_BY}
  SIGNED: {from: *actor, to: [Treaty, Document], inverse: SIGNED_BY, deed: true}
  OCCURS_IN: {from: *happening, to: *place, inverse: SITE_OF, inside: true}
  CAUSED: {inverse: CAUSED_BY, acyclic: true}
  PRECEDED: {inverse: PRECEDED_BY, acyclic: true}
  FORETOLD: {inverse: FORETOLD_BY}

  # Things
  POSSESSES: {from: *actor, to: [Item, Material, Creature], inverse: POSSESSED_BY, exclusive: object, needs_existence: true}
  OWNS: {from: *actor, inverse: OWNED_BY, needs_existence: true}
  CREATED: {inverse: CREATED_BY, deed: true}
  DESTROYED: {inverse: DESTROYED_BY, needs_existence: subject}
  STOLE: {from: *actor, inverse: STOLEN_BY, needs_existence: subject}
  WROTE: {from: *actor, inverse: WRITTEN_BY, deed: true}
  MADE_OF: {to: Material, inverse: MATERIAL_OF}
  PRODUCES: {inverse: PRODUCED_BY}
  NAMED_AFTER: {inverse: NAMESAKE_OF}

  # Faith, magic and culture
  WORSHIPS: {inverse: WORSHIPPED_BY, needs_existence: subject}
  PATRON_OF: {from: *actor, inverse: HAS_PATRON, needs_existence: true}
  CASTS: {from: *actor, to: Spell, inverse: CAST_BY, needs_existence: subject}
  PRACTICES: {to: [MagicSystem, Religion, Concept], inverse: PRACTICED_BY, needs_existence: subject}
  SPEAKS: {to: Language, inverse: SPOKEN_BY, needs_existence: subject}
  OF_SPECIES: {from: *being, to: Species, inverse: SPECIES_OF}
  OF_CULTURE: {to: Culture, inverse: CULTURE_OF}
