# Every change to this world that no other file holds: tool calls, uploads and review decisions.
# Keep it with your files; lore.db can be rebuilt from the two. `lore undo` takes a change back.
- revision: 1
  id: 01a2cb9a1009-00000000
  at: '2026-12-31 10:16:41Z'
  action: record
  summary: 1 entity and 1 fact
  source: Play
  entities:
  - {name: Cade, type: NPC}
  facts:
  - {subject: Cade, relation: SERVES, object: Ann}
  check: 35fff73b
- revision: 2
  id: 01a2cb9a115b-00000000
  at: '2026-12-31 10:16:41Z'
  action: record
  summary: 1 fact
  setting_id: earth
  facts:
  - {subject: Ada, relation: KNOWS, object: Charles, valid_from: 5 June 1833}
  check: de4ecf3a
- revision: 3
  id: 01a2cb9a11c8-00000000
  at: '2026-12-31 10:16:41Z'
  action: amend
  summary: 'Ann RULED Old Keep from 3rd_age.year_30, to valid_until: 40 TA'
  facts:
  - {subject: Ann, relation: RULED, object: Old Keep, valid_from: 3rd_age.year_30, valid_until: 40 TA}
  retract:
  - what: Ann RULED Old Keep from 3rd_age.year_30
    claims: [4d277271e6cbb092]
  stated:
  - {claim: 4d277271e6cbb092, subject: Ann, predicate: RULED, object: Old Keep, gist: 6d5b49fd, secrecy: bb241055, item: 0}
  check: 40024b3a
- revision: 4
  id: 01a2cb9a120e-00000000
  at: '2026-12-31 10:16:41Z'
  action: retract
  summary: Ann VISITED The Moon
  retract:
  - what: Ann VISITED The Moon
    claims: [75606f4f0db8d627]
  stated:
  - {claim: 75606f4f0db8d627, subject: Ann, predicate: VISITED, object: The Moon, gist: ac17f556, secrecy: bb241055}
  check: bed4f569
- revision: 5
  id: 01a2cb9a16b8-00000000
  at: '2026-12-31 10:16:42Z'
  action: reveal
  summary: Ann KILLED The Warden in 3rd_age.year_29, to bram from 3rd_age.year_35
  reveal:
    what: Ann KILLED The Warden in 3rd_age.year_29
    claims: [37b38f98fb2a9a01]
    who: bram
    since: 3rd_age.year_35
  stated:
  - {claim: 37b38f98fb2a9a01, subject: Ann, predicate: KILLED, object: The Warden, gist: 24e910c9, secrecy: 1bc14561}
  check: 3fb8ab30
- revision: 6
  id: 01a2cb9a1789-00000000
  at: '2026-12-31 10:16:43Z'
  action: merge
  summary: Annie (annie) into Ann (ann)
  entities:
  - id: ann
    aliases: [Ann]
  - id: annie
    aliases: [Annie]
  merge: {keep: ann, drop: annie}
  check: 7bc9c708
- revision: 7
  id: 01a2cb9a1840-00000000
  at: '2026-12-31 10:16:43Z'
  action: set_now
  summary: now is 3rd_age.year_60
  setting_id: vale
  now: {time: 3rd_age.year_60, over: 50 TA}
  check: c5c0becb
- revision: 8
  id: 01a2cb9a1987-00000000
  at: '2026-12-31 10:16:43Z'
  action: register_image
  summary: ann.svg
  images:
  - {file: ann.svg, entity: ann, caption: 'Ann, from very far away', blob: 38faf4153750fdb3d8b4ac3c34650dce4c2128f5c7b1dce0c1f5efb5c2522809.svg}
  check: 53d3d3c9
- revision: 9
  id: 01a2cb9a19b8-00000000
  at: '2026-12-31 10:16:43Z'
  action: add_boat
  summary: boat_gull
  template: boat
  instances:
  - {id: boat_gull, name: Gull, oars: 2, colour: red}
  check: 00ec3e2a
- revision: 10
  id: 01a2cb9a1a44-00000000
  at: '2026-12-31 10:16:43Z'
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
  check: b14ae546
- revision: 11
  id: 01a2cb9a1a9a-00000000
  at: '2026-12-31 10:16:43Z'
  action: log_trade
  summary: an entry of trade_log
  template: trade_log
  events:
  - {buyer_id: Bram, lot_code: Gull, amount: 12.5, occurred_at: 3rd_age.year_60}
  check: f580e346
- revision: 12
  id: 01a2cb9a1af7-00000000
  at: '2026-12-31 10:16:44Z'
  action: create_entities
  summary: Pike
  memory:
  - '{"type": "entity", "id": "pike", "name": "Pike", "entityType": "fish", "observations": ["Eats eels"]}'
  check: a6858324
- revision: 13
  id: 01a2cb9a1b7b-00000000
  at: '2026-12-31 10:16:44Z'
  action: delete_observations
  summary: Otter
  retract:
  - claims: [2a1211c31467ecc3]
  stated:
  - {claim: 2a1211c31467ecc3, subject: otter, predicate: observation, gist: a6a25d8e, secrecy: bb241055}
  check: b3f59d46
- revision: 14
  id: 01a2cb9a1ba2-00000000
  at: '2026-12-31 10:16:44Z'
  action: upload
  summary: guests.csv
  upload:
    name: guests.csv
    content: |
      name,type,born
      Dara,Person,15 TA
  check: 21312771
