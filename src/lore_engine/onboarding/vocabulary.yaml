# What people call things in their notes. Case, spaces, punctuation, numbering and plurals do not matter.

# Names of folders and tags, and values of a type key. A type's own name always counts.
types:
  Person: [character, people, cast, dramatis personae, figure, individual, protagonist, antagonist, villain, hero, noble, ruler, monarch, member, resident, personality, char, contact, suspect, person of interest]
  NPC: [non player character, nonplayer character, non player]
  PlayerCharacter: [pc, player, party member, adventurer, player char, investigator]
  Deity: [god, goddess, demigod, divinity, pantheon, saint, demon lord, archdevil, great old one, outer god, elder god]
  Creature: [monster, beast, bestiary, animal, fauna, undead, fiend, aberration, monstrosity, legendary being]
  Species: [race, ancestry, playable race]
  Faction: [organization, organisation, org, group, cult, order, gang, clan, tribe, government, society, alliance, crew]
  Organization: [company, corporation, corp, megacorp, megacorporation, institution, agency]
  House: [noble house, great house]
  Nation: [country, empire, state, polity, republic, city state]
  Religion: [faith, sect, denomination, religious order]
  Army: [regiment, legion, fleet]
  Party: [adventuring party]
  Lineage: [family, dynasty, bloodline]
  Location: [place, geography, atlas, gazetteer, locale, site, poi, point of interest, district, neighborhood, neighbourhood, place of interest, dungeon, planet, moon, star system, galaxy, space station, station, solar system, asteroid]
  Region: [subregion, province, territory, county, duchy, area, land, island, sector]
  Kingdom: [realm]
  Settlement: [town, village, hamlet, outpost, colony, township]
  City: [metropolis, capital city]
  Building: [shop, store, tavern, inn, temple, shrine, castle, fortress, establishment, residence, business, pub, restaurant, brothel, smithy, forge, bakery, workshop, warehouse, library, academy, observatory, chapel, cathedral, monastery, palace, manor, mansion, estate, tower, watchtower, keep, fort, stronghold, barracks, guardhouse, guildhall, city hall, town hall, embassy, office, prison, hideout, safehouse, structure]
  Landmark: [ruin, mountain, river, lake, forest, sea, ocean, monument, cave, swamp, desert, natural feature]
  Plane: [dimension, demiplane, plane of existence]
  Event: [timeline, historical event, incident, encounter, era]
  War: [conflict]
  Festival: [holiday, holy day, celebration]
  Quest: [mission, adventure, side quest, sidequest, job, bounty, case, case file, investigation, heist, gig]
  Session: [session note, session log, session journal, session recap, session summary, session report, game session, game log, play log, play session, adventure log, campaign log, campaign journal, campaign diary, recap]
  Item: [object, thing, magic item, equipment, gear, loot, treasure, armor, armour, potion, wondrous item, consumable]
  Artifact: [artefact, relic]
  Document: [literature, book, letter, handout, law]
  Vehicle: [ship, starship, spaceship, airship, vessel]
  Material: [substance, mineral]
  Spell: [ritual, cantrip]
  Culture: [ethnicity, ethnic group]
  Concept: [technology, myth, legend, philosophy]

# Keys that may hold a note's type, where `type` does not.
type_keys: [note type, entity type, kind, category, file class, note icon, template, class, is a]

