# Words by which a question asks for a relation or a property, beside the words of its own name.

PARENT_OF: father mother parent son daughter child children kid family sire
ADOPTIVE_PARENT_OF: father mother parent son daughter child children raised family
SIBLING_OF: brother sister twin family
SPOUSE_OF: marry married marriage wed wedded wife wives husband widow family
LOVER_OF: affair mistress sweetheart
ENEMY_OF: foe hate feud
MENTOR_OF: teach taught teacher apprentice pupil master trained
SERVES: work servant master
EMPLOYS: work hired boss
OWES: debt
SPIES_ON: spy informer
IMPRISONED: prison jailed captive
BETRAYED: traitor betrayal treachery
RESCUED: saved
KILLED: murder murdered slay slew slain assassinated poisoned death die died dead
MEMBER_OF: belong join joined faction
LEADS: led leader head chief boss runs charge
FOUNDED: built established
RULED: king queen lord lady reign throne govern monarch charge
HOLDS_TITLE: held holds
CONTROLS: runs behind charge
ALLIED_WITH: ally allies alliance
AT_WAR_WITH: fight fighting enemy
LOCATED_IN: where find
LIVES_IN: where dwell reside find
HEADQUARTERED_IN: where base hideout lair
BORN_IN: birth
DIED_IN: death
BURIED_IN: grave
OCCURS_IN: where
FOUGHT_IN: fight
WITNESSED: saw seen
POSSESSES: own owner hold held carry wield bear bearer keep
OWNS: belong
CREATED: made make forged built
STOLE: steal thief theft took robbed
WROTE: write author
WORSHIPS: god faith pray

name: called identity
alias: name called identity really
born: when birth old age
died: when death dead alive killed
founded: when old
started_at: when begin began
ended_at: when

# Words that say nothing of what a question is about.
filler: >-
  anything something everything else ever really truly actually please say said think heard hear happened
  happen happens going these days now today currently still much many more most some kind sort like just
  story news rumour rumours rumor rumors true truth describe explain am would could should shall may might
  must not no yes so if than then here into out up who's whos whats what's wheres hello greetings good well
