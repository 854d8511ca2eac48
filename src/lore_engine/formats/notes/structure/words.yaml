# The words by which a note's structure is understood. What a label means is for lore.yaml to say.

# What a heading is about, if the lines under it still speak of the note's own subject. Plurals count.
# Under any other heading, such as `Captain Bram` or `Ideas`, a labelled line may be about anything.
sections: >-
  about administration affiliation allegiance appearance aspect association at attribute background backstory basic
  bio biography block bond box card character characteristic circle combat command commerce composition connection
  contact context creation culture customer data dataview defence defense demographic demography description detail
  diplomacy dossier economy entry essential fact faith family feature general geography glance governance government
  hierarchy history holding identity info infobox information intro introduction leadership life link location logistic
  lore member membership meta metadata military miscellaneous network note npc operation organisation organization
  origin overview ownership people personal personality personnel place political politic population power profile
  property rank reference relation relationship religion resource role rule service sheet sidebar snapshot social
  society staff standing stat statblock statistic status structure summary territory tie trade trait vital

# Words that do not change what a label or a heading means.
fillers: >-
  a active additional all an associated basic best bitter close core current dm early elder eldest famous full gm good
  her his important its key known late little local longtime main major minor my noteworthy notable of official older
  oldest only other our primary principal private prominent recurring regional secondary secret secrets senior significant
  some spoiler spoilers supreme sworn the their true trusted twin younger youngest

# What is said under or beside these is not known to be so.
doubts: >-
  aborted alleged allegedly alternate alternative apparent apparently applicant aspiring believe believed brainstorm candidate claim claimed
  claiming cover could disguised disputed draft dream eventual example fake false future hook hopeful idea if infiltrating
  legend likely maybe might myth never no not perhaps plan planned posing possible possibly potential presumably presumed
  pretend pretending probable probably proposed prospective question rejected reportedly reputed reputedly rumor
  rumored rumour rumoured speculation speculative suggested suggestion supposed supposedly suspect suspected target tbc
  tbd template theory think thought todo uncertain unconfirmed unverified wannabe wanted would

# These say that a relation is over.
former: >-
  annulled banished defected departed deposed deserted disbanded dismissed divorced ended ex exiled expelled fired
  former formerly historical kicked left once ousted past previous previously quit resigned retired

# These say that kin are not so by birth.
not_by_birth: adopted adoptive blood foster god godchild goddaughter godfather godmother godparent godson honorary law step
  stepbrother stepchild stepdaughter stepfather stepmother stepsister stepson surrogate sworn ward

# These may stand before a linked name.
titles: >-
  abbess abbot admiral archmage baron baroness bishop brother captain chancellor chief commander count countess currently dame
  doctor dr duchess duke earl elder emperor empress father general governor guildmaster high house jarl king lady
  lieutenant lord madam magister marshal master mayor mistress mother mr mrs now priest priestess prince princess
  professor queen royal saint ser sergeant sir sister the warden

# A label that ends in one of these is a phrase, and no one's title.
prepositions: against at by for from in into near of on over to under with

compass: east north northeast northwest south southeast southwest west

# A folder with one of these in its name holds places that are outside the place above it.
outside: adjacent around beyond bordering distant foreign near nearby neighbor neighboring neighbour neighbouring outside
  related surrounding

# A folder whose name has only these, and fillers, sorts places by kind, and is no place itself.
kinds: >-
  and area atlas building business campaign castle city continent country district dungeon empire establishment forest gazetteer
  index inn interest island kingdom lake land landmark map mountain nation neighborhood neighbourhood plane planet poi point
  province realm region river ruin sea setting settlement shop site state store subregion tavern temple town village
  wilderness world

# A note with one of these after the name of its folder stands for that folder.
overviews: home hub index info main moc overview summary

# The head of a column that names what each row is about.
name_columns: character member name npc pc person who
# The head of a column of values, in a table of labels and values.
value_columns: answer data description detail entry info information link note stat value

aliases: aka alias also_known_as alternate_name alternative_name epithet known_as moniker nickname other_name

# Values that a template leaves behind.
blanks: blank empty n_a na nil no_one nobody none not_applicable not_known null placeholder tba tbc tbd todo undecided unk
  unknown unnamed unspecified various x xx xxx
