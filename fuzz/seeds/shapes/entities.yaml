setting_id: vale
_shared: &crew {type: Person, culture: Shorefolk}
entities:
  - id: ann
    <<: *crew
    name: Ann Reed
    aliases: [The Heron, {value: The Masked One, secret: true}]
    born: 220 TA
    title: {value: Harbour Master, valid_from: 250 TA, confidence: 0.5, quote: She took the keys.}
    looks: {eyes: grey, marks: [scar]}
    observations: [Keeps owls.]
    passages: [{value: She rowed out alone., headings: [Youth], links: [Bram], secret: officer}]
    relations:
      - {type: MEMBER_OF, to: [[Owls]], tier: inner_circle, lore_spelling: '{"relationType": "in"}'}
  - Bram
facts:
  - {subject: ann, relation: KILLED, object: Bram, at: 240 TA, secret: {of: Owls, tier: noble, known_by: [{who: Cy, since: 270 TA}]}}
  - {subject: Cy, relation: KILLED, object: Bram, believed_by: [ann], secret: {all: [noble, {of: Owls}]}}
images:
  - {file: art/ann.png, entity: ann, caption: A portrait, era: 3rd_age, tags: [portrait]}
