# What `lore cast` knows of English naming, in lower case. english.py reads it.

# Titles, by the gender that they show. Those joined by a slash are one title.
titles:
  male: >-
    mr/mister/monsieur/m/signor/signore/herr/señor/senor master sir lord king prince duke earl count/comte baron
    marquis/marquess viscount emperor sultan squire uncle father/fr brother grandpa/grandfather/grandpapa papa friar abbot
  female: >-
    mrs/missus/madame/mme/madam/signora/frau/señora/senora miss/mademoiselle/mlle/signorina/fräulein/fraulein/señorita
    ms mistress lady dame queen princess duchess countess/comtesse/contessa baroness marchioness empress aunt/auntie/aunty mother sister
    grandma/grandmother/granny/grandmamma mamma widow abbess
  either: >-
    misses/messrs dr/doctor professor/prof captain/capt colonel/col major general/gen admiral lieutenant/lt sergeant/sgt corporal
    commander inspector superintendent constable detective officer agent judge justice reverend/rev parson bishop
    archdeacon canon cardinal senator governor mayor chancellor councillor magister warden marshal sheriff nurse
    cousin ser
abbreviations: mr mrs ms dr st m mme mlle capt col gen lt sgt prof rev fr messrs
# These go with a given name, where others go with a surname.
given_titles: sir dame ser king queen prince princess brother sister
# These are used within a family, and say nothing of who someone is to the world.
family_titles: aunt uncle cousin grandpa grandma papa mamma
particles: de du des la le van von der den di da del della bin ibn al el ap

speaking: >-
  said says asked cried replied answered exclaimed whispered shouted muttered murmured added continued observed
  remarked returned repeated called demanded inquired enquired retorted sighed laughed snapped growled interrupted
  agreed declared protested rejoined resumed began thought
acting: >-
  smiled nodded looked turned shook sat felt knew saw took went came walked stared frowned shrugged glanced spoke told
  heard wondered waited paused drew put gave ran watched listened grinned wrote married loved wanted tried opened kept
  held found met asked thinks knows looks smiles nods turns takes goes asks replies walks sits
male_pronouns: he him his himself
female_pronouns: she her hers herself
locating: in at near into towards toward through across within outside around throughout
travelling: >-
  go goes going went gone come came coming return returned returning rode ride riding sailed sail road way journey
  travelled traveled back drove walked arrived fled marched moved
arriving: reached left leaving entered visited crossed

place_words: >-
  abbey alley avenue bay bridge castle cathedral cave caves chapel church city cliffs close coast college cottage county court
  creek crescent desert docks downs end falls farm fen field fields ford forest gables garden gardens gate glen grange grove
  hall harbor harbour haven heath heights hill hills hollow hospital hotel house inn island islands isle keep kingdom
  lake lane lodge manor market marsh marshes mill moor mount mountain mountains ocean palace park parsonage pass peak
  place plain plains point pond port priory province quay reach realm rectory ridge river road row school sea shore slope square
  station street tavern temple terrace theatre tower town vale valley village wood woods yard
# The place words that are as often surnames.
place_surnames: church downs field fields ford glen grove heath hill lake lane marsh moor pond shore temple vale wood woods
estates: abbey castle court grange hall house manor park
group_words: >-
  academy alliance army assembly association band bank board brigade brotherhood circle clan club commission committee company
  conclave council court-martial crew cult dynasty empire federation fellowship fleet guard guards guild league legion
  militia navy order parliament party regiment senate sisterhood society syndicate tribe union watch
# Words with a capital that name nobody in a story.
no_names: >-
  god lord heaven heavens providence christ jove devil hell bible sabbath sir madam ma'am miss mr mrs dr mamma mama
  papa mother father mum mom dad daddy mummy aunt uncle dear darling majesty highness grace excellency ladyship lordship
  honour monsieur madame mademoiselle english french german italian spanish american british irish scotch scottish
  welsh russian indian chinese japanese greek latin roman dutch swiss european canadian christian catholic protestant
  jew jewish englishman englishwoman frenchman chapter part book volume michaelmas oh ah ok okay tv esq
# Words that are put before a name in speech, and are no part of it.
epithets: dear dearest poor old young little good great my our

