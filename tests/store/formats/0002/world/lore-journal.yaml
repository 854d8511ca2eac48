# Every change to this world that no other file holds: tool calls, uploads and review decisions.
# Keep it with your files; lore.db can be rebuilt from the two. `lore undo` takes a change back.
- revision: 1
  id: 01a2ca6e6873-00000000
  at: '2026-12-31 04:49:23Z'
  action: record
  summary: 1 entity and 1 fact
  source: Play
  entities:
  - {name: Cade, type: NPC}
  facts:
  - {subject: Cade, relation: SERVES, object: Ann}
  check: dc304266
- revision: 2
  id: 01a2ca6e6a8b-00000000
  at: '2026-12-31 04:49:23Z'
  action: record
  summary: 1 fact
  setting_id: earth
  facts:
  - {subject: Ada, relation: KNOWS, object: Charles, valid_from: 5 June 1833}
  check: c280f35b
- revision: 3
  id: 01a2ca6e6ac9-00000000
  at: '2026-12-31 04:49:23Z'
  action: amend
  summary: 'Ann RULED Old Keep from 3rd_age.year_30, to valid_until: 40 TA'
  facts:
  - {subject: Ann, relation: RULED, object: Old Keep, valid_from: 3rd_age.year_30, valid_until: 40 TA}
  retract:
  - what: Ann RULED Old Keep from 3rd_age.year_30
    claims: [4d277271e6cbb092]
  stated:
  - {claim: 4d277271e6cbb092, subject: Ann, predicate: RULED, object: Old Keep, gist: 6d5b49fd, secrecy: bb241055, item: 0}
  check: 97c62607
- revision: 4
  id: 01a2ca6e6b20-00000000
  at: '2026-12-31 04:49:23Z'
  action: retract
  summary: Ann VISITED The Moon
  retract:
  - what: Ann VISITED The Moon
    claims: [75606f4f0db8d627]
  stated:
  - {claim: 75606f4f0db8d627, subject: Ann, predicate: VISITED, object: The Moon, gist: ac17f556, secrecy: bb241055}
  check: da3a6df3
- revision: 5
  id: 01a2ca6e7cb4-00000000
  at: '2026-12-31 04:49:28Z'
  action: reveal
  summary: Ann KILLED The Warden in 3rd_age.year_29, to bram from 3rd_age.year_35
  reveal:
    what: Ann KILLED The Warden in 3rd_age.year_29
    claims: [37b38f98fb2a9a01]
    who: bram
    since: 3rd_age.year_35
  stated:
  - {claim: 37b38f98fb2a9a01, subject: Ann, predicate: KILLED, object: The Warden, gist: 24e910c9, secrecy: 1bc14561}
  check: 58018a01
- revision: 6
  id: 01a2ca6e7d62-00000000
  at: '2026-12-31 04:49:28Z'
  action: merge
  summary: Annie (annie) into Ann (ann)
  entities:
  - id: ann
    aliases: [Ann]
  - id: annie
    aliases: [Annie]
  merge: {keep: ann, drop: annie}
  check: 22466eb7
- revision: 7
  id: 01a2ca6e7e6e-00000000
  at: '2026-12-31 04:49:28Z'
  action: set_now
  summary: now is 3rd_age.year_60
  setting_id: vale
  now: {time: 3rd_age.year_60, over: 50 TA}
  check: 9554d007
- revision: 8
  id: 01a2ca6e7f82-00000000
  at: '2026-12-31 04:49:28Z'
  action: register_image
  summary: ann.svg
  images:
  - {file: ann.svg, entity: ann, caption: 'Ann, from very far away', blob: 38faf4153750fdb3d8b4ac3c34650dce4c2128f5c7b1dce0c1f5efb5c2522809.svg}
  check: 9160a32b
- revision: 9
  id: 01a2ca6e7fd1-00000000
  at: '2026-12-31 04:49:29Z'
  action: add_boat
  summary: boat_gull
  template: boat
  instances:
  - {id: boat_gull, name: Gull, oars: 2, colour: red}
  check: 6bfb9470
- revision: 10
  id: 01a2ca6e8098-00000000
  at: '2026-12-31 04:49:29Z'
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
  check: ed23748b
- revision: 11
  id: 01a2ca6e8179-00000000
  at: '2026-12-31 04:49:29Z'
  action: log_trade
  summary: an entry of trade_log
  template: trade_log
  events:
  - {buyer_id: Bram, lot_code: Gull, amount: 12.5, occurred_at: 3rd_age.year_60}
  check: 961de03d
- revision: 12
  id: 01a2ca6e81fd-00000000
  at: '2026-12-31 04:49:29Z'
  action: create_entities
  summary: Pike
  memory:
  - '{"type": "entity", "id": "pike", "name": "Pike", "entityType": "fish", "observations": ["Eats eels"]}'
  check: e54a370b
- revision: 13
  id: 01a2ca6e82c5-00000000
  at: '2026-12-31 04:49:29Z'
  action: delete_observations
  summary: Otter
  retract:
  - claims: [2a1211c31467ecc3]
  stated:
  - {claim: 2a1211c31467ecc3, subject: otter, predicate: observation, gist: a6a25d8e, secrecy: bb241055}
  check: 22c8eb9d
