template:
  id: trade_log
  version: "1"
  description: The ledger of sales.

log:
  time: occurred_at
  discriminator: trade_log_entry
  properties:
    - {name: buyer_id, type: ref, required: true}
    - {name: occurred_at, type: time_ref, required: true}
    - {name: seller_id, type: ref}
    - {name: lot_code, type: ref}
    - {name: location_id, type: ref}
    - {name: material, type: string}
    - {name: quantity, type: int}
    - {name: unit_price, type: float}
    - {name: amount, type: float, description: What was paid in all.}
    - {name: notes, type: text}

npc_knowledge: {default_tier: mastermind_only}

tools: [log_trade, trades_by_buyer, market_price]

---
tools:
  - name: log_trade
    description: Record a sale in the ledger. It is dated now, unless occurred_at is given.
    params: [buyer_id, lot_code, amount, ...]
    write: {to: trade_log}

  - name: trades_by_buyer
    description: What one buyer has bought, in order, and what they have spent.
    params: [{name: buyer_id, required: true}, since, until]
    query:
      from: trade_log
      rows: trades
      totals: {spent: {sum: amount}}

  - name: market_price
    description: The average price at which a material has been sold, from the ledger.
    params: [{name: material, required: true}, location, since, as_of]
    min_tier: smuggler_inner
    discloses: [average_unit_price, trades]
    query:
      from: trade_log
      rows: false
      totals:
        average_unit_price: {avg: unit_price}
        trades: {count: unit_price}
      compute: {material: material}

  - name: market_prices
    description: The going price of a material, how many lots are on offer, and the latest sales.
    params: [{name: material, required: true}, as_of]
    keywords: [price, rate, cost, worth]
    query:
      where: {material: $material, window: {until: $as_of}}
      rows: false
      totals:
        _asked: {avg: unit_price_gp, where: {status: available}}
        _paid: {last: unit_price_gp, where: {status: sold}}
        lots_available: {count: true, where: {status: available}}
      lists:
        lots_recently_sold:
          where: {status: sold}
          sort: [-window, -lot_code]
          limit: 10
          select: {lot_code: lot_code, quantity: quantity, sale_price_gp: total_price_gp, buyer: SOLD_TO}
      compute:
        material: material
        current_price_per_unit_gp: "_asked != null ? _asked : _paid"

  - name: smuggler_network
    description: The lots that one smuggler sells, who buys them, where they are kept, and the networks behind them.
    params: [{name: smuggler_id, required: true}]
    query:
      where: {SOLD_BY: $smuggler_id}
      lists:
        buyers: {group_by: SOLD_TO}
        stores: {group_by: STORED_AT}
        networks: {group_by: PART_OF}

rules:
  - id: lot-must-be-tied-to-seller
    check: size(SOLD_BY) > 0
    message: Nobody sells it. Add a SOLD_BY.

  - id: buyer-must-be-recorded-on-sale
    check: status != "sold" || size(SOLD_TO) > 0
    message: It is sold, and does not say to whom. Add a SOLD_TO.
