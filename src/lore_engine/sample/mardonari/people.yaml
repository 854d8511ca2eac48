# An entity needs only a type and a name. Any key the engine doesn't reserve is a property.
# Definitions that share an id merge: the dates and parents of the bloodline are in family_tree.yaml.
entities:
  - id: aldric
    type: Person
    name: Aldric Raventhorne
    aliases: [The Raven]
    born: 2nd_age.year_220
    died: 2nd_age.year_285
    culture: Valdorni
    tier: noble  # how much he is allowed to know
    title: {value: Lord of Thornwall, valid_from: 2nd_age.year_250}  # the long form dates a property
    summary: A king's grandson who asked for the coldest post in the realm, and held it for thirty-five years.
    observations:
      - Dark-haired, with a scar over his left eye that he explained differently every time.
      - Fed the ravens of Thornwall before he fed his guests.
    relations:
      # `to` takes an id or a name. With no `valid_until`, these last as long as both parties do.
      - {type: MEMBER_OF, to: House Vyr}
      - {type: SPOUSE_OF, to: elara, valid_from: 2nd_age.year_244}
      - {type: POSSESSES, to: sword_eventide, valid_from: 2nd_age.year_245}
      - {type: BORN_IN, to: Highcrown}
      - {type: BURIED_IN, to: Thornwall Keep, valid_from: 285 SA}  # undated, it would spoil his death

  - id: elara
    type: Person
    name: Elara Raventhorne
    aliases:
      - {value: Elara Pell, valid_until: 244 SA}  # names can be dated too
    gender: female
    born: 223 SA
    died: 297 SA
    culture: Valdorni
    tier: noble
    summary: A guild auditor sent to question Aldric's debts. She found eleven errors, and stayed to correct them.
    relations:
      - {type: MEMBER_OF, to: merchants_guild, valid_from: 240 SA, valid_until: 244 SA}
      - {type: MEMBER_OF, to: house_vyr, valid_from: 244 SA}

  # The kings and queens of House Vyr. Their reigns are in reigns.csv.
  - id: theron
    type: Person
    name: Theron Ashveil
    species: Veilborn  # a long-lived people; plausible ages depend on the species
    summary: Walked out of a lake with ash in his hair, and spent a century building a house for his son to crown.
    relations:
      - {type: OF_SPECIES, to: veilborn}
      - {type: FOUNDED, to: house_vyr, at: 90 SA}  # `at` sets both ends

  - id: maric
    type: Person
    name: Maric Vyr
    species: Veilborn
    title: {value: King of Valdorn, valid_from: 120 SA, valid_until: 160 SA}
    summary: The first Vyr king, and the last of his family to cast no reflection.
    relations:
      - {type: OF_SPECIES, to: veilborn}
      - {type: MEMBER_OF, to: house_vyr, valid_from: 90 SA}

  - id: serane
    type: Person
    name: Serane Vyr
    title: {value: Regent of Valdorn, valid_from: 160 SA, valid_until: 178 SA}
    summary: Governed eighteen years for her infant brother, then astonished the court by handing the realm back.
    relations:
      - {type: MEMBER_OF, to: house_vyr}
      - {type: GUARDIAN_OF, to: cael, valid_from: 160 SA, valid_until: 178 SA}

  - id: cael
    type: Person
    name: Cael Vyr
    aliases: [The Cradle King]
    title: {value: King of Valdorn, valid_from: 178 SA, valid_until: 240 SA}
    summary: {valid_from: 240 SA, value: "Reigned sixty-two years, and was found dead in a locked room with two cups on the table."}
    relations:
      - {type: MEMBER_OF, to: house_vyr}
      - {type: DIED_IN, to: Highcrown, at: 240 SA}

  - id: yssa
    type: Person
    name: Yssa Raventhorne
    summary: Gave up her claim and her father's name to map the north. Her last chart stops at the shore of Mirrormere.
    relations:
      - {type: DISCOVERED, to: Black Spire Pass, at: 196 SA}

  - id: dorian
    type: Person
    name: Dorian Vyr
    summary: {valid_from: 240 SA, value: "Blamed House Sarn for his father's death, without proof, and began a feud that ran four centuries."}
    relations:
      - {type: MEMBER_OF, to: house_vyr}
      - {type: SUCCEEDED, to: cael, at: 240 SA}

  - id: maeve
    type: Person
    name: Maeve Vyr
    aliases: [The Bridge Queen]
    summary: Built forty bridges, and crossed each one first, on foot, with the engineer beside her.
    relations:
      - {type: MEMBER_OF, to: house_vyr}
      - {type: SUCCEEDED, to: dorian, at: 262 SA}

  - id: osric
    type: Person
    name: Osric Vyr
    aliases: [{value: Osric the Last, valid_from: 340 SA}]
    summary: {valid_from: 340 SA, value: "A gentle, deaf old king who invited his enemies to dinner."}
    relations:
      - {type: MEMBER_OF, to: house_vyr}
      - {type: SUCCEEDED, to: maeve, at: 301 SA}

  # The Raventhornes
  - id: lyra
    type: Person
    name: Lyra Raventhorne
    aliases: [{value: The Twice-Buried, valid_from: 349 SA}]
    died: [279 SA, 349 SA]  # two deaths and a revival make two lives
    revived: 281 SA
    summary: {valid_from: 281 SA, value: "Drowned at twenty-four, and was led home two years later with her hair still wet. It never dried."}
    relations:
      - {type: LEADS, to: lantern_order, valid_from: 303 SA, valid_until: 349 SA}
      - {type: GUARDIAN_OF, to: ysolde, valid_from: 341 SA, valid_until: 349 SA}

  - id: brannoc
    type: Person
    name: Brannoc Raventhorne
    summary: {valid_from: 340 SA, value: "Held the kitchen stair at Highcrown long enough for his daughter to escape in a flour barrel."}
    relations:
      - {type: MEMBER_OF, to: house_vyr}

  - id: ysolde
    type: Person
    name: Ysolde Raventhorne
    summary: Raised in hiding by a great-aunt who had been dead. At thirty she retook Thornwall with nineteen men and a ladder.
    relations:
      - {type: LEADS, to: house_vyr, valid_from: 361 SA, valid_until: 402 SA}

  - id: wren
    type: Person
    name: Wren Raventhorne
    summary: Won back the Crimson Throne, looked at it for some time, and went home.
    relations:
      - {type: LEADS, to: house_vyr, valid_from: 478 SA, valid_until: 31 TA}

  - id: sabine
    type: Person
    name: Sabine Raventhorne
    summary: Met Tobren Sarn for a duel at dawn. It rained, they shared a cloak, and the feud was over by autumn.
    relations:
      - {type: MEMBER_OF, to: house_vyr}
      - {type: SPOUSE_OF, to: tobren_sarn, valid_from: 160 TA}

  - id: piers
    type: Person
    name: Piers Raventhorne
    aliases: [{value: Wyrmsbane, valid_from: 203 TA}]
    summary: A beekeeper who reasoned that enough smoke would put anything to sleep.
    relations:
      - {type: MEMBER_OF, to: house_vyr}
      - {type: KILLED, to: skarrow, at: 203 TA}

  - id: aldric_younger
    type: Person
    name: General Aldric Raventhorne the Younger
    culture: Valdorni
    tier: noble
    summary: Won one great battle and lost one great siege, and was compared with his namesake after both.
    relations:
      - {type: MEMBER_OF, to: house_vyr}
      - {type: NAMED_AFTER, to: aldric}
      - {type: RIVAL_OF, to: general_kael, valid_from: 380 TA, valid_until: 391 TA}
      - {type: FRIEND_OF, to: general_kael, valid_from: 392 TA}

  - id: nessa
    type: Person
    name: Nessa Raventhorne
    tier: noble
    title: {value: Lady of Thornwall, valid_from: 447 TA}
    summary: Inherited a fortress at eleven, because her father preferred pots. She has begun asking where the sword went.
    relations:
      - {type: LEADS, to: house_vyr, valid_from: 447 TA}
      - {type: HEIR_OF, to: mirren}

  # Those who married in
  - id: sigrun
    type: Person
    name: Sigrun Rimeborn
    gender: female
    born: 259 SA
    died: 336 SA
    summary: {valid_from: 336 SA, value: "A chieftain's daughter who kept Thornwall and the clans at peace by shouting at both. The alliance outlived her by two years."}
    relations:
      - {type: MEMBER_OF, to: rime_clans}

  - id: tobren_sarn
    type: Person
    name: Tobren Sarn
    gender: male
    born: 135 TA
    died: 199 TA
    summary: The finest duellist of House Sarn, remembered for the one duel he didn't fight.
    relations:
      - {type: MEMBER_OF, to: house_sarn}

  - id: jory_marl
    type: Person
    name: Jory Marl
    gender: male
    born: 374 TA
    died: 441 TA
    summary: Came to Thornwall to retile a stove, and left clay fingerprints on the family for good.
    relations:
      - {type: BORN_IN, to: Mardonar}
      - {type: MENTOR_OF, to: roland_raventhorne, valid_from: 418 TA, valid_until: 425 TA}

  # The usurpers and their heirs
  - id: morcant_sarn
    type: Person
    name: Morcant Sarn
    aliases: [The Guest]
    gender: male
    born: c. 300 SA  # approximate
    died: 366 SA
    summary: {valid_from: 340 SA, value: "Took a kingdom between the fish and the roast. He never again ate anything he had not cooked himself."}
    relations:
      - {type: MEMBER_OF, to: house_sarn}
      - {type: FOUNDED, to: crimson_pact, at: 338 SA}
      - {type: PARENT_OF, to: ravenna_sarn}
      - {type: WORSHIPS, to: asmodeus, valid_from: 335 SA}
      - {type: KILLED, to: osric, at: "30th of Longnight, 340 SA"}
      - {type: KILLED, to: brannoc, at: "30th of Longnight, 340 SA"}

  - id: ravenna_sarn
    type: Person
    name: Ravenna Sarn
    gender: female
    born: 334 SA
    died: 409 SA
    summary: A better ruler than her father deserved. She paid a dragon one sword to leave the harvest alone.
    relations:
      - {type: MEMBER_OF, to: house_sarn}
      - {type: SUCCEEDED, to: morcant_sarn, at: 366 SA}
      - {type: ENEMY_OF, to: ysolde, valid_from: 361 SA}

  - id: general_kael
    type: Person
    name: General Kael
    gender: male
    born: 335 TA
    died: 409 TA
    tier: noble
    summary: The Pact's most patient soldier. In retirement he refought his battles with the younger Aldric by post.
    relations:
      - {type: MEMBER_OF, to: crimson_pact, valid_from: 353 TA}

  # Mardsville and the coast
  - id: vex_silent
    type: Person
    name: Vex the Silent
    born: 349 TA
    died: between 419 TA and 423 TA  # uncertain: asked about 421 TA, the answer is "possibly"
    summary: Gave orders in chalk and wiped them off with a sleeve.
    observations: [{valid_from: 423 TA, value: "There were three funerals, and Vex was seen at two."}]
    relations:
      # A tier on a membership counts within that faction only.
      - {type: MEMBER_OF, to: crimson_hand, tier: inner_circle, valid_from: 371 TA}
      - {type: LIVES_IN, to: Mardsville}
      - {type: MENTOR_OF, to: alessia_dusk, valid_from: 378 TA, valid_until: 384 TA}
      - {type: STOLE, to: sword_eventide, at: "2nd of Seedwake, 385 TA"}

  - id: alessia_dusk
    type: Person
    name: Alessia Dusk
    gender: female
    born: 360 TA
    died: 438 TA
    summary: Worked as a laundress in six great houses, and learned more from the pockets than most spies do from the post.
    relations:
      - {type: MEMBER_OF, to: crimson_hand, tier: outer_circle, valid_from: 378 TA}
      - {type: SPIES_ON, to: crimson_pact, valid_from: 386 TA, valid_until: 390 TA}

  - id: garrick
    type: Person
    name: Garrick the Cooper
    gender: male
    born: 362 TA
    tier: commoner
    summary: Has made barrels for seventy years, and never wondered why Captain Yara wants hers with two bottoms.
    relations:
      - {type: LIVES_IN, to: Mardsville}
      - {type: FRIEND_OF, to: yara, valid_from: 383 TA}

  - id: yara
    type: Person
    name: Captain Yara
    gender: female
    born: 361 TA
    tier: smuggler_inner
    summary: Has outlived four harbourmasters and sent flowers for each. She props her cabin window open with a very fine sword.
    relations:
      - {type: LEADS, to: saltwake_company, valid_from: 384 TA}
      - {type: CAPTAIN_OF, to: honest_herring, valid_from: 382 TA}  # declared in lore.yaml
      - {type: LIVES_IN, to: Gullhaven}

  # Makers, monks and monsters
  - id: odo_pell
    type: Person
    name: Odo Pell
    gender: male
    born: 41 SA
    died: 117 SA
    summary: A salt pedlar with the only true scales in Valdorn. He lent the Vyrs the price of a kingdom, at four percent.
    relations:
      - {type: FOUNDED, to: merchants_guild, at: 72 SA}
      - {type: ANCESTOR_OF, to: elara}

  - id: hesper
    type: Person
    name: Hesper Coalbright
    gender: female
    born: 70 SA
    died: 141 SA
    summary: Forged one perfect sword, disliked what people did with it, and made hinges for the rest of her life.
    relations:
      - {type: CREATED, to: sword_eventide, at: 112 SA}
      - {type: DISCOVERED, to: Voldramir, at: 104 SA}
      - {type: WORSHIPS, to: ilmara}

  - id: brother_anselm
    type: Person
    name: Brother Anselm
    gender: male
    born: 231 SA
    died: 303 SA
    summary: The only monk to go down among the dead and come back with company. He was afraid of the dark all his life.
    relations:
      - {type: LEADS, to: lantern_order, valid_from: 270 SA, valid_until: 303 SA}
      - {type: RESCUED, to: lyra, at: 281 SA}
      - {type: VISITED, to: The Stillwater, at: 281 SA}

  - id: ilmara
    type: Deity
    name: Ilmara
    aliases: [The Kiln Mother]
    tier: mythic
    summary: Threw the world on a wheel and has not yet fired it, which is why things can still change.
    relations:
      - {type: PATRON_OF, to: Mardonar}
      - {type: CREATED, to: Voldramir, at: 1st_age}

  - id: skarrow
    type: Creature
    name: Skarrow the Ashwing
    species: Dragon
    born: 1st_age  # a date can be a whole era
    died: 203 TA
    summary: Collected swords, and arranged them by the sound they made when dropped.
    relations:
      - {type: LIVES_IN, to: Black Spire Pass}
      - {type: PRODUCES, to: dragonbone, valid_from: 203 TA}

  - id: veilborn
    type: Species
    name: Veilborn
    summary: Grey-eyed people from the far side of the mirror. They age slowly, though the gift fades in their children.
    relations:
      - {type: LIVES_IN, to: The Gloaming}
