# What hints at a note's type, besides the names of types in vocabulary.yaml. Plurals and case do not matter.

# Other keys whose value may name a type, though they say more than that.
kind_keys: [file, entity, page type, subtype, fc category, cssclass, cssclasses, layout]

# What a first sentence may call a person.
roles: [man, woman, boy, girl, child, elf, half-elf, dwarf, halfling, gnome, human, orc, half-orc, tiefling, dragonborn, wizard, mage, sorcerer, warlock, witch, cleric, priest, priestess, paladin, knight, fighter, warrior, soldier, guard, ranger, rogue, thief, assassin, bard, druid, monk, scholar, sailor, captain, king, queen, lord, lady, mayor, leader, owner, innkeeper, bartender, son, daughter, wife, husband, brother, sister]

# Folders that mostly hold one type, and are not named after it.
folders:
  Event: [history]
  Quest: [plot hook, quest hook, plotline]

# A value of `type` that names a person as often as their shop.
trades: [blacksmith, smith, armorer, armourer, weaponsmith, apothecary, alchemist, herbalist, baker, butcher, tailor, jeweler, jeweller, fletcher, bowyer, cobbler, chandler, merchant, trader, grocer, tanner, carpenter, leatherworker, enchanter, brewer, moneylender]

# Kinds of place for which there is no narrower type, whatever their names suggest.
plain_places: [district, neighborhood, neighbourhood, quarter, ward, planet, moon, star system, galaxy]

# The last word of a name, or its word before "of". Those that are also surnames or fancies are `doubtful`.
names:
  Building: [inn, tavern, taphouse, alehouse, pub, shop, emporium, smithy, bakery, apothecary, temple, shrine, chapel, cathedral, monastery, abbey, library, palace, manor, mansion, warehouse, barracks, prison, lighthouse, guildhall, safehouse, brewery, embassy, citadel, fortress]
  Landmark: [mountains, caverns]
  Settlement: [village, town, hamlet]
  City: [city]
  Guild: [guild]
  Faction: [syndicate, cult, brotherhood, sisterhood, clan, tribe, gang]
  Nation: [empire, republic, federation, confederacy, principality, kingdom]
  Kingdom: [kingdom]
  Army: [army, legion, regiment]
  Lineage: [family, dynasty]
  Battle: [battle, siege]
  War: [war, rebellion]
  Treaty: [treaty]
  Festival: [festival, feast]
  Event: [founding, massacre, coronation, assassination]
  Plane: [plane]
  Prophecy: [prophecy]
doubtful:
  Building: [house, hall, keep, castle, tower, forge, mill, estate, lodge, office, academy, archive, arena, bank, bastion, outpost, post, sanctum, store, stables, theatre, theater, vault, workshop]
  Landmark: [forest, woods, river, lake, sea, ocean, bay, mountain, peak, falls, cave, cavern, ruins, marsh, swamp, desert, pass, bridge]
  Region: [isles, islands, coast, plains, valley, vale, wastes, highlands, province, duchy]
  Faction: [order, council, company, circle, league, society, alliance, watch]
  Religion: [church, faith]
  Weapon: [sword, blade, dagger, axe, bow, spear, hammer, mace]
  Item: [ring, amulet, potion, wand, staff, cloak, scroll]
  Document: [letter, journal, diary, tome, book, codex]

# The first word of a name.
first_words:
  Person: [king, queen, prince, princess, lord, lady, sir, dame, duke, duchess, baron, baroness, count, countess, captain, commander, emperor, empress, father, mother, brother, sister, doctor, dr, professor]
  House: [house]
  Landmark: [mount, mt, lake, river]
  Building: [castle, fort]

# Keys and headings that notes of one type tend to have.
parts:
  Person: [race, ancestry, gender, sex, pronouns, occupation, profession, age, born, birthday, spouse, father, mother, personality, backstory, mannerisms, voice, ideals, flaws]
  PlayerCharacter: [player, played by, player name]
  Deity: [domains, portfolio, holy symbol, edicts, anathema, worshippers]
  Creature: [cr, challenge rating, habitat, diet]
  Faction: [members, leader, leadership, headquarters, hq, ranks, hierarchy, founder]
  Location: [climate, terrain, geography, points of interest, notable locations]
  Settlement: [population, districts, mayor]
  Building: [owner, proprietor, staff, menu, wares, services, innkeeper, shopkeeper]
  Item: [rarity, attunement, wielder, cost]
  Spell: [casting time, components, school]
  Quest: [quest giver, reward, objectives]
  Event: [participants, outcome, casualties, aftermath, combatants]

# Keys under which other notes name one of this type. A key that is the name of a type always counts.
named_as:
  Location: [location, located in, current location, home, birthplace, hometown, origin, residence, headquarters, hq, whereabouts]
  Settlement: [capital]
  Faction: [affiliation, allegiance, member of]
  Person: [father, mother, spouse, sibling, leader, ruler, founder, owner, mentor, quest giver]

# Notes that are about the vault: the last word of the name, a tag, or a type.
indexes: [index, list, moc, toc, hub, map of content, table of contents, contents, dashboard, directory, database, roster, tracker, template, folder note, waypoint]
# What a folder's own note may add to the folder's name.
overviews: [overview, index, home, main, summary, moc, about]
# The words of folders that sort a campaign's sessions, and name no campaign.
filing: [session, note, journal, log, recap, summary, prep, plan, planning, played, past, previous, upcoming, future, archive, archived, old, done, completed, gm, dm, player, public, private, secret, game, campaign, the]
