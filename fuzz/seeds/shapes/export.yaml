lore_export: {version: "1"}
entities:
  - id: ann
    lore_values: [{key: hidden, value: "[1]", json: true, listed: true, quote: So.}]
facts:
  - {subject: ann, relation: KNOWS, object: cy, lore_qualifiers: [{key: how, value: well}]}
