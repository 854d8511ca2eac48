# Every change to this world that no other file holds: tool calls, uploads and review decisions.
# Keep it with your files; lore.db can be rebuilt from the two. `lore undo` takes a change back.
- revision: 1
  id: 01a2cb6282e1-00000000
  at: '2026-12-31 09:16:00Z'
  action: record
  summary: 1 entity and 1 fact
  source: Play
  entities:
  - {name: Cade, type: NPC}
  facts:
  - {subject: Cade, relation: SERVES, object: Ann}
  check: 9ad885b0
- revision: 2
  id: 01a2cb62832d-00000000
  at: '2026-12-31 09:16:00Z'
  action: record
  summary: 1 fact
  setting_id: earth
  facts:
  - {subject: Ada, relation: KNOWS, object: Charles, valid_from: 5 June 1833}
  check: 4f29c814
- revision: 3
  id: 01a2cb628345-00000000
  at: '2026-12-31 09:16:00Z'
  action: amend
  summary: 'Ann RULED Old Keep from 3rd_age.year_30, to valid_until: 40 TA'
  facts:
  - {subject: Ann, relation: RULED, object: Old Keep, valid_from: 3rd_age.year_30, valid_until: 40 TA}
  retract:
  - what: Ann RULED Old Keep from 3rd_age.year_30
    claims: [4d277271e6cbb092]
  stated:
  - {claim: 4d277271e6cbb092, subject: Ann, predicate: RULED, object: Old Keep, gist: 6d5b49fd, secrecy: bb241055, item: 0}
  check: 6f75a5ec
- revision: 4
  id: 01a2cb628368-00000000
  at: '2026-12-31 09:16:00Z'
  action: retract
  summary: Ann VISITED The Moon
  retract:
  - what: Ann VISITED The Moon
    claims: [75606f4f0db8d627]
  stated:
  - {claim: 75606f4f0db8d627, subject: Ann, predicate: VISITED, object: The Moon, gist: ac17f556, secrecy: bb241055}
  check: 33100cbe
- revision: 5
  id: 01a2cb62860b-00000000
  at: '2026-12-31 09:16:01Z'
  action: reveal
  summary: Ann KILLED The Warden in 3rd_age.year_29, to bram from 3rd_age.year_35
  reveal:
    what: Ann KILLED The Warden in 3rd_age.year_29
    claims: [37b38f98fb2a9a01]
    who: bram
    since: 3rd_age.year_35
  stated:
  - {claim: 37b38f98fb2a9a01, subject: Ann, predicate: KILLED, object: The Warden, gist: 24e910c9, secrecy: 1bc14561}
  check: cbadbb19
- revision: 6
  id: 01a2cb62863b-00000000
  at: '2026-12-31 09:16:01Z'
  action: merge
  summary: Annie (annie) into Ann (ann)
  entities:
  - id: ann
    aliases: [Ann]
  - id: annie
    aliases: [Annie]
  merge: {keep: ann, drop: annie}
  check: 87bb43ac
- revision: 7
  id: 01a2cb628658-00000000
  at: '2026-12-31 09:16:01Z'
  action: set_now
  summary: now is 3rd_age.year_60
  setting_id: vale
  now: {time: 3rd_age.year_60, over: 50 TA}
  check: cd399fd7
- revision: 8
  id: 01a2cb62868b-00000000
  at: '2026-12-31 09:16:01Z'
  action: register_image
  summary: ann.svg
  images:
  - {file: ann.svg, entity: ann, caption: 'Ann, from very far away', blob: 38faf4153750fdb3d8b4ac3c34650dce4c2128f5c7b1dce0c1f5efb5c2522809.svg}
  check: 88642292
- revision: 9
  id: 01a2cb62869c-00000000
  at: '2026-12-31 09:16:01Z'
  action: add_boat
  summary: boat_gull
  template: boat
  instances:
  - {id: boat_gull, name: Gull, oars: 2, colour: red}
  check: f8d32338
- revision: 10
  id: 01a2cb6286bb-00000000
  at: '2026-12-31 09:16:01Z'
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
  check: 40f5e470
