entities:
  - {name: Ann, type: Person, born: 10 TA, died: c. 80 TA, eyes: grey, observations: [Cannot swim.]}
  - {name: Annie, type: Person, rank: 3}
  - {name: Bram, type: Person, aliases: [{value: The Heron, secret: true}]}
  - {name: Old Keep, type: Location}
  - {name: Hermit, type: Person}
facts:
  - {subject: Ann, relation: RULED, object: Old Keep, valid_from: 30 TA}
  - {subject: Ann, relation: KILLED, object: The Warden, at: 29 TA, secret: true}
  - {subject: Ann, relation: VISITED, object: The Moon}
  - {subject: Wren, relation: KILLED, object: The Warden, believed_by: [Bram]}