# What a key that names other notes may mean, read as "this note RELATION that one". The first that
# fits the types at both ends is taken. A key that is the name of a type counts as `location` or `faction`.
relations:
  - {keys: &where [location, located in, located, where, whereabouts, last seen], means: [OCCURS_IN], on: [Event]}
  - {keys: *where, means: [LOCATED_IN]}
  - {keys: [nation], means: [OCCURS_IN], on: [Event]}
  - {keys: [nation, nationality, citizenship], means: [MEMBER_OF], on: [Person], to: [Nation]}
  - {keys: [nation], means: [LOCATED_IN]}
  - {keys: [system], means: [LOCATED_IN], on: [Location], to: [Location]}
  - {keys: [parent], means: [CHILD_OF, LOCATED_IN, BRANCH_OF, PART_OF]}
  - {keys: [child, children], means: [PARENT_OF, CONTAINS, HAS_BRANCH, HAS_PART]}
  - {keys: [sublocation, notable location, contains], means: [CONTAINS]}
  - {keys: [father], means: [FATHER_OF], inverse: true}
  - {keys: [mother], means: [MOTHER_OF], inverse: true}
  - {keys: [son, daughter, offspring, issue, kid], means: [PARENT_OF]}
  - {keys: [sibling, brother, sister, twin], means: [SIBLING_OF]}
  - {keys: [spouse, wife, wives, husband, consort, married to], means: [SPOUSE_OF]}
  - {keys: [betrothed, fiance, fiancee, engaged to], means: [BETROTHED_TO]}
  - {keys: [lover, paramour], means: [LOVER_OF]}
  - {keys: [love interest], means: [LOVES]}
  - {keys: [ancestor], means: [DESCENDANT_OF]}
  - {keys: [descendant], means: [ANCESTOR_OF]}
  - {keys: [family], means: [MEMBER_OF, RELATED_TO]}
  - {keys: [relative, kin, related, see also], means: [RELATED_TO]}
  - {keys: [guardian], means: [WARD_OF]}
  - {keys: [heir], means: [HAS_HEIR]}
  - {keys: [friend], means: [FRIEND_OF]}
  - {keys: [enemy, foe, nemesis], means: [ENEMY_OF]}
  - {keys: [rival], means: [RIVAL_OF]}
  - {keys: [ally], means: [ALLIED_WITH]}
  - {keys: [acquaintance, contact], means: [KNOWS], to: [Person, Creature, Faction]}
  - {keys: [mentor, teacher], means: [STUDENT_OF]}
  - {keys: [student, apprentice, pupil, protege], means: [MENTOR_OF]}
  - {keys: [employer, works for], means: [EMPLOYED_BY]}
  - {keys: [employee, staff], means: [EMPLOYS]}
  - {keys: [master, superior, reports to], means: [SERVES]}
  - {keys: [liege, overlord, suzerain], means: [VASSAL_OF]}
  - {keys: [vassal], means: [LIEGE_OF]}
  - {keys: [killer, murderer, slain by], means: [KILLED_BY]}
  - {keys: [faction, affiliation, allegiance, membership, belongs to], means: [MEMBER_OF], on: [Person, Creature, Faction, Lineage, Untyped]}
  - {keys: [affiliation, allegiance], means: [SERVES], on: [Person, Creature], to: [Person]}
  - {keys: [allegiance, belongs to], means: [CONTROLLED_BY], on: [Location], to: [Faction, Lineage]}
  - {keys: [faction], means: [HAS_PRESENCE_OF], on: [Location, Plane], to: [Faction]}
  - {keys: [steward], means: [HAS_MEMBER], on: [Faction], to: [Person]}
  - {keys: [steward], means: [SERVED_BY], on: [Person], to: [Person]}
  - {keys: [assistant], means: [EMPLOYS], on: [Person, Location], to: [Person]}
  - {keys: [member], means: [HAS_MEMBER]}
  - {keys: [leader, head, chief, boss, leadership, guildmaster, captain], means: [LED_BY, COMMANDED_BY]}
  - {keys: [mayor, governor], means: [LED_BY], on: [Location, Nation, Untyped]}
  - {keys: [commander, general], means: [COMMANDED_BY]}
  - {keys: [ruler, monarch, king, queen, emperor, empress, sovereign, lord], means: [RULED_BY]}
  - {keys: [rules, ruler of], means: [RULED]}
  - {keys: [founder], means: [FOUNDED_BY], on: [Faction, Lineage, Location, Plane, Culture, Event, Concept, Untyped]}
  - {keys: [predecessor], means: [SUCCEEDED]}
  - {keys: [successor], means: [SUCCEEDED_BY]}
  - {keys: [dominion, controller, governed by], means: [CONTROLLED_BY]}
  - {keys: [trade partner, trading partner], means: [TRADES_WITH]}
  - {keys: [capital], means: [HAS_CAPITAL]}
  - {keys: [hq, headquarters, base, seat, based in, base of operations], means: [HEADQUARTERED_IN, LIVES_IN]}
  - {keys: [home, residence, habitat, lair], means: [LIVES_IN]}
  - {keys: [resident, inhabitant], means: [HOME_OF]}
  - {keys: [birthplace, place of birth, hometown, homeworld, origin], means: [BORN_IN]}
  - {keys: [deathplace, place of death], means: [DIED_IN]}
  - {keys: [burial place, buried, resting place], means: [BURIED_IN]}
  - {keys: [neighbor, neighbour, border], means: [BORDERS, ADJACENT_TO]}
  - {keys: [connection, exit], means: [CONNECTED_TO]}
  - {keys: [participant, involved, attendee, present], means: [HAD_PARTICIPANT]}
  - {keys: [character, npc, people, faction, cast, ally, enemy], means: [HAD_PARTICIPANT], on: [Event]}
  - {keys: [character, npc, people], means: [HAS_MEMBER, HOME_OF]}
  - {keys: [combatant, belligerent], means: [FOUGHT_BY]}
  - {keys: [victor, winner], means: [WON_BY]}
  - {keys: [witness], means: [WITNESSED_BY]}
  - {keys: [signatory], means: [SIGNED_BY]}
  - {keys: [cause], means: [CAUSED_BY]}
  - {keys: [owner, proprietor], means: [OWNED_BY], on: [Location, Item, Creature, Faction, Untyped]}
  - {keys: [owned location, property, holding], means: [OWNS]}
  - {keys: [wielder, bearer, holder, held by, carried by, attuned to, attuned by, wielded by, worn by], means: [POSSESSED_BY]}
  - {keys: [inventory, possession, item, equipment, weapon, wields], means: [POSSESSES]}
  - {keys: [creator, maker, made by, forged by, built by, inventor], means: [CREATED_BY]}
  - {keys: [author, writer], means: [WRITTEN_BY]}
  - {keys: [material], means: [MADE_OF]}
  - {keys: [worship, deity, god, patron deity], means: [WORSHIPS], on: &faithful [Person, Creature, Faction, Lineage, Culture, Species, Location]}
  - {keys: [religion, faith], means: [PRACTICES, WORSHIPS], on: *faithful}
  - {keys: [worshipper, worshiper], means: [WORSHIPPED_BY]}
  - {keys: [patron], means: [HAS_PATRON]}
  - {keys: [spell], means: [CASTS]}
  - {keys: [language], means: [SPEAKS]}
  - {keys: [species, race, ancestry], means: [OF_SPECIES]}
  - {keys: [culture, ethnicity], means: [OF_CULTURE]}
  - {keys: [title], means: [HOLDS_TITLE]}

