# The short form of a template. The outer circle knows how a thing was learnt, but not what it is.
template: secret_knowledge
description: Something that the Crimson Hand knows about somebody, and keeps for a rainy day.

fields:
  - {name: secret, type: text, required: true}
  - {name: method, type: text}
  - {name: target_identity, type: ref, to: [Person, Faction]}

relations:
  - {name: KEPT_BY, to: Faction}

npc_knowledge:
  default_tier: outer_circle
  of: KEPT_BY
  field_overrides:
    - {field: secret, min_tier: inner_circle}
    - {field: target_identity, min_tier: inner_circle}

tools: [list_dossiers, get_dossier]
