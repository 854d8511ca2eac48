# Every change to this world that no other file holds: tool calls, uploads and review decisions.
# Keep it with your files; lore.db can be rebuilt from the two. `lore undo` takes a change back.
- revision: 1
  at: '2026-12-30 00:53:58Z'
  action: amend
  summary: 'Ida MEMBER_OF Herons from year_10, to valid_until: 20'
  facts:
  - {subject: Ida, relation: MEMBER_OF, object: Herons, valid_from: year_10, note: Sworn at teh ford, valid_until: '20'}
  retract:
  - what: Ida MEMBER_OF Herons from year_10
    claims: [59252dfad078fa1c]
  check: fc1a94b9
- revision: 2
  at: '2026-12-30 00:53:58Z'
  action: amend
  summary: 'Ida has the title "Reeve", to value: Warden'
  entities:
  - id: ida
    title: {value: Warden}
  retract:
  - what: Ida has the title "Reeve"
    claims: [3644ff0213b980e6]
  check: 4ebc32fe
- revision: 3
  at: '2026-12-30 00:53:59Z'
  action: record
  summary: 1 fact
  source: Weir.md:1
  facts:
  - {subject: Ida, relation: KILLED, object: Osk, confidence: 0.5, quote: Ida killed Osk}
  check: e607b44a
- revision: 4
  at: '2026-12-30 00:53:59Z'
  action: record
  summary: 1 fact
  source: Theft
  facts:
  - {subject: Osk, relation: STOLE, object: Bell}
  check: 33729ce7
- revision: 5
  at: '2026-12-30 00:53:59Z'
  action: record
  summary: 1 fact
  source: Theft.md:4
  facts:
  - {subject: Osk, relation: POSSESSES, object: Bell, confidence: 0.5, quote: Osk stole the Bell, secret: true}
  check: cb252f6c
