# Five mistakes, made on purpose for `lore check` to find. Fix one, and check again.
entities:
  # An orphan: nothing links to it.
  - name: The Seventh Key
    type: Artifact
    summary: Cut for a door that nobody has written yet.

facts:
  # A contradiction: the two were at war from 339 to 344 SA.
  - {subject: Rime Clans, relation: ALLIED_WITH, object: House Vyr, valid_from: 343 SA, valid_until: 350 SA}

  # An anachronism: he had been dead for centuries.
  - {subject: Morcant Sarn, relation: FOUGHT_IN, object: Battle of Black Spire, at: 380 TA}

  # Two that break the ontology: a ship is no spouse, and a town is no language.
  - {subject: The Honest Herring, relation: BETROTHED_TO, object: Captain Yara}
  - {subject: Garrick the Cooper, relation: SPEAKS, object: Mardsville}
