# Mardonari, the sample world. This file holds its calendar and settings; the lore is in the
# files beside it. Change anything, then run `lore check`.
setting: mardonari

calendar:
  now: 3rd_age.year_450
  # There is no `default_era`, so every date names its era: 2nd_age.year_220, or just 220 SA.
  eras:
    - {id: 1st_age, name: First Age, short: [FA]}  # nobody knows how long it lasted
    - {id: 2nd_age, name: Second Age, short: [SA], years: 500}
    - {id: 3rd_age, name: Third Age, short: [TA]}
  months:
    - {name: Deepfrost, days: 31}
    - {name: Icebreak, days: 30}
    - {name: Seedwake, days: 30}
    - {name: Rainmoot, days: 31}
    - {name: Greenrise, days: 30}
    - {name: Highsun, days: 31}
    - {name: Kilnfire, days: 31}
    - {name: Sheaftide, days: 30}
    - {name: Applefall, days: 30}
    - {name: Reedcut, days: 31}
    - {name: Mistwane, days: 30}
    - {name: Longnight, days: 30}
  leap_days:
    - {name: Ravensday, after: Highsun, every: "4"}
  # A period names a stretch of years without restarting the count.
  periods:
    - {name: The Vyr Peace, from: 120 SA, until: 338 SA}
    - {name: The Ashen Years, from: 197 TA, until: 203 TA}

# These files are prose, in the order that it is read. Their chapters can stand wherever a date does.
chapters:
  - {path: chapters/01-the-lantern-walk.md, story: Two Legends, at: 280 SA}
  - {path: chapters/02-frosthollow.txt, story: Two Legends, at: 382 TA}
  - {path: "the-honest-weight/*.md", story: The Honest Weight}

# What is plausible depends on the species. A species that is not listed has no limits on age.
checks:
  species:
    Veilborn: {youngest_parent: 20, oldest_father: 120, oldest_mother: 90, longest_life: 160}

# Types and relations of this world's own, added to the built-in ones.
ontology:
  types:
    Ship: {is_a: Vehicle}
  relations:
    CAPTAIN_OF: {from: Person, to: Ship, exclusive: object, needs_existence: true}