- revision: 11
  id: 01a2cb6286d2-00000000
  at: '2026-12-31 09:16:01Z'
  action: log_trade
  summary: an entry of trade_log
  template: trade_log
  events:
  - {buyer_id: Bram, lot_code: Gull, amount: 12.5, occurred_at: 3rd_age.year_60}
  check: 62fd5da9
- revision: 12
  id: 01a2cb6286e7-00000000
  at: '2026-12-31 09:16:01Z'
  action: create_entities
  summary: Pike
  memory:
  - '{"type": "entity", "id": "pike", "name": "Pike", "entityType": "fish", "observations": ["Eats eels"]}'
  check: 274ab7d7
- revision: 13
  id: 01a2cb628709-00000000
  at: '2026-12-31 09:16:01Z'
  action: delete_observations
  summary: Otter
  retract:
  - claims: [2a1211c31467ecc3]
  stated:
  - {claim: 2a1211c31467ecc3, subject: otter, predicate: observation, gist: a6a25d8e, secrecy: bb241055}
  check: 6c8f94ca
- revision: 14
  id: 01a2cb628713-00000000
  at: '2026-12-31 09:16:01Z'
  action: upload
  summary: guests.csv
  upload:
    name: guests.csv
    content: |
      name,type,born
      Dara,Person,15 TA
  check: 26a86360
- revision: 15
  id: 01a2cb62872c-00000000
  at: '2026-12-31 09:16:01Z'
  action: record
  summary: 2 facts
  propose: true
  facts:
  - {subject: Bram, relation: KNOWS, object: Finn}
  - {subject: Bram, relation: KNOWS, object: Edda}
  check: 7831ec52
- revision: 16
  id: 01a2cb628737-00000000
  at: '2026-12-31 09:16:01Z'
  action: review
  summary: 'proposals accepted: 1, proposals rejected: 1'
  accept:
  - what: Bram KNOWS Finn
    claims: [2793e8f772fccbf2]
    proposal: '15.1'
    proposed_in: 01a2cb62872c-00000000
  reject:
  - what: Bram KNOWS Edda
    claims: [0ca134814b068265]
    proposal: '15.2'
    proposed_in: 01a2cb62872c-00000000
  check: aa6538ab
- revision: 17
  id: 01a2cb628746-00000000
  at: '2026-12-31 09:16:01Z'
  action: review
  summary: 'findings accepted: 1'
  dismiss:
  - {finding: 33fbfbfc1b73051c, what: unlinked-entity, reason: He likes it so.}
  check: 7f5d9f52
- revision: 18
  id: 01a2cb62874a-00000000
  at: '2026-12-31 09:16:01Z'
  action: record
  summary: 1 fact
  facts:
  - {subject: Ann, relation: KILLED, object: Bram}
  check: fbfa2bf3
- revision: 19
  id: 01a2cb628764-00000000
  at: '2026-12-31 09:16:01Z'
  action: undo
  summary: 'revision 18: record 1 fact'
  undo: 18
  undo_id: 01a2cb62874a-00000000
  check: 05ab5411
- revision: 20
  id: 01a2cb628779-00000000
  at: '2026-12-31 09:16:01Z'
  action: reveal
  summary: Tunnel, to bram from 3rd_age.year_35
  reveal:
    what: Tunnel
    claims: [06db57a2226b2c16]
    who: bram
    since: 3rd_age.year_35
  check: 5edd0a92
- revision: 21
  id: 01a2cb6287a5-00000000
  at: '2026-12-31 09:16:01Z'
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
  check: 0f7bbc3e
- revision: 22
  id: 01a2cb6287e7-00000000
  at: '2026-12-31 09:16:01Z'
  action: record
  summary: 1 fact
  secret: noble
  facts:
  - {subject: Dara, relation: SERVES, object: Wren}
  check: 75e49a33
- revision: 23
  id: 01a2cb628801-00000000
  at: '2026-12-31 09:16:01Z'
  action: extract
  summary: 1 fact
  source: Book/01.md:3
  propose: true
  secret: noble
  facts:
  - {subject: Ann, relation: VISITED, object: Sedgewater, valid_from: by chapter 1@c200000m34cnkrol777mppvtpcag6g43, confidence: 0.5, quote: Ann crossed Sedgewater}
  cites:
  - {file: Book/01.md, opening: Ann crossed Sedgewater in a thunderstorm.}
  check: e9e4939d