- revision: 14
  id: 01a2ca6e82f9-00000000
  at: '2026-12-31 04:49:29Z'
  action: upload
  summary: guests.csv
  upload:
    name: guests.csv
    content: |
      name,type,born
      Dara,Person,15 TA
  check: cb8ac9f9
- revision: 15
  id: 01a2ca6e838f-00000000
  at: '2026-12-31 04:49:29Z'
  action: record
  summary: 2 facts
  propose: true
  facts:
  - {subject: Bram, relation: KNOWS, object: Finn}
  - {subject: Bram, relation: KNOWS, object: Edda}
  check: 5167e290
- revision: 16
  id: 01a2ca6e83d7-00000000
  at: '2026-12-31 04:49:30Z'
  action: review
  summary: 'proposals accepted: 1, proposals rejected: 1'
  accept:
  - what: Bram KNOWS Finn
    claims: [2793e8f772fccbf2]
    proposal: '15.1'
    proposed_in: 01a2ca6e838f-00000000
  reject:
  - what: Bram KNOWS Edda
    claims: [0ca134814b068265]
    proposal: '15.2'
    proposed_in: 01a2ca6e838f-00000000
  check: cd9fa2ff
- revision: 17
  id: 01a2ca6e843f-00000000
  at: '2026-12-31 04:49:30Z'
  action: review
  summary: 'findings accepted: 1'
  dismiss:
  - {finding: 33fbfbfc1b73051c, what: unlinked-entity, reason: He likes it so.}
  check: 17184c0b
- revision: 18
  id: 01a2ca6e8457-00000000
  at: '2026-12-31 04:49:30Z'
  action: record
  summary: 1 fact
  facts:
  - {subject: Ann, relation: KILLED, object: Bram}
  check: 2bdc169a
- revision: 19
  id: 01a2ca6e8504-00000000
  at: '2026-12-31 04:49:30Z'
  action: undo
  summary: 'revision 18: record 1 fact'
  undo: 18
  undo_id: 01a2ca6e8457-00000000
  check: 89692cd2
- revision: 20
  id: 01a2ca6e85cd-00000000
  at: '2026-12-31 04:49:30Z'
  action: reveal
  summary: Tunnel, to bram from 3rd_age.year_35
  reveal:
    what: Tunnel
    claims: [06db57a2226b2c16]
    who: bram
    since: 3rd_age.year_35
  check: 9f65b956
- revision: 21
  id: 01a2ca6e872c-00000000
  at: '2026-12-31 04:49:30Z'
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
  check: 0d85fd25
- revision: 22
  id: 01a2ca6e8995-00000000
  at: '2026-12-31 04:49:31Z'
  action: record
  summary: 1 fact
  secret: noble
  facts:
  - {subject: Dara, relation: SERVES, object: Wren}
  check: cc376659
- revision: 23
  id: 01a2ca6e8a3f-00000000
  at: '2026-12-31 04:49:31Z'
  action: extract
  summary: 1 fact
  source: Book/01.md:3
  propose: true
  secret: noble
  facts:
  - {subject: Ann, relation: VISITED, object: Sedgewater, valid_from: by chapter 1@c200000m34cnkrol777mppvtpcag6g43, confidence: 0.5, quote: Ann crossed Sedgewater}
  cites:
  - {file: Book/01.md, opening: Ann crossed Sedgewater in a thunderstorm.}
  check: dfacbc0c
- revision: 24
  id: 01a2ca6e8ad1-00000000
  at: '2026-12-31 04:49:31Z'
  action: record
  summary: 1 fact and 1 scene
  secret: noble
  facts:
  - {subject: Bram, relation: KNOWS, object: Ann, valid_from: chapter 1@c200000m34cnkrol777mppvtpcag6g43}
  scenes:
  - {scene: chapter 1@c200000m34cnkrol777mppvtpcag6g43, when: 32 TA, pov: Bram}
  check: 58cafc50
- revision: 25
  id: 01a2ca6e8bf5-00000000
  at: '2026-12-31 04:49:32Z'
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
  check: 2dd1ff01
- revision: 26
  id: 01a2ca6e8c97-00000000
  at: '2026-12-31 04:49:32Z'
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
  check: b4b48086
- revision: 27
  id: 01a2ca6e93ef-00000000
  at: '2026-12-31 04:49:34Z'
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
  check: 09e3f690
- revision: 28
  id: 01a2ca6e947e-00000000
  at: '2026-12-31 04:49:34Z'
  action: release
  summary: the secret "Old Well" is gone from Private/Old Well.md, and would no longer hide what refers to it
  release: [a6298c9e]
  check: ca220fdc
- revision: 29
  id: 01a2ca6e96c8-00000000
  at: '2026-12-31 04:49:34Z'
  action: hold
  summary: 'no longer needed: the secret "Heron Nest" is gone from Private/Heron Nest.md, and would no longer hide what refers to it'
  lift: [295d11b4]
  check: 5f9d0d57
- revision: 30
  id: 01a2ca6e9804-00000000
  at: '2026-12-31 04:49:35Z'
  action: hold
  summary: 'no longer needed: the secret "Eel Trap" is gone from Private/Eel Trap.md, and would no longer hide what refers to it'
  lift: [125d3582]
  check: 703e6905
