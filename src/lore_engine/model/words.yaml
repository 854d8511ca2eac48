# Named lists of English words, in lower case. `word_list` in words.py reads them.

# Words too common to search for, or to tell one fact from another.
common: >-
  a about all an and any are as at be been but by can did do does for from had has have he her him his how i
  in is it its know me my of on or our s she tell that the their them there these they this to us was we were
  what when where which who whom whose why will with you your

# Words that frame a question, and that a search leaves out with the common ones.
asking: after because before could happen happened happens should would

# The forms of a word that no stemmer brings together. Those that are as often other words (`rose`) are left out.
irregular: >-
  arise/arose/arisen awake/awoke/awoken become/became begin/began/begun bend/bent beseech/besought bid/bade/bidden
  bite/bitten bleed/bled blow/blew/blown break/broke/broken breed/bred bring/brought build/built burn/burnt buy/bought
  catch/caught choose/chose/chosen cling/clung come/came creep/crept deal/dealt die/died/dying dig/dug draw/drew/drawn
  dream/dreamt drink/drank/drunk drive/drove/driven dwell/dwelt eat/ate/eaten fall/fell/fallen feed/fed feel/felt
  fight/fought find/found flee/fled fling/flung fly/flew/flown forbid/forbade/forbidden forget/forgot/forgotten
  forgive/forgave/forgiven forsake/forsook/forsaken freeze/froze/frozen get/got/gotten give/gave/given
  go/goes/went/gone grow/grew/grown hang/hung hear/heard hide/hid/hidden hold/held keep/kept kneel/knelt
  know/knew/known lay/laid lead/led leap/leapt learn/learnt leave/left lend/lent lie/lied/lying/lain lose/lost
  make/made mean/meant meet/met overhear/overheard pay/paid ride/rode/ridden rise/risen run/ran say/said see/saw/seen
  seek/sought sell/sold send/sent shake/shook/shaken shine/shone shoot/shot show/shown sing/sang/sung sink/sank/sunk
  sit/sat slay/slew/slain sleep/slept slide/slid smite/smote/smitten speak/spoke/spoken spend/spent spin/spun
  spring/sprang/sprung stand/stood steal/stole/stolen stick/stuck sting/stung strike/struck/stricken swear/swore/sworn
  sweep/swept swim/swam/swum swing/swung take/took/taken teach/taught tear/tore/torn tell/told think/thought
  throw/threw/thrown understand/understood wake/woke/woken wear/wore/worn weave/wove/woven weep/wept win/won
  write/wrote/written child/children dwarf/dwarves elf/elves foot/feet goose/geese knife/knives man/men mouse/mice
  ox/oxen thief/thieves tooth/teeth wife/wives wolf/wolves woman/women

# Words that say nothing of what a question is about.
question_fillers: >-
  anything something everything anyone anybody someone else ever really truly actually exactly lately recently
  please say said think feel opinion heard hear happened happen happens became become going days now nowadays
  today currently still anymore right much many more most some kind sort like just story news gossip rumour
  rumours rumor rumors true truth real describe explain am would could should shall may might must not no yes
  so if than then into out up around round between whos whats hows dont didnt isnt im hello hi hey greetings
  good well oh ok okay thanks those find look looks near information

# Words that ask for something only when no other word of the question does.
weak_cues: >-
  where when has have had got

# Words inside a name that do not show that a text speaks of its bearer.
name_connectors: >-
  a an and of the

# Ordinary words that an LLM's answers and headings capitalise, and that are not names.
capitalised_in_answers: >-
  a according affiliation affiliations age ah alias aliases alliance alliances allies ally an anachronism
  anachronisms ancestor ancestors ancestry and answer appearance aunt aye background based bio biography birth
  birthplace bloodline born brief brother canon caption checked child children conclusion confidence
  consistency contradiction contradictions couldn coverage culture date dates daughter death descendant
  descendants description details didn died doesn don eighth era error errors evidence fact faction factions
  facts family father fifth finding findings first fix found fourth friend gender generation generations given
  grandfather grandmother grandparent grandparents great haven held hence history husband image images isn
  issue issues key known life lifespan lineage link lived location married maternal member members membership
  mother name nay ninth no notable note notes of ok okay ontology orphan orphans overall overview parent
  parents paternal portrait portraits possessions possibly profile records related relation relations
  relationships result results role ruled second seventh severity short sibling siblings sister sixth son
  source sources spouse status summary tag tags tenth the therefore third timeline title titles total type
  uncle unknown unrecorded url verdict view violation violations warning warnings wasn wife year yes