- revision: 15
  id: 01a2cb9a1c0f-00000000
  at: '2026-12-31 10:16:44Z'
  action: record
  summary: 2 facts
  propose: true
  facts:
  - {subject: Bram, relation: KNOWS, object: Finn}
  - {subject: Bram, relation: KNOWS, object: Edda}
  check: 46fb7d3d
- revision: 16
  id: 01a2cb9a1c3d-00000000
  at: '2026-12-31 10:16:44Z'
  action: review
  summary: 'proposals accepted: 1, proposals rejected: 1'
  accept:
  - what: Bram KNOWS Finn
    claims: [2793e8f772fccbf2]
    proposal: '15.1'
    proposed_in: 01a2cb9a1c0f-00000000
  reject:
  - what: Bram KNOWS Edda
    claims: [0ca134814b068265]
    proposal: '15.2'
    proposed_in: 01a2cb9a1c0f-00000000
  check: 1491eae5
- revision: 17
  id: 01a2cb9a1c80-00000000
  at: '2026-12-31 10:16:44Z'
  action: review
  summary: 'findings accepted: 1'
  dismiss:
  - {finding: 33fbfbfc1b73051c, what: unlinked-entity, reason: He likes it so.}
  check: 612a2d7e
- revision: 18
  id: 01a2cb9a1c98-00000000
  at: '2026-12-31 10:16:44Z'
  action: record
  summary: 1 fact
  facts:
  - {subject: Ann, relation: KILLED, object: Bram}
  check: 12ec2f38
- revision: 19
  id: 01a2cb9a1cbf-00000000
  at: '2026-12-31 10:16:44Z'
  action: undo
  summary: 'revision 18: record 1 fact'
  undo: 18
  undo_id: 01a2cb9a1c98-00000000
  check: c6979f24
- revision: 20
  id: 01a2cb9a1d2b-00000000
  at: '2026-12-31 10:16:44Z'
  action: reveal
  summary: Tunnel, to bram from 3rd_age.year_35
  reveal:
    what: Tunnel
    claims: [06db57a2226b2c16]
    who: bram
    since: 3rd_age.year_35
  check: fcce47ca
- revision: 21
  id: 01a2cb9a1df9-00000000
  at: '2026-12-31 10:16:44Z'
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
  check: c756dceb
- revision: 22
  id: 01a2cb9a1f2d-00000000
  at: '2026-12-31 10:16:45Z'
  action: record
  summary: 1 fact
  secret: noble
  facts:
  - {subject: Dara, relation: SERVES, object: Wren}
  check: b0144b2b
- revision: 23
  id: 01a2cb9a1f9f-00000000
  at: '2026-12-31 10:16:45Z'
  action: extract
  summary: 1 fact
  source: Book/01.md:3
  propose: true
  secret: noble
  facts:
  - {subject: Ann, relation: VISITED, object: Sedgewater, valid_from: by chapter 1@c200000m34cnkrol777mppvtpcag6g43, confidence: 0.5, quote: Ann crossed Sedgewater}
  cites:
  - {file: Book/01.md, opening: Ann crossed Sedgewater in a thunderstorm.}
  check: cda79da0
- revision: 24
  id: 01a2cb9a1fed-00000000
  at: '2026-12-31 10:16:45Z'
  action: record
  summary: 1 fact and 1 scene
  secret: noble
  facts:
  - {subject: Bram, relation: KNOWS, object: Ann, valid_from: chapter 1@c200000m34cnkrol777mppvtpcag6g43}
  scenes:
  - {scene: chapter 1@c200000m34cnkrol777mppvtpcag6g43, when: 32 TA, pov: Bram}
  check: 603c21e4
- revision: 25
  id: 01a2cb9a20cb-00000000
  at: '2026-12-31 10:16:45Z'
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
  check: 10de70cd
- revision: 26
  id: 01a2cb9a2107-00000000
  at: '2026-12-31 10:16:45Z'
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
  check: 766bcb47
- revision: 27
  id: 01a2cb9a217c-00000000
  at: '2026-12-31 10:16:45Z'
  action: hide
  summary: Finn MEMBER_OF House Reed
  hide:
    what: Finn MEMBER_OF House Reed
    claims: [008b7aae1f34e9d5]
    subject: finn
    predicate: MEMBER_OF
    object: house_reed
  check: 53460c55
- revision: 28
  id: 01a2cb9a24be-00000000
  at: '2026-12-31 10:16:46Z'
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
  check: b51e3d79
- revision: 29
  id: 01a2cb9a2500-00000000
  at: '2026-12-31 10:16:46Z'
  action: release
  summary: the secret "Old Well" is gone from Private/Old Well.md, and would no longer hide what refers to it
  release: [a6298c9e]
  check: bfd148c5
- revision: 30
  id: 01a2cb9a258d-00000000
  at: '2026-12-31 10:16:46Z'
  action: hold
  summary: 'no longer needed: the secret "Heron Nest" is gone from Private/Heron Nest.md, and would no longer hide what refers to it'
  lift: [295d11b4]
  check: 42513bf6
- revision: 31
  id: 01a2cb9a2614-00000000
  at: '2026-12-31 10:16:46Z'
  action: hold
  summary: 'no longer needed: the secret "Eel Trap" is gone from Private/Eel Trap.md, and would no longer hide what refers to it'
  lift: [125d3582]
  check: 7c55573e
