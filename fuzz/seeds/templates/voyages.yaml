template: {id: voyage, version: "1.0", description: A ship's journey.}
entity:
  type_value: Voyage
  temporal: true
  properties:
    - {name: code, type: string, required: true, unique: true}
    - {name: cargo, type: list}
    - {name: pay, type: int}
    - {name: share, type: float, default: 0.1}
    - {name: armed, type: bool}
    - {name: state, type: enum, values: [planned, done], default: planned}
    - {name: secrecy, type: string}
    - {name: completed_at, type: time_ref}
relations:
  - {name: SAILED_BY, to: Person, cardinality: at_most_one}
npc_knowledge: {default_tier: sailor, of: SAILED_BY.MEMBER_OF, field_overrides: [{field: pay, min_tier: officer}]}
filters: {guild: [SAILED_BY.MEMBER_OF]}
tiers: [[public, stowaway]]
tools:
  - list_voyages
  - get_voyage
  - voyages_by_state
  - {name: plan_voyage, params: [code, ...], write: {set: {state: planned, code: $code}}}
  - name: takings
    description: Pay by state.
    params: [sailor, since]
    query:
      where: {SAILED_BY.MEMBER_OF: $sailor, pay: {gt: 0}, state: {in: [done]}}
      group_by: state
      totals: {paid: {sum: pay}}
      sort: [-paid]
rules:
  - {id: paid, check: "state != 'done' || pay > 0", message: A finished voyage is paid.}
  - A voyage in state=done must have a completed_at.
---
template: {id: voyage_event, version: "1.0", description: What befell a ship.}
log:
  time: occurred_at
  properties:
    - {name: voyage, type: ref, required: true}
    - {name: occurred_at, type: time_ref, required: true}
    - {name: kind, type: enum, values: [sailed, storm]}
    - {name: crew, type: int}
tools:
  - log_voyage_event
  - name: crew_left
    description: Crew aboard at a time.
    params: [voyage, as_of]
    query:
      where: {voyage: $voyage, occurred_at: {until: $as_of}}
      totals:
        sailed: {first: crew, where: {kind: sailed}}
        lost: {sum: crew, where: {kind: storm}}
      lists: {storms: {where: {kind: storm}, select: [crew], limit: 3}}
      compute: {aboard: sailed - lost}
