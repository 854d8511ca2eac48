setting: vale
calendar:
  now: 3rd_age.year_450
  months: [{name: Frost, days: 30}, {name: Midwinter, days: 1}, {name: Thaw, days: 30, leap: "400,!100,4", short: Th}]
  leap_days: [{name: Lantern Day, after: Midwinter, every: "4"}]
  year_zero: false
  default_era: 3rd_age
  eras:
    - {id: before, short: [BR], backward: true}
    - {id: 2nd_age, name: Second Age, short: [SA], years: 3441}
    - {id: 3rd_age, name: Third Age, short: [TA]}
    - {id: shore, short: [SR], year_one: 3rd_age.year_101}
  periods: [{name: The Long Winter, from: 258 TA, until: 259 TA}]
settings:
  - {id: earth, name: Earth, calendar: gregorian}
  - {id: ages, calendar: {now: 3rd_age.year_9.month_2.day_3}}
tiers:
  - [[public, sailor], officer, captain]
ontology:
  types: {Ship: {is_a: Item}}
  relations: {CAPTAIN_OF: {from: Person, to: Ship, exclusive: object, needs_existence: true}}
notes:
  types: {"People/**": Person, "#NPC": Person}
  keys:
    crew: {relation: MEMBER_OF, on: Person}
    head: {relation: LEADS, inverse: true}
    condition: {values: {Dead: {died: unknown}, Hidden: {secret: "true"}}}
    art: ignore
  secret: {folders: [Private, {path: "Cults/**", secret: {of: cult}}], headings: [Plot], tags: [twist], keys: [motive]}
  default: public
  public: {folders: ["Lore/*"], tags: [open]}
  drafts: ["Drafts/**"]
chapters: [{path: "Book/**", at: 412 TA, secret: noble}]
tables: {"cast.csv": {type: Person, keys: {house: MEMBER_OF, state: {values: {Dead: {died: unknown}}}}, empty: [Nobody]}}
checks: {limits: {longest_life: 150}, species: {elf: {oldest_mother: 900}}}
writes: {propose: false, secret: false}
ignore: ["Old/**"]
