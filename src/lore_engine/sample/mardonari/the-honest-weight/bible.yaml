# What is true in "The Honest Weight", by chapter. The story has one date; the rest follows from its offsets.
# Try: lore call entity_context name="Jasper Quill" --upto "chapter 4"
entities:
  - {name: Linnet Crake, aliases: [Linnet], type: Person}
  - {name: Jasper Quill, aliases: [Quill], type: Person}
  - {name: Mother Teasel, type: Person}
  - {name: Corwin Slate, type: Person}
  - {name: The Cellarmen, type: Faction}
  - {name: The Brass Pound, type: Artifact}

facts:
  - {subject: Linnet Crake, relation: LIVES_IN, object: Gullhaven, told: start}
  - {subject: Jasper Quill, relation: LIVES_IN, object: Gullhaven, told: start}
  - {subject: Mother Teasel, relation: LIVES_IN, object: Gullhaven, told: start}

  # Two books have a chapter 2, so that address needs its story's name, or a title.
  - {subject: Linnet Crake, relation: POSSESSES, object: The Brass Pound, valid_from: The Carrier's Cart, valid_until: chapter 3}
  - {subject: Corwin Slate, relation: POSSESSES, object: The Brass Pound, valid_from: chapter 3}

  # The twist. It has been true since the flashback, and the reader learns it with those in the cellar.
  - subject: Jasper Quill
    relation: MEMBER_OF
    object: The Cellarmen
    valid_from: chapter 4
    secret: {known_by: [Jasper Quill], learned_in: [chapter 5]}
    told: chapter 5
  - {subject: Linnet Crake, relation: MEMBER_OF, object: The Cellarmen, valid_from: chapter 6, secret: {known_by: [The Cellarmen]}, told: chapter 6}

  # Nobody can be in one of these places sooner after the other.
  - {subject: Gullhaven, relation: ROUTE_TO, object: Mardsville, takes: 3 days}
