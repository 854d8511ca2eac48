# What the labels and headings in the text of a note mean. Those that are not here mean what the same key does
# in vocabulary.yaml. As there, the first meaning that fits the types at both ends is taken.
#   plural     only in the plural, which turns some words round: `Region` is around a note, and `Regions` are in it
#   any_kind   also as the last word of a longer label, as in `Ritual Sites`
#   stops      these words do not go on to mean what they do in vocabulary.yaml
# With no `means`, a word means nothing on those types.
labels:
  - {keys: [containing folder], means: [LOCATED_IN], on: [Location, Nation], to: &places [Location, Plane, Nation]}

  # Places
  - keys: &sites [location, place, site, sublocation, point of interest, poi, landmark, region, subregion, province, territory, area,
      district, ward, quarter, neighborhood, neighbourhood, settlement, city, town, village, building, shop, store, tavern, inn, temple,
      establishment, business, dungeon, ruin, island, continent, nation, kingdom, country, planet, moon, system, world, station, room, castle, port, place of interest,
      place of note, location of note, site of interest, location of interest, keyed location, geographic feature, location within]
    plural: true
    means: [CONTAINS]
    on: *places
    to: *places
  - {keys: [location, place, site, setting, location visited, place visited], plural: true, means: [OCCURS_IN], on: [Event], to: *places}
  - {keys: [territory, domain, turf, controlled territory, controls, land], means: [CONTROLS], on: [Faction, Lineage], to: *places}
  - {keys: [hideout, safehouse, safe house, sanctum, outpost, base, site, stronghold, chapterhouse, operational point], plural: true, any_kind: true, means: [OPERATES_IN], on: [Faction], to: *places}
  - {keys: [operates in, active in, area of operation, operating area, presence, hideout], means: [OPERATES_IN], on: [Faction], to: *places}
  - {keys: [location], plural: true, means: [OPERATES_IN], on: [Faction], to: *places}
  - {keys: [headquarters, hq], means: [HEADQUARTERED_IN], on: [Faction, Lineage, Untyped], to: *places}
  - {keys: *sites, plural: true}
  - {keys: [part of, within, inside, found in, situated in], means: [LOCATED_IN], on: [Location, Nation], to: *places}
  - {keys: [part of], means: [MEMBER_OF], on: [Person], to: [Faction, Lineage]}
  - {keys: [part of], means: [PART_OF]}
  - {keys: [setting, venue, battlefield, theater, theatre], means: [OCCURS_IN], on: [Event], to: *places}
  - {keys: [capital city, capitol, seat of power, seat of government], means: [HAS_CAPITAL], on: [Location, Faction], to: [Location]}
  - {keys: [seat], means: [HAS_CAPITAL], on: *places, to: [Settlement]}
  - {keys: [bordering region, neighboring region, neighbouring region, neighboring nation, neighbouring nation, adjacent region, adjacent], means: [BORDERS], on: *places, to: *places}
  - {keys: [connection, exit, connected location, connects to, leads to], means: [CONNECTED_TO], on: [Location], to: [Location]}
  - {keys: [residence, lives, lives at, lives on, based at, based on, resides, resides in, dwelling, home base, based], means: [LIVES_IN], on: &beings [Person, Creature], to: *places}
  - {keys: [origin, homeland, place of origin, birth place, born at, born on, native of, hails from], means: [BORN_IN], on: [Person], to: *places}

  # Who belongs where
  - {keys: [leadership, council, ruling council], means: [LED_BY, HAS_MEMBER], on: [Faction, Lineage], to: &people [Person, Creature]}
  - {keys: [captain, commander, general, officer, lieutenant, agent, operative, custodian, elder, priest, soldier, knight, initiate, recruit, councillor, councilor], plural: true, any_kind: true, means: [HAS_MEMBER], on: [Faction], to: *people}
  - {keys: [captain, commander, general, chief, head, lord, master], plural: true}
  - {keys: [member], plural: true, any_kind: true, means: [HAS_MEMBER], on: &groups [Faction, Lineage], to: [Person, Creature, Faction, Lineage]}
  - {keys: [member nation, member state, member faction, member house, member guild], means: [HAS_MEMBER], on: *groups, to: *groups}
  - {keys: [npc, character, people, figure, person, occupant], means: [CONTAINS], on: [Building, Landmark], to: *people}
  - {keys: [npc, character, people, figure, person, personality, individual, people of note, person of note, citizen, local, townsfolk, resident, inhabitant, denizen], means: [HOME_OF], on: *places, to: *people}
  - {keys: [associated npc, associated character, associated people], on: *groups}
  - {keys: [crew, roster, hierarchy, inner circle, personnel, staff, rank, rank and file, membership, npc, character, people, figure, individual, follower, clergy, family member, party member, player character, pc, second in command, deputy, lieutenant, first mate, quartermaster, treasurer, spymaster], means: [HAS_MEMBER], on: *groups, to: *people}
  - {keys: [player character, pc, player, party member], means: [HAD_PARTICIPANT], on: [Event], to: *people}
  - {keys: [player character, pc, party member], plural: true, means: [HAS_MEMBER], on: [Untyped, Concept, Setting], to: *people}
  - {keys: [crew, staff, employee, worker, personnel, bartender, barkeep, cook, server], means: [EMPLOYS], on: [Building, Vehicle, Location], to: *people}
  - {keys: [innkeeper, shopkeeper, run by, operated by, operator, manager, director, administrator, warden, abbot, abbess, headmaster, headmistress], means: [LED_BY], on: [Location], to: [Person, Creature, Faction]}
  - {keys: [captain, commander, commanding officer, skipper], means: [LED_BY], on: [Faction], to: *people}
  - {keys: [captain, skipper], means: [COMMANDED_BY], on: [Vehicle], to: *people}
  - {keys: [captain, general, master, lord], on: [Location, Event]}
  - {keys: [guild master, guild leader, gang leader, cult leader, faction leader, grandmaster, grand master, high priest, high priestess, chieftain, warchief, director, president, patriarch, matriarch, head of house, headmaster, headmistress, admiral, chairman, chairwoman, ceo, chief executive, kingpin, ringleader, hierophant], means: [LED_BY], on: *groups, to: *people}
  - {keys: [head of state, duke, duchess, baron, baroness, count, countess, jarl, sultan, regent, lady, ruling house, ruling family, ruling body], means: [RULED_BY], on: *places}
  - {keys: [burgomaster, reeve, chieftain, town leader, president], means: [LED_BY], on: *places, to: *people}
  - {keys: [faction, organization, organisation, group, guild], means: [MEMBER_OF], on: *beings, to: *groups}
  - {keys: [faction, organization, organisation, group, guild, power group, faction present, based here], means: [HAS_PRESENCE_OF], on: [Location, Plane], to: [Faction]}
  - {keys: [faction, organization, organisation, group, guild], plural: true, means: [HAS_PRESENCE_OF], on: [Nation], to: [Faction]}
  - {keys: [faction, organization, organisation, group, guild, house], plural: true, on: [Faction, Lineage, Untyped]}
  - {keys: [crew, knight of, agent of, officer of, soldier of, initiate of, affiliated with, loyalty, faction affiliation, associated group], means: [MEMBER_OF], on: *beings, to: *groups}
  - {keys: [subgroup, sub group, subfaction, sub faction, branch, division, subsidiary, cadet branch], means: [HAS_BRANCH], on: *groups, to: *groups}
  - {keys: [family, relative, kin, family member, family tie], means: [RELATED_TO], on: *beings, to: *beings}
  - {keys: [family], means: [MEMBER_OF], on: *beings, to: *groups}
  - {keys: [family]}

  # Between people
  - {keys: [contact, acquaintance, associate, companion, colleague, friends and family, family and friends], means: [KNOWS], on: *beings, to: *beings}
  - {keys: [allied, allied faction, ally faction, alliance, friends and allies, allies and friends], means: [ALLIED_WITH], on: &powers [Person, Creature, Faction, Lineage, Settlement, Kingdom], to: *powers}
  - {keys: [rival faction, rivalry, competitor], means: [RIVAL_OF]}
  - {keys: [hostile, enemy faction, adversary, archenemy, arch enemy, hostile to, opposed by, enemies and rivals, rivals and enemies], means: [ENEMY_OF]}
  - {keys: [at war], means: [AT_WAR_WITH]}
  - {keys: [parent], means: [CHILD_OF], on: *beings, to: *beings}
  - {keys: [adoptive father, adoptive mother, adoptive parent, foster father, foster mother], means: [ADOPTED_BY]}
  - {keys: [adopted son, adopted daughter, adopted child], means: [ADOPTIVE_PARENT_OF]}
  - {keys: [ward], means: [GUARDIAN_OF], on: *beings, to: *beings}
  - {keys: [married, married to], means: [SPOUSE_OF]}
  - {keys: [girlfriend, boyfriend], means: [LOVER_OF]}
  - {keys: [heir apparent], means: [HAS_HEIR], to: *beings}
  - {keys: [boss, workplace, works at, works for], means: [EMPLOYED_BY], on: *beings}
  - {keys: [servant, minion, henchman, henchmen, subordinate, underling, squire], means: [SERVED_BY], on: *beings, to: *beings}
  - {keys: [answers to, serves, loyal to, sworn to], means: [SERVES]}
  - {keys: [owns, holding], means: [OWNS], to: [Location, Item]}
  - {keys: [rules, rules over, governs], means: [RULED], on: [Person, Faction], to: *places}
  - {keys: [leads, leader of, head of, captain of, commands], means: [LEADS], on: *beings, to: [Faction, Lineage, Location]}
  - {keys: [founder of], means: [FOUNDED]}
  - {keys: [owner of], means: [OWNS]}
  - {keys: [dedicated to, devoted to], means: [WORSHIPS], to: [Deity]}
  - {keys: [follower], means: [WORSHIPPED_BY], on: [Deity], to: [Person, Faction]}
  - {keys: [inventory, possession, item, equipment, weapon, wields, magic item], means: [POSSESSES], on: [Person], to: [Artifact]}

  # Events
  - {keys: [npc present, npc met, character present, player present, faction involved, npc involved, people involved, party involved, assigned to, figure], means: [HAD_PARTICIPANT], on: [Event]}

  # These list what a reader may like to look at, or are words of the rules.
  - keys: [see also, related, connection, exit, origin, inventory, possession, item, equipment, weapon, wields, title, property,
      issue, cause, where, material, character, npc, people, cast, head count, spell]
    stops: true

