# This folder is a world. Every key here is optional.
setting: my_world

# Without a calendar you get the First, Second, Third... Ages, and twelve months of 30 days.
# For our own calendar, write just:  calendar: gregorian
#
# calendar:
#   now: 450 TA                   # what `current` and `1_year_ago` count from
#   default_era: 3rd_age          # the era of a year written without one
#   eras:
#     - {id: before, name: Before the Reckoning, short: [BR], backward: true}
#     - {id: 2nd_age, name: Second Age, short: [SA], years: 500}
#     - {id: 3rd_age, name: Third Age, short: [TA]}
#   months:
#     - {name: Thaw, days: 120}
#     - {name: Highsun, days: 120}
#     - {name: Frost, days: 125}
#   leap_days:
#     - {name: Longnight, after: Frost, every: "4"}

# Types and relations of your own. Undeclared ones work too.
#
# ontology:
#   types:
#     Starship: {is_a: Vehicle}
#   relations:
#     CAPTAIN_OF: {from: Person, to: Starship, exclusive: object, needs_existence: true}

# Prose to search and cite.
#
# chapters: ["Manuscript/**"]

# Files that are not lore.
#
# ignore: ["drafts/**"]

# The lore itself goes in files beside this one. In people.yaml, say:
#
#   entities:
#     - name: Mira Vale
#       type: Person
#       born: 412 TA
#       relations:
#         - {type: MEMBER_OF, to: The Night Watch, valid_from: 430 TA}
#
# or in reigns.csv:
#
#   subject,relation,object,valid_from,valid_until
#   Mira Vale,RULED,Highmoor,441 TA,449 TA
