template: voyage
instances:
  - {name: North Run, code: V1, cargo: [salt, wool], pay: 40, share: 0.5, state: done, completed_at: 400 TA, secrecy: officer}
  - {code: V2, pay: {value: 5, valid_from: 401 TA}, armed: yes, relations: [{type: SAILED_BY, to: Ann}]}
---
template: voyage_event
events:
  - {id: e1, voyage: North Run, occurred_at: 399 TA, kind: sailed, crew: 30}
  - {voyage: North Run, occurred_at: 400 TA, kind: storm, crew: 4, secret: true}