# Words after a relation's key that make another key its date, as in `spouse2_marriage_date`.
relation_dates:
  valid_from: [marriage date, married, wedding date, start date, start, from, since]
  valid_until: [divorce date, divorced, annulment date, end date, end, until]

# Words in front of a key that leave its meaning as it is.
key_prefixes: [current, primary, main, which, associated, notable, known, key, home]

# Keys that date a beginning or an end. With `on`, only for those types.
dates:
  - {property: born, keys: [born, birth, birthdate, birthday, date of birth, dob, birth year, year of birth, year born, date born]}
  - {property: died, keys: [died, death, death date, date of death, dod, death year, year of death, year died, date died]}
  - {property: founded, keys: [founded, founding, founding date, date founded, year founded, founded in, foundation, established, formed, built, settled, colonized, colonised, chartered]}
  - {property: dissolved, keys: [dissolved, disbanded, dissolution, date dissolved]}
  - {property: created, keys: [forged, crafted, made, written, launched], on: [Item]}
  - {property: destroyed, keys: [destroyed, razed, destruction]}
  - {property: started_at, keys: [started at, start date, start, started, began, begin, fc date, fc start, aat event start date, event date, date, when, occurred, year], on: [Event]}
  - {property: ended_at, keys: [ended at, end date, end, ended, fc end, aat event end date], on: [Event]}

