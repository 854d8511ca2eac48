template: voyage
fields: [{name: pay, type: int, default: 1}, {name: cargo, type: list<string>}, {name: ended_at, type: time_ref}]
relations: [{name: SAILED_BY}]
tools: [add_voyage, voyages_by_pay, voyages_in_era, {name: list_voyages, params: [filter_by, sort_by, ...]}]
