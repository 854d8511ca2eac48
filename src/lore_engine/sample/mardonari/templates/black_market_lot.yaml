# Ask Garrick and then Yara the price of soulglass, with query_as_npc.
template:
  id: black_market_lot
  version: "1"
  description: Rare goods for sale where no customs officer looks.

entity:
  temporal: true
  properties:
    - {name: lot_code, type: string, required: true, unique: true}
    - {name: material, type: string, required: true}
    - {name: quantity, type: int, required: true}
    - {name: unit_price_gp, type: int, required: true}
    - {name: total_price_gp, type: int}
    - {name: status, type: enum, values: [available, sold, seized], default: available}
    - {name: secrecy, type: enum, values: [smuggler_inner, mastermind_only], default: smuggler_inner}
    - {name: summary, type: text}

relations:
  - {name: SOLD_BY, to_type: Person, cardinality: exactly_one}
  - {name: SOLD_TO, to_type: [Person, Faction]}
  - {name: STORED_AT, to_type: Location, cardinality: exactly_one}
  - {name: PART_OF, to_type: Faction, description: The network that handles it.}

npc_knowledge:
  default_tier: outer_circle
  field_overrides:
    - {field: unit_price_gp, min_tier: smuggler_inner}
    - {field: total_price_gp, min_tier: smuggler_inner}
    - {field: SOLD_TO, min_tier: mastermind_only}

tools:
  - {name: list_lots, params: [material, status]}
  - get_lot
  - market_prices
  - log_trade
  - {name: smuggler_network, min_tier: smuggler_inner}

rules:
  - buyer-must-be-recorded-on-sale
  - id: lot-adds-up
    check: total_price_gp == null || total_price_gp == quantity * unit_price_gp
    message: Its total is not its quantity times its price. Somebody is skimming.

ui: {icon: "⚖️", color: "#8f6514", list_columns: [lot_code, material, quantity, unit_price_gp, status, SOLD_BY]}