# A label that has one of these words speaks of others than the note's own.
foreign: [enemy, rival, allied, ally, opposing, hostile, nearby, related, other, foreign, outside, visited, family, non, dead, fallen, lost, missing, of interest, visiting, captured]

# Labels whose values are kept as properties, even if only one note has them.
properties: [species, race, ancestry, heritage, subrace, gender, sex, pronoun, age, class, subclass, level, alignment, occupation, profession,
  job, role, rank, title, height, weight, eye, eye color, eye colour, hair, hair color, hair colour, build, background, status, condition,
  population, size, government, government type, demonym, currency, language, religion, faith, deity, climate, terrain, biome, motto,
  symbol, sigil, color, colour, domain, portfolio, export, import, industry, economy, wealth, defense, defence, rarity, value, cost, price,
  attunement, nationality, ethnicity, culture, player, played by, pronunciation, pronounced, ac, armor class, hp, hit point, cr,
  challenge, challenge rating, speed, sense, threat level, reward, quest giver, disposition, attitude, voice, accent]

# Labels that give another name for what a note is about.
names: [full name, real name, birth name, official name, formal name]

# Words on the arrows of a canvas, read from the tail to the head.
arrows:
  - {keys: [hates, despises, opposes, fights, enemy of], means: [ENEMY_OF]}
  - {keys: [allied, allied to, ally of, allies with], means: [ALLIED_WITH]}
  - {keys: [friends with], means: [FRIEND_OF]}
  - {keys: [at war, war], means: [AT_WAR_WITH]}
  - {keys: [in love with], means: [LOVES]}
  - {keys: [mentors, teaches, trained, trains, taught], means: [MENTOR_OF]}
  - {keys: [hired, hires], means: [EMPLOYS]}
  - {keys: [murdered, kills, slew, assassinated], means: [KILLED]}
  - {keys: [runs, heads], means: [LEADS]}
  - {keys: [in, is in, lies in], means: [LOCATED_IN]}