# Values that say that something has ended, without saying when. Keys match by their ending.
endings:
  - {property: died, keys: [status, condition, state, vitality, fate], values: [dead, deceased, killed, slain, died, kia, murdered], on: [Person, Creature]}
  - {property: died, keys: [alive, living], values: ["false", "no"], on: [Person, Creature]}
  - {property: died, keys: [dead, deceased], values: ["true", "yes"], on: [Person, Creature]}
  - {property: dissolved, keys: [status, condition, state], values: [disbanded, dissolved, defunct, extinct, destroyed], on: [Faction, Lineage]}
  - {property: destroyed, keys: [status, condition, state], values: [destroyed, razed], on: [Location, Item]}

# Values that make a whole note the author's alone.
# Here "true" and "false" stand for any way of saying yes and no.
hiding:
  - {keys: [hidden, unrevealed, classified, confidential, draft, is draft, unpublished], values: ["true"]}
  - {keys: [public, publish, published, dg publish, share, revealed, discovered, visible, player visible, known to players, player known, player facing], values: ["false"]}
  - {keys: [visibility, access, audience], values: [gm, dm, gm only, dm only, private, secret, hidden, author]}

# Flags of publishing tools that leave a note unpublished unless it says yes.
publishing: [publish, dg publish, share, public, quartz publish, mkdocs publish]

# Keys that are about the note, and not about the world.
housekeeping: [icon, banner, banner x, banner y, banner icon, sticker, color, obsidian ui mode, obsidian editing mode, note icon, dg home, permalink, updated, date created, date modified, last modified, last updated, creation date, modification date, statblock, map marker, kanban plugin, fc calendar, calendar link, word count, uid]

# Keys that hold a picture of what the note is about.
picture_keys: [art, image, img, portrait, cover, thumbnail, token]

secret:
  # Anywhere in the name of a folder, tag, heading, callout or key.
  phrases: [behind the screen, behind the scenes, keeper note, keeper's note, keeper only, keeper info, storyteller note, referee note, narrator note, author note, author's note, author only, not for player, players don't know, unrevealed, plot hook, adventure hook, quest hook, story hook, plot thread, plot twist, hidden agenda, hidden motive, hidden truth, true identity, real identity, true name, true nature, true motive, true allegiance, real allegiance, true loyalty, what really happened, session prep, campaign plan, future plan, future session, for next session, for next time]
  # As the whole of such a name.
  names: [hidden, truth, twist, plot, hook, reveal, prep, planning, next session, next time, confidential, classified]
  # As the whole of a heading. As a tag, it only says that a note is unfinished.
  headings: [to do, todo]

folders:
  books: [manuscript, chapter, scene, novel]
  # Beside one of those, these make it a folder of drafts.
  discarded: [old, cut, deleted, unused, discarded, archive, archived, backup]
  drafts: [draft, wip, work in progress, idea, brainstorm, brainstorming, scratch, scratchpad, non canon, cut content]
  tooling: [template, templater, script, snippet, excalidraw, trash, file class, dataview, quickadd, meta bind, plugin, logseq]
  # These count as the last word of a longer name, too.
  endings: [template, draft, attachment]
  # Only if they hold nothing that could be lore.
  attachments: [attachment, asset, image, img, media, picture, art, token, file, resource, audio, pdf]

# A file or folder whose name begins or ends with one of these is about a book, and no part of it.
not_prose: [note, outline, synopsis, summary, summaries, research, character, cast, location, worldbuilding, timeline, todo, beat, plot, index, toc, content, glossary, bible, readme, license, licence, copying, recap, log]
draft_tags: [draft, wip, non canon, idea]
boilerplate: [readme, license, licence, changelog, contributing]

# Where Obsidian and its plugins note their template folders.
template_settings:
  .obsidian/templates.json: folder
  .obsidian/plugins/templater-obsidian/data.json: templates_folder

calendar_plugins: [.obsidian/plugins/calendarium/data.json, .obsidian/plugins/fantasy-calendar/data.json]

common_era: [BC, BCE, AD, CE]
