# How questions are worded. Endings such as -s, -ed and -ing need not be listed.

# Words that ask for a relation or a property, beside the words of its own name. Each reads the way that
# its heading does: Ann's `father` is PARENT_OF Ann, and her `son` is CHILD_OF her. A word that fits both
# ways stands under both names.
asking:
  PARENT_OF: father mother dad mum mom sire family kin
  CHILD_OF: son daughter children kid family kin
  ADOPTIVE_PARENT_OF: father mother raised family
  ADOPTED_BY: son daughter child children family
  GUARDIAN_OF: raised
  SIBLING_OF: brother sister twin family kin
  SPOUSE_OF: marry marriage wed wedded wife wives husband widow family
  LOVER_OF: affair mistress sweetheart
  ENEMY_OF: foe hate feud
  RIVAL_OF: enemy foe
  MENTOR_OF: teach taught master trained
  STUDENT_OF: apprentice pupil
  SERVES: work servant
  SERVED_BY: master boss
  EMPLOYS: hired boss
  EMPLOYED_BY: work
  OWES: owed debt
  OWED_BY: debt
  SPIES_ON: spy spied informer
  IMPRISONED: prison jailed
  IMPRISONED_BY: prisoner captive
  BETRAYED: traitor betrayal treachery
  RESCUED: saved
  KILLED: murder murdered murderer slay slew slain assassinated poisoned death die died dead
  KILLED_BY: victim death die died dead
  MEMBER_OF: belong join work
  HAS_MEMBER: faction
  LEADS: head chief boss run charge rule command
  FOUNDED: built established started
  RULED: king queen lord lady reign govern monarch charge run lead control hold held sit
  HOLDS_TITLE: held
  CONTROLS: run behind charge rule hold held
  ALLIED_WITH: ally alliance
  AT_WAR_WITH: fight fought enemy
  LOCATED_IN: where live
  PART_OF: where
  LIVES_IN: where dwell reside
  HEADQUARTERED_IN: where base hideout lair
  HEADQUARTERS_OF: base hideout lair
  BORN_IN: birth
  DIED_IN: die death
  DEATHPLACE_OF: death
  TOMB_OF: grave
  OCCURS_IN: where
  FOUGHT_IN: fight
  WON: win winner
  LOST: lose
  WITNESSED: saw seen
  DISCOVERED: found
  POSSESSES: has have had got own hold held carry wield bear keep
  POSSESSED_BY: where belong
  OWNS: has have had run
  OWNED_BY: belong
  CREATED: creator made make forged built
  STOLE: steal thief theft took robbed
  WROTE: write author
  WORSHIPS: pray faith
  WORSHIPPED_BY: god goddess faith
  name: called identity
  alias: name called identity nickname
  born: when birth old age alive
  died: when die death dead alive
  founded: when old
  created: when old made forged built
  started_at: when begin began
  ended_at: when end

# Words that the stemmer keeps apart. The first of each pair asks for whatever the second does.
pairs: {
  apprenticed: apprentice, bearer: bear, brewer: brew, builder: built, caster: cast,
  destroyer: destroyed, discovery: discovered, dweller: dwell, employer: employs, fighter: fight,
  forger: forged, founder: founded, giver: gives, healer: heal, holder: hold,
  hunter: hunt, keeper: keep, killer: killed, leader: lead, loser: lose,
  lover: love, loved: lover, maker: make, monarchy: monarch, owner: own,
  rescuer: rescued, robber: robbed, ruler: ruled, seller: sell, slayer: slay,
  speaker: speak, succeeds: succeeded, teacher: teach, trader: trade, trainer: trained,
  wielder: wield, worker: work, writer: write
}