# Ordinary words that begin a story's sentences, and that are not names.
sentence_openers: >-
  a about above across after again against ahead alas all almost alone along already also although always am
  among an and anger another any anyone anything are around as aside ask asked at away back bare barely be
  because been before behind being below beneath beside besides best better between beyond black blood both
  bright bring broken but by call came can careful carry cold come could damn dark dawn day days dead dear
  death deep despite did do does done down dusk dust during each earlier early easy eight either else enough
  even evening ever every everyone everything eyes faith far fear few finally find fine fire first five follow
  for four from further get give go god gods going gold gone good got grace great green grey had half hands
  hard has have having he hear hello help her here hers high him his hold home hope horses hours how however
  hush if in indeed inside instead into iron is it its just keep last late later leave less let life light
  like listen little long look looking love made make many mark may maybe me meanwhile men mercy might mine
  moments more morning most mother much must my near nearly neither never next night nine no nobody none nor
  not nothing now of off often oh old on once one only open or other others our out outside over pain people
  perhaps please poor quick quickly quiet quite rain rather really red remember right rose run said save say
  see seven several shall she should silence silver since sit six sleep slowly small smoke snow so some
  somehow someone something sometimes somewhere soon sorry speak stand stars stay steel still stone stop storm
  strange such suddenly summer sure surely take tell ten than thank thanks that the their them then there
  these they things think this those though three through thus till time to today together tomorrow tonight
  too toward true trust truth try turn twice two under unless until up upon us very voices wait was watch
  water we well were what whatever when where whether which while white who whom whose why will wind winter
  with within without words worse would years yes yesterday yet you young your

# Words that stand before a name, and are no part of it.
forms_of_address: >-
  aunt auntie cousin madam madame mademoiselle miss mister mistress monsieur mrs ms uncle

# Ordinary words that have a capital wherever they stand.
always_capitalised: >-
  january february march april may june july august september october november december monday tuesday
  wednesday thursday friday saturday sunday christmas easter

# Words that show that a passage looks back on someone who is gone.
remembering: >-
  ago buried burial coffin corpse dead death died dream dreamed dreaming dreamt forget forgot forgotten funeral
  ghost grave gravestone grief grieve grieved grieving headstone imagined memories memory missed mourn mourned
  mourning portrait recall recalled recalling recalls recollected recollection remember remembered remembering
  remembers remembrance reminded tomb

# Words that keep a sentence from stating what it speaks of.
doubting: >-
  could hope hoped if may might must neither never no nobody nor not perhaps shall should suppose suspect
  suspected t unless whether will wish wished wonder wondered would

# Words that may stand between a name and what is said of it.
linking: >-
  a actually after all along already also an and as be became become been by d fact for from had has herself
  himself in indeed is it long now of on once one own really s secret secretly the to true truly was were who
  whom with

# Words that ask for a relation in a question, but do not state it in a story.
loose_cues: >-
  base bear behind belong charge dead death die died family found got had has have head held hold keep kin lady
  lord made make master own run saw seen sit took where work

# Words that stand for someone or something that a text has named elsewhere.
pronouns: >-
  i me my mine myself we us our ours you your yours yourself he him his himself she her hers herself it its they them
  their theirs who whom whose

# Properties, by how two values of one compare. Those that last are the same all through a book.
lasting_properties: eyes height gender sex species race birthplace birthday handedness blood_type
# Those that have many true descriptions, so that two disagree only by a colour, a number or an opposite.
described_properties: eyes hair height build complexion skin figure stature looks appearance face voice beard
bodily_properties: height build figure stature looks appearance
passing_properties: >-
  mood emotion feeling health condition state status location clothes clothing dress wearing character
  personality temper manner manners opinion goal plan

colours: amber auburn black blue brown gold golden gray green grey hazel purple red silver violet white yellow
words_for_tall: tall towering lanky
words_for_short: short small tiny diminutive petite
words_for_stout: stout fat plump portly heavy corpulent burly stocky
words_for_thin: thin slender slim lean skinny gaunt slight scrawny
words_for_dark: dark black swarthy sallow brown tanned
words_for_fair: fair pale blond blonde flaxen white
