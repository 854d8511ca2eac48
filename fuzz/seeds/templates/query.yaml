tools:
  - name: crews
    params: [{name: least, type: int}, era]
    query: {from: Person, where: {age: {gte: $least}}, totals: {n: count}, compute: {half: n / 2}}
template: voyage
fields: []
rules: [{id: named, check: "size(name) > 0", severity: warning}]
