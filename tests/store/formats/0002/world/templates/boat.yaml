template: boat
fields: [{name: oars, type: int}, {name: colour, type: string}]
tools: [list_boats, add_boat, log_boat, log_trade, trades_by_buyer]
