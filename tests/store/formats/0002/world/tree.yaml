source_type: family_tree
lineage: House Reed
members:
  - {name: Edda, born: 1 TA}
  - {name: Finn, born: between 20 TA and 22 TA, parents: [Edda]}
