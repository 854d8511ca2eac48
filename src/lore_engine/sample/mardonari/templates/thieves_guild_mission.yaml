# A domain is one file like this. Its instances are in domains/missions.yaml.
template:
  id: thieves_guild_mission
  version: "1"
  description: A job that a thieves' guild takes on, with who ordered it and what it pays.

entity:
  temporal: true
  properties:
    - {name: mission_code, type: string, required: true, unique: true}
    - {name: target, type: string, required: true, description: What is to be taken or done.}
    - {name: payout_gp, type: int, required: true}
    - {name: status, type: enum, values: [planned, active, completed, failed], default: planned}
    - {name: risk, type: enum, values: [low, medium, high, extreme], default: medium}
    - {name: secrecy, type: enum, values: [guild_internal, inner_circle_only], default: guild_internal}
    - {name: started_at, type: time_ref}
    - {name: completed_at, type: time_ref}
    - {name: summary, type: text}

relations:
  - {name: GIVEN_BY, to_type: Person, cardinality: exactly_one}
  - {name: TARGETS, to_type: [Person, Faction, Location, Item]}
  - {name: WITNESSED_BY, to_type: Person}

npc_knowledge:
  default_tier: outer_circle
  of: crimson_hand  # rank within the Hand counts
  field_overrides:
    - {field: payout_gp, min_tier: inner_circle}

# Each of these is understood from its name.
tools:
  - {name: list_missions, params: [faction, location, since, filter_by, sort_by]}
  - get_mission
  - missions_by_target
  - missions_in_era
  - {name: active_missions, params: [faction]}
  - {name: log_mission, params: [mission_code, properties]}

rules:
  - no-anachronism-participation
  - secrecy-honors-npc-tier
  - payout-must-be-positive
  - A mission in status=completed must have a completed_at date.

llm_hints:
  - For the best-paid jobs, give sort_by="-payout_gp".

ui:  # its list on the web pages
  icon: "🗡️"
  color: "#8b0000"
  list_columns: [mission_code, target, GIVEN_BY, status, payout_gp, completed_at]
