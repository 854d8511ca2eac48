# Every change to this world that no other file holds: tool calls, uploads and review decisions.
# Keep it with your files; lore.db can be rebuilt from the two. `lore undo` takes a change back.
- revision: 1
  at: '2026-12-30 00:40:59Z'
  action: record
  summary: 1 fact
  facts:
  - {subject: Bo, relation: POSSESSES, object: bow}
  check: 2c05dfc0
- revision: 2
  at: '2026-12-30 00:40:59Z'
  action: record
  summary: 2 facts
  propose: true
  facts:
  - {subject: Bo, relation: POSSESSES, object: egg}
  - {subject: Bo, relation: POSSESSES, object: fan}
  check: 87c0eda5
- revision: 3
  at: '2026-12-30 00:40:59Z'
  action: review
  summary: 'proposals accepted: 1, proposals rejected: 1'
  accept:
  - what: Bo POSSESSES fan
    claims: [6f21f6563e25e548]
    proposal: '2.2'
  reject:
  - what: Bo POSSESSES egg
    claims: [56fedf2baca1ca79]
    proposal: '2.1'
  check: 03b6bcd6
- revision: 4
  at: '2026-12-30 00:40:59Z'
  action: undo
  summary: 'revision 1: record 1 fact'
  undo: 1
  check: 558dd1f2
