# Every change to this world that no other file holds: tool calls, uploads and review decisions.
# Keep it with your files; lore.db can be rebuilt from the two. `lore undo` takes a change back.
- revision: 1
  at: '2026-12-30 00:40:59Z'
  action: record
  summary: 1 fact
  facts:
  - {subject: Bo, relation: POSSESSES, object: axe}
  check: c18a8a5a
- revision: 2
  at: '2026-12-30 00:40:59Z'
  action: record
  summary: 2 facts
  propose: true
  facts:
  - {subject: Bo, relation: POSSESSES, object: cup}
  - {subject: Bo, relation: POSSESSES, object: drum}
  check: e66cd3bb
- revision: 3
  at: '2026-12-30 00:40:59Z'
  action: review
  summary: 'proposals accepted: 1'
  accept:
  - what: Bo POSSESSES cup
    claims: [79ada4c841ee6890]
    proposal: '2.1'
  check: 63e76632
