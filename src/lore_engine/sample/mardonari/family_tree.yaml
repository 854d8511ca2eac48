# Each member becomes a Person and a member of the lineage. Those who married in are in
# people.yaml, which also says more about the members here, under the same ids.
source_type: family_tree
lineage: House Vyr bloodline

members:
  # The founders
  - id: theron
    name: Theron Ashveil
    gender: male
    born: 2nd_age.year_10
    died: 2nd_age.year_120
  - id: maric
    name: Maric Vyr
    gender: male
    born: 2nd_age.year_85
    died: 2nd_age.year_160
    parents: [theron]
  - id: cael
    name: Cael Vyr
    gender: male
    born: 2nd_age.year_160
    died: 2nd_age.year_240
    parents: [maric]
  # By these dates Cael was a father at five. They are left so for `lore check` to notice.
  - id: yssa
    name: Yssa Raventhorne
    gender: female
    born: 2nd_age.year_165
    died: unknown
    parents: [cael]
  - id: aldric
    name: Aldric Raventhorne
    gender: male
    born: 2nd_age.year_220
    died: 2nd_age.year_285
    parents: [yssa]

  # The royal line, which ended on the Red Night
  - {id: serane, name: Serane Vyr, gender: female, born: 118 SA, died: 190 SA, parents: [maric]}
  - {id: dorian, name: Dorian Vyr, gender: male, born: 195 SA, died: 262 SA, parents: [cael]}
  - {id: maeve, name: Maeve Vyr, gender: female, born: 230 SA, died: 301 SA, parents: [dorian]}
  - id: osric
    name: Osric Vyr
    gender: male
    born: 268 SA
    died: 30th of Longnight, 340 SA
    parents: [maeve]

  # The Raventhornes of Thornwall
  - id: corvin
    name: Corvin Raventhorne
    gender: male
    born: 252 SA
    died: 318 SA
    parents: [aldric, elara]
    spouses: [sigrun]
  - id: lyra  # she died twice: see people.yaml
    name: Lyra Raventhorne
    gender: female
    born: 255 SA
    parents: [aldric, elara]
  - id: brannoc
    name: Brannoc Raventhorne
    gender: male
    born: 290 SA
    died: 30th of Longnight, 340 SA
    parents: [corvin, sigrun]
  - {id: ysolde, name: Ysolde Raventhorne, gender: female, born: 331 SA, died: 402 SA, parents: [brannoc]}
  - {id: tamsin, name: Tamsin Raventhorne, gender: female, born: 368 SA, died: 451 SA, parents: [ysolde]}
  - {id: edric, name: Edric Raventhorne, gender: male, born: c. 412 SA, died: 478 SA, parents: [tamsin]}
  - {id: wren, name: Wren Raventhorne, gender: female, born: 462 SA, died: 31 TA, parents: [edric]}

  # Into the Third Age
  - {id: halden, name: Halden Raventhorne, gender: male, born: 2 TA, died: 77 TA, parents: [wren]}
  - {id: maud, name: Maud Raventhorne, gender: female, born: 49 TA, died: 130 TA, parents: [halden]}
  - {id: joren, name: Joren Raventhorne, gender: male, born: 90 TA, died: 161 TA, parents: [maud]}
  - {id: sabine, name: Sabine Raventhorne, gender: female, born: 138 TA, died: 209 TA, parents: [joren]}
  - {id: piers, name: Piers Raventhorne, gender: male, born: 177 TA, died: 251 TA, parents: [sabine, tobren_sarn]}
  - {id: odile, name: Odile Raventhorne, gender: female, born: 224 TA, died: 298 TA, parents: [piers]}
  - {id: fenn, name: Fenn Raventhorne, gender: male, born: 262 TA, died: 333 TA or 334 TA, parents: [odile]}
  - {id: isaude, name: Isaude Raventhorne, gender: female, born: 305 TA, died: 371 TA, parents: [fenn]}
  - id: aldric_younger
    name: General Aldric Raventhorne the Younger
    gender: male
    born: 341 TA
    died: 404 TA
    parents: [isaude]
  - id: mirren
    name: Mirren Raventhorne
    gender: female
    born: 376 TA
    died: 447 TA
    parents: [aldric_younger]
    spouses: [jory_marl]
  - id: roland_raventhorne
    name: Roland Raventhorne
    gender: male
    born: 3rd_age.year_410
    parents: [mirren, jory_marl]
  - id: nessa
    name: Nessa Raventhorne
    gender: female
    born: 9th of Applefall, 436 TA
    parents: [roland_raventhorne]
