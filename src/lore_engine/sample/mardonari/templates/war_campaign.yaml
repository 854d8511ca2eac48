# Strength is never written down. It is worked out from domains/campaign_events.yaml.
template:
  id: war_campaign
  version: "1"
  description: A war fought over years, with its sides, commanders and battles.

entity:
  temporal: true
  properties:
    - {name: campaign_code, type: string, required: true, unique: true}
    - {name: status, type: enum, values: [planned, active, truce, concluded], default: active}
    - {name: summary, type: text}

relations:
  - {name: PARTICIPATES, to_type: Faction, cardinality: at_least_one}
  - {name: COMMANDED_BY, to_type: Person}
  - {name: OCCURS_IN, to_type: Location}
  - {name: INCLUDES_BATTLE, to_type: Battle}

# The last five come from the shipped library, and so do the rules.
tools: [list_campaigns, get_campaign, campaign_strength, campaign_battles, campaign_movements, log_battle, log_movement]

rules: [no-anachronism-participation, campaign-status-matches-end-date, battle-belongs-to-active-campaign]

ui: {icon: "🚩", color: "#2f6477"}