- revision: 24
  id: 01a2cb628814-00000000
  at: '2026-12-31 09:16:01Z'
  action: record
  summary: 1 fact and 1 scene
  secret: noble
  facts:
  - {subject: Bram, relation: KNOWS, object: Ann, valid_from: chapter 1@c200000m34cnkrol777mppvtpcag6g43}
  scenes:
  - {scene: chapter 1@c200000m34cnkrol777mppvtpcag6g43, when: 32 TA, pov: Bram}
  check: 050fdbe8
- revision: 25
  id: 01a2cb628839-00000000
  at: '2026-12-31 09:16:01Z'
  action: record
  summary: 1 fact
  source: Notes/Wren.md
  secret: noble
  facts:
  - {subject: Wren, relation: FORGED, object: Charter}
  cites:
  - {file: Notes/Wren.md, note: wren, opening: She forged the charter.}
  bases:
  - claims: [682b013d829ee8eb]
    secrets:
    - []
    excerpts: [She forged the charter.]
  check: 982774e7
- revision: 26
  id: 01a2cb628849-00000000
  at: '2026-12-31 09:16:01Z'
  action: record
  summary: 1 entity
  secret: noble
  entities:
  - {name: Low Tide, type: Plot, aim: Drain the moat}
  guards:
  - file: templates/plot.yaml
    text: |
      template: plot
      fields: [{name: aim, type: string}]
      npc_knowledge: {default_tier: mythic}
    template: plot
  check: b1308f85
- revision: 27
  id: 01a2cb628864-00000000
  at: '2026-12-31 09:16:02Z'
  action: hide
  summary: Finn MEMBER_OF House Reed
  hide:
    what: Finn MEMBER_OF House Reed
    claims: [008b7aae1f34e9d5]
    subject: finn
    predicate: MEMBER_OF
    object: house_reed
  check: e61ce708
- revision: 28
  id: 01a2cb62893c-00000000
  at: '2026-12-31 09:16:02Z'
  action: hold
  summary: the secret "Old Well" is gone from Private/Old Well.md, and would no longer hide what refers to it; the secret "Heron Nest" is gone from Private/Heron Nest.md, and would no longer hide what refers to it; the secret "Eel Trap" is gone from Private/Eel Trap.md, and would no longer hide what refers to
  hold:
  - why: the secret "Old Well" is gone from Private/Old Well.md, and would no longer hide what refers to it
    name:
      text: old_well
      is_entity: true
      names: [Old Well]
      paths: [Private/Old Well]
      source: Private/Old Well.md
  - why: the secret "Heron Nest" is gone from Private/Heron Nest.md, and would no longer hide what refers to it
    name:
      text: heron_nest
      is_entity: true
      names: [Heron Nest]
      paths: [Private/Heron Nest]
      source: Private/Heron Nest.md
  - why: the secret "Eel Trap" is gone from Private/Eel Trap.md, and would no longer hide what refers to it
    name:
      text: eel_trap
      is_entity: true
      names: [Eel Trap]
      paths: [Private/Eel Trap]
      source: Private/Eel Trap.md
  check: dee98c26
- revision: 29
  id: 01a2cb62894c-00000000
  at: '2026-12-31 09:16:02Z'
  action: release
  summary: the secret "Old Well" is gone from Private/Old Well.md, and would no longer hide what refers to it
  release: [a6298c9e]
  check: 70665984
- revision: 30
  id: 01a2cb628990-00000000
  at: '2026-12-31 09:16:02Z'
  action: hold
  summary: 'no longer needed: the secret "Heron Nest" is gone from Private/Heron Nest.md, and would no longer hide what refers to it'
  lift: [295d11b4]
  check: 53677b5c
- revision: 31
  id: 01a2cb6289c3-00000000
  at: '2026-12-31 09:16:02Z'
  action: hold
  summary: 'no longer needed: the secret "Eel Trap" is gone from Private/Eel Trap.md, and would no longer hide what refers to it'
  lift: [125d3582]
  check: f68afdcb