male_names: >-
  aaron abel abraham adam adrian alan albert alec alexander alfred algernon allan ambrose amos andrew angus anthony
  antony archibald arnold arthur augustus barnaby bartholomew basil ben benedict benjamin bernard bertie bill billy bob bobby brian bruce
  caleb carl cecil charles charley charlie chester christopher clarence claude clement clifford colin conrad cyril dan
  daniel david dennis dick donald douglas duncan ebenezer edgar edmund edward edwin elias elijah eric ernest eugene
  eustace felix ferdinand francis frank fred freddy frederic frederick gabriel geoffrey george gerald gilbert giles
  godfrey gordon graham gregory guy harold harry harvey hector henry herbert horace howard hubert hugh hugo humphrey ian
  isaac ivan jack jacob jake james jasper jeremiah jeremy jerry jim jimmy joe john johnny jonathan joseph joshua josiah julian
  julius keith kenneth laurence lawrence leo leonard lewis lionel louis lucas luke malcolm marcus mark martin matthew maurice
  michael mike miles nathan nathaniel ned neil nicholas nick nigel noah norman oliver oscar owen patrick paul percy peter
  philip phillip ralph randolph raymond reginald richard robert roderick rodney roger roland ronald roy rupert samuel sebastian
  sidney silas simon solomon stanley stephen steven ted teddy theodore thomas timothy tobias toby tom tommy tony victor vincent
  walter wilfred will william willie
female_names: >-
  abigail ada adela adelaide adele agatha agnes alice amanda amelia amy angela ann anna anne annie arabella augusta barbara
  beatrice becky bella bertha bess bessie beth betsy betty bridget caroline carrie cassandra catherine cathy cecilia cecily celia
  charlotte christine clara clarissa constance cora cordelia cynthia daisy daphne deborah diana dolly dora doris dorothea dorothy edith edna
  eleanor elinor eliza elizabeth ella ellen elsie emily emma esther ethel eva eve fanny flora florence frances
  georgiana gertrude gladys grace gwendolen hannah harriet helen helena henrietta hester hilda ida irene iris isabel isabella
  jane janet jemima jennifer jenny jessica jessie joan joanna josephine judith julia juliet kate katharine katherine kathleen
  kitty laura lavinia letitia lilian lily linda lizzie lizzy louisa louise lucy lydia mabel madeline maggie margaret maria marian
  marianne marie marjorie martha mary matilda maud may meg mildred millicent minnie miranda molly muriel nancy nell nora
  olive olivia patricia pauline peggy penelope phoebe polly priscilla rachel rebecca rosa rosamond rose ruby ruth sally
  sara sarah selina sophia sophie sophy stella susan susannah sybil sylvia theresa ursula vera victoria violet virginia winifred

# The short forms of given names. Those that only cut a name short, as Gil does, need no entry.
nicknames:
  abigail: abby
  alexander: alec sandy
  andrew: andy drew
  ann: annie nan nancy
  anne: annie nan nancy
  anthony: tony
  archibald: archie
  barbara: babs
  caroline: carrie caro
  catherine: kitty kate katie cathy kit
  cecilia: cissy sissy
  charles: charlie charley
  charlotte: lottie
  christopher: kit
  daniel: danny
  david: davy dave
  dorothea: dolly dodo dora
  dorothy: dolly dot dottie
  edmund: ned eddie
  edward: ned ted teddy eddie
  eleanor: nell nellie nora
  elizabeth: lizzy lizzie liz eliza beth bess bessie bessy betsy betty libby
  ellen: nell nelly nellie
  evelyn: evie
  frances: fanny
  francis: frank
  frederick: freddy freddie
  george: georgie
  gertrude: gertie trudy
  harriet: hattie hetty
  helen: nell nellie
  henrietta: hetty etta
  henry: harry hal hank
  herbert: bertie
  isabella: bella belle
  jacob: jake
  james: jim jimmy jem jamie
  jane: janey jenny
  jennifer: jenny
  john: jack johnny
  joseph: joe joey
  josephine: jo josie
  katharine: kitty kate katie kathy
  katherine: kitty kate katie kathy
  laurence: larry laurie
  lawrence: larry laurie
  louisa: loo lou
  margaret: meg maggie madge peggy peg
  martha: patty mattie
  mary: molly polly
  matilda: tilly
  michael: mike mick mickey
  nicholas: nick
  oliver: ollie noll nolly
  rebecca: becky
  richard: dick dickie rick
  robert: bob bobby robbie
  ronald: ronnie ronny
  samuel: sammy
  sarah: sally
  sophia: sophy sophie
  stephen: steve
  susan: sue susie sukey
  theodore: teddy
  thomas: tom tommy
  william: bill billy willie willy
