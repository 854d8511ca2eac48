# Every change to this world that no other file holds: tool calls, uploads and review decisions.
# Keep it with your files; lore.db can be rebuilt from the two. `lore undo` takes a change back.
- revision: 1
  at: '2026-12-25 20:26:24Z'
  action: record
  summary: 1 entity and 1 fact
  source: Play
  entities:
  - {name: Cade, type: NPC}
  facts:
  - {subject: Cade, relation: SERVES, object: Ann}
  check: c0f9db71
- revision: 2
  at: '2026-12-25 20:26:25Z'
  action: record
  summary: 1 fact
  setting_id: earth
  facts:
  - {subject: Ada, relation: KNOWS, object: Charles, valid_from: 5 June 1833}
  check: e4904d16
- revision: 3
  at: '2026-12-25 20:26:25Z'
  action: amend
  summary: 'Ann RULED Old Keep from 3rd_age.year_30, to valid_until: 40 TA'
  facts:
  - {subject: Ann, relation: RULED, object: Old Keep, valid_from: 3rd_age.year_30, valid_until: 40 TA}
  retract:
  - what: Ann RULED Old Keep from 3rd_age.year_30
    claims: [4d277271e6cbb092]
  check: fc7d6bc3
- revision: 4
  at: '2026-12-25 20:26:25Z'
  action: retract
  summary: Ann VISITED The Moon
  retract:
  - what: Ann VISITED The Moon
    claims: [75606f4f0db8d627]
  check: 9ec0baaa
- revision: 5
  at: '2026-12-25 20:26:25Z'
  action: reveal
  summary: Ann KILLED The Warden in 3rd_age.year_29, to bram from 3rd_age.year_35
  reveal:
    what: Ann KILLED The Warden in 3rd_age.year_29
    claims: [37b38f98fb2a9a01]
    who: bram
    since: 3rd_age.year_35
  check: 3fe2eb37
- revision: 6
  at: '2026-12-25 20:26:25Z'
  action: merge
  summary: Annie (annie) into Ann (ann)
  entities:
  - id: ann
    aliases: [Ann]
  - id: annie
    aliases: [Annie]
  merge: {keep: ann, drop: annie}
  check: f29fe01c
- revision: 7
  at: '2026-12-25 20:26:25Z'
  action: set_now
  summary: now is 3rd_age.year_60
  setting_id: vale
  now: {time: 3rd_age.year_60, over: 50 TA}
  check: f179279a
- revision: 8
  at: '2026-12-25 20:26:25Z'
  action: register_image
  summary: ann.svg
  images:
  - {file: ann.svg, entity: ann, caption: 'Ann, from very far away', blob: 38faf4153750fdb3d8b4ac3c34650dce4c2128f5c7b1dce0c1f5efb5c2522809.svg}
  check: f220ccfc
- revision: 9
  at: '2026-12-25 20:26:25Z'
  action: add_boat
  summary: boat_gull
  template: boat
  instances:
  - {id: boat_gull, name: Gull, oars: 2, colour: red}
  check: 5f5c1df8
- revision: 10
  at: '2026-12-25 20:26:25Z'
  action: log_boat
  summary: boat_gull
  template: boat
  partial: true
  instances:
  - {name: Gull, oars: 4, id: boat_gull}
  retract:
  - what: Gull has the name "Gull"
    claims: [7ff396d19ffb7d8e]
  - what: Gull has the oars "2"
    claims: [0c92a718909fb38c]
  check: 8ffd3094
- revision: 11
  at: '2026-12-25 20:26:25Z'
  action: log_trade
  summary: an entry of trade_log
  template: trade_log
  events:
  - {buyer_id: Bram, lot_code: Gull, amount: 12.5, occurred_at: 3rd_age.year_60}
  check: 0ddf2350
- revision: 12
  at: '2026-12-25 20:26:25Z'
  action: create_entities
  summary: Pike
  memory:
  - '{"type": "entity", "id": "pike", "name": "Pike", "entityType": "fish", "observations": ["Eats eels"]}'
  check: d4b49785
- revision: 13
  at: '2026-12-25 20:26:25Z'
  action: delete_observations
  summary: Otter
  retract:
  - claims: [2a1211c31467ecc3]
  check: f4a93de9
- revision: 14
  at: '2026-12-25 20:26:25Z'
  action: upload
  summary: guests.csv
  upload:
    name: guests.csv
    content: |
      name,type,born
      Dara,Person,15 TA
  check: 1c90a9b6
- revision: 15
  at: '2026-12-25 20:26:25Z'
  action: record
  summary: 2 facts
  propose: true
  facts:
  - {subject: Bram, relation: KNOWS, object: Finn}
  - {subject: Bram, relation: KNOWS, object: Edda}
  check: e7e587b7
- revision: 16
  at: '2026-12-25 20:26:25Z'
  action: review
  summary: 'proposals accepted: 1, proposals rejected: 1'
  accept:
  - what: Bram KNOWS Finn
    claims: [2793e8f772fccbf2]
    proposal: '15.1'
  reject:
  - what: Bram KNOWS Edda
    claims: [0ca134814b068265]
    proposal: '15.2'
  check: cd69166d
- revision: 17
  at: '2026-12-25 20:26:26Z'
  action: review
  summary: 'findings accepted: 1'
  dismiss:
  - {finding: 33fbfbfc1b73051c, what: unlinked-entity, reason: He likes it so.}
  check: b32067d0
- revision: 18
  at: '2026-12-25 20:26:26Z'
  action: record
  summary: 1 fact
  facts:
  - {subject: Ann, relation: KILLED, object: Bram}
  check: 83d2ec4b
- revision: 19
  at: '2026-12-25 20:26:26Z'
  action: undo
  summary: 'revision 18: record 1 fact'
  undo: 18
  check: f86d9cb3
- revision: 20
  at: '2026-12-25 20:26:26Z'
  action: reveal
  summary: Tunnel, to bram from 3rd_age.year_35
  reveal:
    what: Tunnel
    claims: [06db57a2226b2c16]
    who: bram
    since: 3rd_age.year_35
  check: 83dccf22
- revision: 21
  at: '2026-12-25 20:26:26Z'
  action: rename
  summary: Private/Tunnel.md is now Private/Mill Tunnel.md
  entities:
  - id: mill_tunnel
    aliases:
    - {value: Tunnel, secret: true}
  merge: {keep: mill_tunnel, drop: tunnel}
  carry:
  - claim: 6125d6f535045bb8
    was: [06db57a2226b2c16]
  check: dca5ddfc
- revision: 22
  at: '2026-12-25 20:26:26Z'
  action: record
  summary: 1 fact
  secret: noble
  facts:
  - {subject: Dara, relation: SERVES, object: Wren}
  check: 0ca00921
