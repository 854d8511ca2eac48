source_type: family_tree
lineage: House Reed
members:
  ann: {name: Ann, born: 220, spouses: [{name: Bram, valid_from: 240}]}
  cy: {name: Cy, parents: [Ann, unknown], children: Dov}
