BEGIN;
CREATE TABLE state (
	id INTEGER NOT NULL, 
	generation BIGINT, 
	config TEXT, 
	calendars TEXT, 
	nows TEXT, 
	journal TEXT, 
	templates TEXT, 
	checked TEXT, 
	date_kinds SMALLINT, 
	PRIMARY KEY (id)
);
CREATE TABLE touched (
	generation BIGINT, 
	entities TEXT
);
CREATE TABLE sources (
	"key" INTEGER NOT NULL, 
	name TEXT, 
	digest TEXT, 
	basis TEXT, 
	relative SMALLINT, 
	file TEXT, 
	label TEXT, 
	templates TEXT, 
	warnings TEXT, 
	size BIGINT, 
	head TEXT, 
	PRIMARY KEY ("key")
);
CREATE INDEX sources_templates ON sources (templates);
CREATE TABLE revisions (
	number INTEGER NOT NULL, 
	line BIGINT, 
	text TEXT, 
	undoes BIGINT, 
	proposes SMALLINT, 
	in_force SMALLINT, 
	targets TEXT, 
	PRIMARY KEY (number)
);
CREATE TABLE marks (
	revision BIGINT, 
	kind TEXT, 
	"key" BIGINT, 
	detail TEXT
);
CREATE INDEX ix_marks_revision ON marks (revision);
CREATE INDEX ix_marks_key ON marks ("key");
CREATE INDEX ix_marks_kind ON marks (kind);
CREATE TABLE claims (
	id INTEGER NOT NULL, 
	setting TEXT, 
	kind SMALLINT, 
	audience BIGINT, 
	status SMALLINT, 
	own_audience BIGINT, 
	own_status SMALLINT, 
	detail TEXT, 
	added BIGINT, 
	retracted BIGINT, 
	predicate TEXT, 
	subject BIGINT, 
	subject_reference BIGINT, 
	from_label TEXT, 
	from_earliest BIGINT, 
	from_latest BIGINT, 
	until_label TEXT, 
	until_earliest BIGINT, 
	until_latest BIGINT, 
	approximate SMALLINT, 
	object BIGINT, 
	object_reference BIGINT, 
	value TEXT, 
	PRIMARY KEY (id)
);
CREATE INDEX claims_to ON claims (object, from_earliest, predicate, subject, until_latest) WHERE object IS NOT NULL;
CREATE INDEX claims_from ON claims (subject, from_earliest, predicate, object, until_latest) WHERE object IS NOT NULL;
CREATE INDEX claims_types ON claims (value, subject) WHERE predicate BETWEEN 'type' AND 'type';
CREATE INDEX claims_predicate ON claims (predicate);
CREATE INDEX claims_secret_identities ON claims (subject) WHERE audience != 0 AND kind BETWEEN 1 AND 1;
CREATE INDEX claims_values ON claims (subject, kind) WHERE object IS NULL;
CREATE INDEX claims_entries ON claims (subject, kind, object, from_earliest, added, from_latest, from_label, value, retracted, status, audience, subject_reference, object_reference) WHERE kind < 0;
CREATE TABLE citations (
	claim INTEGER NOT NULL, 
	source BIGINT, 
	"key" BIGINT, 
	position BIGINT, 
	quote TEXT, 
	withheld BIGINT, 
	PRIMARY KEY (claim)
);
CREATE INDEX citations_source ON citations (source, position);
CREATE INDEX citations_withheld ON citations (source) WHERE withheld IS NOT NULL;
CREATE TABLE pieces (
	source BIGINT NOT NULL, 
	filed BIGINT NOT NULL, 
	shift BIGINT, 
	size BIGINT, 
	lines BIGINT, 
	digest BIGINT, 
	opening BLOB, 
	PRIMARY KEY (source, filed)
)
 WITHOUT ROWID

;
CREATE TABLE piece_keys (
	source BIGINT NOT NULL, 
	filed BIGINT NOT NULL, 
	stated BLOB, 
	PRIMARY KEY (source, filed)
);
CREATE TABLE doubts (
	"key" INTEGER NOT NULL, 
	name TEXT, 
	until BIGINT, 
	refuses SMALLINT, 
	PRIMARY KEY ("key")
);
CREATE TABLE traces (
	"key" INTEGER NOT NULL, 
	name TEXT, 
	digest TEXT, 
	words TEXT, 
	PRIMARY KEY ("key")
);
CREATE TABLE lost_names (
	"key" INTEGER NOT NULL, 
	text TEXT, 
	PRIMARY KEY ("key")
);
CREATE TABLE audiences (
	"key" INTEGER NOT NULL, 
	secrets TEXT, 
	PRIMARY KEY ("key")
);
CREATE TABLE moments (
	id INTEGER NOT NULL, 
	text TEXT, 
	PRIMARY KEY (id)
);
CREATE INDEX ix_moments_text ON moments (text);
CREATE TABLE entities (
	"key" INTEGER NOT NULL, 
	setting TEXT, 
	types TEXT, 
	audience BIGINT, 
	first_day BIGINT, 
	last_day BIGINT, 
	intricate SMALLINT, 
	born_earliest BIGINT, 
	born_latest BIGINT, 
	PRIMARY KEY ("key")
);
CREATE TABLE refs (
	"key" INTEGER NOT NULL, 
	setting TEXT, 
	text TEXT, 
	probe BIGINT, 
	short_probe BIGINT, 
	entity BIGINT, 
	binding SMALLINT, 
	audience BIGINT, 
	PRIMARY KEY ("key")
);
CREATE INDEX refs_entity ON refs (entity);
CREATE INDEX refs_probe ON refs (probe);
CREATE INDEX refs_short_probe ON refs (short_probe);
CREATE INDEX refs_doubtful ON refs (binding) WHERE binding > 1;
CREATE TABLE handles (
	handle BIGINT NOT NULL, 
	entity BIGINT NOT NULL, 
	plain SMALLINT, 
	PRIMARY KEY (handle, entity)
)
 WITHOUT ROWID

;
CREATE INDEX handles_entity ON handles (entity);
CREATE TABLE mentions (
	claim BIGINT NOT NULL, 
	reference BIGINT NOT NULL, 
	part BIGINT NOT NULL, 
	field TEXT NOT NULL, 
	PRIMARY KEY (claim, reference, part, field)
)
 WITHOUT ROWID

;
CREATE INDEX mentions_in_fields ON mentions (claim) WHERE field != '';
CREATE INDEX ix_mentions_reference ON mentions (reference);
CREATE TABLE dependencies (
	"key" BIGINT NOT NULL, 
	revision BIGINT NOT NULL, 
	PRIMARY KEY ("key", revision)
)
 WITHOUT ROWID

;
CREATE INDEX ix_dependencies_revision ON dependencies (revision);
CREATE TABLE vectors (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	model BIGINT, 
	digest BIGINT, 
	vector BLOB
);
CREATE UNIQUE INDEX vectors_text ON vectors (model, digest);
CREATE TABLE pictures (
	"key" INTEGER NOT NULL, 
	blob TEXT, 
	file TEXT, 
	stamp TEXT, 
	PRIMARY KEY ("key")
);
CREATE TABLE url_keys (
	id INTEGER NOT NULL, 
	secret TEXT, 
	PRIMARY KEY (id)
);
CREATE TABLE tokens (
	id TEXT NOT NULL, 
	hash TEXT, 
	name TEXT, 
	character TEXT, 
	at TEXT, 
	tier TEXT, 
	writes SMALLINT, 
	tools TEXT, 
	rate BIGINT, 
	created TEXT, 
	revoked SMALLINT, 
	upto TEXT, 
	PRIMARY KEY (id)
);
CREATE TABLE grants (
	id TEXT NOT NULL, 
	token TEXT, 
	client TEXT, 
	audience TEXT, 
	scope TEXT, 
	redirect TEXT, 
	challenge TEXT, 
	renewed BIGINT, 
	code TEXT, 
	access TEXT, 
	refresh TEXT, 
	spent TEXT, 
	PRIMARY KEY (id)
);
CREATE TABLE findings (
	"key" INTEGER NOT NULL, 
	setting TEXT, 
	kind TEXT, 
	severity TEXT, 
	rule TEXT, 
	unit TEXT, 
	a BIGINT, 
	b BIGINT, 
	breaches TEXT, 
	PRIMARY KEY ("key")
);
CREATE INDEX findings_a ON findings (a);
CREATE INDEX findings_b ON findings (b);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='porter unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE passage_words USING fts5(text, content='', tokenize='porter unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE passage_stems USING fts5vocab(passage_words, instance);
CREATE VIRTUAL TABLE substrings USING fts5(text, content='', detail=none, columnsize=0, tokenize='trigram case_sensitive 1');
INSERT INTO state VALUES (1,41,'setting: vale
calendar: {now: 50 TA}
settings: [{id: vale}, {id: earth, calendar: gregorian}]
chapters: [Book]
writes: {secret: noble}
','','{"vale": ["3rd_age.year_60", "50 TA"]}','["10232 1798712206871096964", 351, 31, 1798712206868, ""]','[{"templates/boat.yaml": "template: boat\nfields: [{name: oars, type: int}, {name: colour, type: string}]\ntools: [list_boats, add_boat, log_boat, log_trade, trades_by_buyer]\n", "templates/plot.yaml": "template: plot\nfields: [{name: aim, type: string}]\nnpc_knowledge: {default_tier: mythic}\n"}, {}]','-3120173755429920902 {"vale": [2, 2253931070911613662]}',6);
INSERT INTO touched VALUES (0,'[-7174383786314705297, -5755896178261996990, -5341031497549138231, -5066838929737944443, -4899432362633302518, -4776777670340343921, -3568416417301116982, -1584491825448006601, -1340690647848869857, -76138301082473332, 1589096253201205992, 1739686766379403007, 1951451779639171239, 3346650263210909907, 4796468857329784385, 4796515454980951558, 6368625911280283326, 7609813090756786966]');
INSERT INTO touched VALUES (1,'[-3568416417301116982, -2541044393883434096]');
INSERT INTO touched VALUES (2,'[-5663262766576958955, -2675748888083871653]');
INSERT INTO touched VALUES (3,'[-3568416417301116982, 1589096253201205992]');
INSERT INTO touched VALUES (4,'[-3568416417301116982, 4796468857329784385]');
INSERT INTO touched VALUES (5,'[-3568416417301116982, 4796515454980951558]');
INSERT INTO touched VALUES (6,'[-3568416417301116982, 3346650263210909907, 6368625911280283326]');
INSERT INTO touched VALUES (7,'[]');
INSERT INTO touched VALUES (8,'[-4113209718271225161]');
INSERT INTO touched VALUES (9,'[6843080106304328758]');
INSERT INTO touched VALUES (10,'[6843080106304328758]');
INSERT INTO touched VALUES (11,'[-2006853153982545887]');
INSERT INTO touched VALUES (12,'[]');
INSERT INTO touched VALUES (13,'[4173268832678678143]');
INSERT INTO touched VALUES (14,'[-4899432362633302518]');
INSERT INTO touched VALUES (15,'[25210048760311450]');
INSERT INTO touched VALUES (16,'[-4776777670340343921, -76138301082473332, 7609813090756786966]');
INSERT INTO touched VALUES (17,'[-4776777670340343921, -76138301082473332, 7609813090756786966]');
INSERT INTO touched VALUES (18,'[]');
INSERT INTO touched VALUES (19,'[-3568416417301116982, 7609813090756786966]');
INSERT INTO touched VALUES (20,'[-3568416417301116982, 7609813090756786966]');
INSERT INTO touched VALUES (21,'[-5341031497549138231]');
INSERT INTO touched VALUES (22,'[-5341031497549138231, 5725418557401778111]');
INSERT INTO touched VALUES (23,'[]');
INSERT INTO touched VALUES (24,'[-7174383786314705297, 25210048760311450]');
INSERT INTO touched VALUES (25,'[-3568416417301116982, 2220131673713282398]');
INSERT INTO touched VALUES (26,'[-3568416417301116982, 3346650263210909907, 7609813090756786966]');
INSERT INTO touched VALUES (27,'[-7174383786314705297, 1694525605476642179]');
INSERT INTO touched VALUES (28,'[6489511656239450172]');
INSERT INTO touched VALUES (29,'[-76138301082473332, 1951451779639171239]');
INSERT INTO touched VALUES (30,'[-139802181377336105]');
INSERT INTO touched VALUES (31,'[236454086900974979]');
INSERT INTO touched VALUES (32,'[6424177024312527753]');
INSERT INTO touched VALUES (33,'[7320794752157255900]');
INSERT INTO touched VALUES (34,'[1829795772804046941]');
INSERT INTO touched VALUES (35,'[-139802181377336105, 236454086900974979, 1829795772804046941, 6424177024312527753, 7320794752157255900]');
INSERT INTO touched VALUES (36,'[1829795772804046941, 6424177024312527753]');
INSERT INTO touched VALUES (37,'[-139802181377336105, 1829795772804046941]');
INSERT INTO touched VALUES (38,'[236454086900974979, 1829795772804046941]');
INSERT INTO touched VALUES (39,'[4647623013632660431]');
INSERT INTO touched VALUES (40,'[]');
INSERT INTO sources VALUES (-8555302980562349404,'lore.yaml','1b1da8df2fea1d0dcc279b92634f6c87','',0,'lore.yaml','','','[]',0,'');
INSERT INTO sources VALUES (-8077873489328618465,'revision:6','d2d5bba051ff2c044eb6228ae3c932d9','7458963250528210672',0,'lore-journal.yaml','','','[]',0,'');
INSERT INTO sources VALUES (-8043785890964684331,'revision:8','a3d0f7a6f4a06b3126a65c2bba6fefea','7458963250528210672',0,'lore-journal.yaml','','','[]',0,'');
INSERT INTO sources VALUES (-6713400309308671636,'revision:22','bd0730f6a6351bff33a79ce929d57883','7458963250528210672',0,'lore-journal.yaml','','','[]',0,'');
INSERT INTO sources VALUES (-6710513102207462763,'Notes/Wren.md','a547a3ad6f8b268bb8c5767310e3fa7b','7458963250528210672',0,'Notes/Wren.md','','','[]',98,'2d2d2d0a747970653a20506572736f6e0a616c6c795f6f663a20225b5b416e6e');
INSERT INTO sources VALUES (-6509406132903792768,'people.yaml','a7fc1c998985d58b817848fac68be837','7458963250528210672',0,'people.yaml','','','[]',595,'656e7469746965733a0a20202d207b6e616d653a20416e6e2c20747970653a20');
INSERT INTO sources VALUES (-6413456418926112162,'revision:25','71db368c366067a24c1d994f4d37cdb8','7458963250528210672',0,'lore-journal.yaml','Notes/Wren.md','','[]',0,'');
INSERT INTO sources VALUES (-5721926020483512779,'revision:24','d7fa638fb003b239d9d931b54cfeefab','7458963250528210672',0,'lore-journal.yaml','','','[]',0,'');
INSERT INTO sources VALUES (-5449971921460626308,'revision:15','872086cfb00eb059c51794d5e6585a05','7458963250528210672',0,'lore-journal.yaml','','','[]',0,'');
INSERT INTO sources VALUES (-5228454735732970838,'revision:11','e8bb342287468589a32feb6dcd246616','-985873028662185088',0,'lore-journal.yaml','','trade_log','[]',0,'');
INSERT INTO sources VALUES (-4856284744576718488,'revision:9','c3da83d7d99135555e4832d8db8fc0d6','6090502158781491418',0,'lore-journal.yaml','','boat','[]',0,'');
INSERT INTO sources VALUES (-4228920325590610084,'lorebook.json','077f97886476ed3bf02224cbf3dec79f','7458963250528210672',0,'lorebook.json','','','[]',104,'7b22656e7472696573223a207b2230223a207b226b6579223a205b2242656c6c');
INSERT INTO sources VALUES (-3355197617320436547,'revision:3','3b7d40dd3ae93a769e31b1f8b65b50f6','7458963250528210672',0,'lore-journal.yaml','','','[]',0,'');
INSERT INTO sources VALUES (-1316140439879661875,'revision:2','03e6ef8c39f8399a5b0ca96199f0dd5d','7458963250528210672',0,'lore-journal.yaml','','','[]',0,'');
INSERT INTO sources VALUES (-1133608425238125838,'revision:10','7319969485d1550bed1ea8ce75bfa9c9','6090502158781491418',0,'lore-journal.yaml','','boat','[]',0,'');
INSERT INTO sources VALUES (-1034993664257509283,'Notes/Rumours.md','4aa4b07b1746376e72cd434c5713c996','7458963250528210672',0,'Notes/Rumours.md','','','[]',48,'5468657920737065616b206f66204865726f6e204e6573742c2045656c205472');
INSERT INTO sources VALUES (-743106884212240325,'Notes/Late.md','9764c663df5fc24344a6a4427df8443e','7458963250528210672',0,'Notes/Late.md','','','[]',26,'4974207761732073617665642061206d6f6d656e742061676f2e');
INSERT INTO sources VALUES (219413644772430699,'tree.yaml','c4770bf43da22bd06452ea0206ed2531','7458963250528210672',0,'tree.yaml','','','[]',148,'736f757263655f747970653a2066616d696c795f747265650a6c696e65616765');
INSERT INTO sources VALUES (1231031954909989416,'Book/01.md','326ef7f1bcf04ed03f6be741dd584fab','7458963250528210672',0,'Book/01.md','','','[]',49,'23204f6e650a0a416e6e2063726f73736564205365646765776174657220696e');
INSERT INTO sources VALUES (2338099736317634324,'marsh.ged','2fb260696ed145820e16db2c3fa7504b','7458963250528210672',0,'marsh.ged','','','[]',125,'3020484541440a312043484152205554462d380a30204049314020494e44490a');
INSERT INTO sources VALUES (4522103554076407175,'revision:12','e624c56a0c45d03ae1aab351a35593f3','7458963250528210672',0,'lore-journal.yaml','','','[]',0,'');
INSERT INTO sources VALUES (5010588705626530058,'revision:26','08b6927d87085080ad598f0b468342d3','7458963250528210672',0,'lore-journal.yaml','','','[]',0,'');
INSERT INTO sources VALUES (5349495054662439592,'revision:1','77d33eb5a733adb6f5be4897bc7c4344','7458963250528210672',0,'lore-journal.yaml','Play','','[]',0,'');
INSERT INTO sources VALUES (5414361391195459398,'ties.csv','1d86371d53a6f978ae44328e6c727816','7458963250528210672',0,'ties.csv','','','[]',109,'7375626a6563742c72656c6174696f6e2c6f626a6563742c76616c69645f6672');
INSERT INTO sources VALUES (5684642300455346902,'Private/Mill Tunnel.md','f155bcd388d624154084d88aa402c1f6','7458963250528210672',0,'Private/Mill Tunnel.md','','','[]',53,'49742072756e732066726f6d207468652063656c6c6172206f6620746865206d');
INSERT INTO sources VALUES (6109819091638640788,'Private/Heron Nest.md','3fa6855a75a3e50dc163e23550f98da5','7458963250528210672',0,'Private/Heron Nest.md','','','[]',30,'536f6d65626f64792068617320666f756e64204865726f6e204e6573742e');
INSERT INTO sources VALUES (6755199486825646199,'upload:guests.csv','34d5eaf260a93fa98b309db0668bae79','7458963250528210672',0,'upload:guests.csv','','','[]',0,'');
INSERT INTO sources VALUES (7339685308810514373,'memory.jsonl','67fdde2d01fc5a7eac41c57a34706c44','7458963250528210672',0,'memory.jsonl','','','[]',86,'7b2274797065223a22656e74697479222c226e616d65223a224f74746572222c');
INSERT INTO sources VALUES (7542086673893935056,'revision:23','b06c23148d457600624c6b1baccfa117','7458963250528210672',0,'lore-journal.yaml','Book/01.md:3','','[]',0,'');
INSERT INTO sources VALUES (8233291193751872982,'revision:21','2161ae7c0d97254523662568a29d4bf1','7458963250528210672',0,'lore-journal.yaml','','','[]',0,'');
INSERT INTO sources VALUES (8262306380005459530,'Private/Eel Trap.md','ab8d6543da03cdd82a7d30da4010da20','7458963250528210672',0,'Private/Eel Trap.md','','','[]',28,'536f6d65626f64792068617320666f756e642045656c20547261702e');
INSERT INTO revisions VALUES (1,3,'- revision: 1
  id: 01a2cb9a1009-00000000
  at: ''2026-12-31 10:16:41Z''
  action: record
  summary: 1 entity and 1 fact
  source: Play
  entities:
  - {name: Cade, type: NPC}
  facts:
  - {subject: Cade, relation: SERVES, object: Ann}
  check: 35fff73b
',0,0,1,'');
INSERT INTO revisions VALUES (2,14,'- revision: 2
  id: 01a2cb9a115b-00000000
  at: ''2026-12-31 10:16:41Z''
  action: record
  summary: 1 fact
  setting_id: earth
  facts:
  - {subject: Ada, relation: KNOWS, object: Charles, valid_from: 5 June 1833}
  check: de4ecf3a
',0,0,1,'');
INSERT INTO revisions VALUES (3,23,'- revision: 3
  id: 01a2cb9a11c8-00000000
  at: ''2026-12-31 10:16:41Z''
  action: amend
  summary: ''Ann RULED Old Keep from 3rd_age.year_30, to valid_until: 40 TA''
  facts:
  - {subject: Ann, relation: RULED, object: Old Keep, valid_from: 3rd_age.year_30, valid_until: 40 TA}
  retract:
  - what: Ann RULED Old Keep from 3rd_age.year_30
    claims: [4d277271e6cbb092]
  stated:
  - {claim: 4d277271e6cbb092, subject: Ann, predicate: RULED, object: Old Keep, gist: 6d5b49fd, secrecy: bb241055, item: 0}
  check: 40024b3a
',0,0,1,'');
INSERT INTO revisions VALUES (4,36,'- revision: 4
  id: 01a2cb9a120e-00000000
  at: ''2026-12-31 10:16:41Z''
  action: retract
  summary: Ann VISITED The Moon
  retract:
  - what: Ann VISITED The Moon
    claims: [75606f4f0db8d627]
  stated:
  - {claim: 75606f4f0db8d627, subject: Ann, predicate: VISITED, object: The Moon, gist: ac17f556, secrecy: bb241055}
  check: bed4f569
',0,0,1,'');
INSERT INTO revisions VALUES (5,47,'- revision: 5
  id: 01a2cb9a16b8-00000000
  at: ''2026-12-31 10:16:42Z''
  action: reveal
  summary: Ann KILLED The Warden in 3rd_age.year_29, to bram from 3rd_age.year_35
  reveal:
    what: Ann KILLED The Warden in 3rd_age.year_29
    claims: [37b38f98fb2a9a01]
    who: bram
    since: 3rd_age.year_35
  stated:
  - {claim: 37b38f98fb2a9a01, subject: Ann, predicate: KILLED, object: The Warden, gist: 24e910c9, secrecy: 1bc14561}
  check: 3fb8ab30
',0,0,1,'');
INSERT INTO revisions VALUES (6,60,'- revision: 6
  id: 01a2cb9a1789-00000000
  at: ''2026-12-31 10:16:43Z''
  action: merge
  summary: Annie (annie) into Ann (ann)
  entities:
  - id: ann
    aliases: [Ann]
  - id: annie
    aliases: [Annie]
  merge: {keep: ann, drop: annie}
  check: 7bc9c708
',0,0,1,'');
INSERT INTO revisions VALUES (7,72,'- revision: 7
  id: 01a2cb9a1840-00000000
  at: ''2026-12-31 10:16:43Z''
  action: set_now
  summary: now is 3rd_age.year_60
  setting_id: vale
  now: {time: 3rd_age.year_60, over: 50 TA}
  check: c5c0becb
',0,0,1,'');
INSERT INTO revisions VALUES (8,80,'- revision: 8
  id: 01a2cb9a1987-00000000
  at: ''2026-12-31 10:16:43Z''
  action: register_image
  summary: ann.svg
  images:
  - {file: ann.svg, entity: ann, caption: ''Ann, from very far away'', blob: 38faf4153750fdb3d8b4ac3c34650dce4c2128f5c7b1dce0c1f5efb5c2522809.svg}
  check: 53d3d3c9
',0,0,1,'');
INSERT INTO revisions VALUES (9,88,'- revision: 9
  id: 01a2cb9a19b8-00000000
  at: ''2026-12-31 10:16:43Z''
  action: add_boat
  summary: boat_gull
  template: boat
  instances:
  - {id: boat_gull, name: Gull, oars: 2, colour: red}
  check: 00ec3e2a
',0,0,1,'');
INSERT INTO revisions VALUES (10,97,'- revision: 10
  id: 01a2cb9a1a44-00000000
  at: ''2026-12-31 10:16:43Z''
  action: log_boat
  summary: boat_gull
  template: boat
  partial: true
  instances:
  - {name: Gull, oars: 4, id: boat_gull}
  retract:
  - what: Gull has the name "Gull"
    claims: [7ff396d19ffb7d8e]
  - what: Gull has the oars "2"
    claims: [0c92a718909fb38c]
  check: b14ae546
',0,0,1,'');
INSERT INTO revisions VALUES (11,112,'- revision: 11
  id: 01a2cb9a1a9a-00000000
  at: ''2026-12-31 10:16:43Z''
  action: log_trade
  summary: an entry of trade_log
  template: trade_log
  events:
  - {buyer_id: Bram, lot_code: Gull, amount: 12.5, occurred_at: 3rd_age.year_60}
  check: f580e346
',0,0,1,'');
INSERT INTO revisions VALUES (12,121,'- revision: 12
  id: 01a2cb9a1af7-00000000
  at: ''2026-12-31 10:16:44Z''
  action: create_entities
  summary: Pike
  memory:
  - ''{"type": "entity", "id": "pike", "name": "Pike", "entityType": "fish", "observations": ["Eats eels"]}''
  check: a6858324
',0,0,1,'');
INSERT INTO revisions VALUES (13,129,'- revision: 13
  id: 01a2cb9a1b7b-00000000
  at: ''2026-12-31 10:16:44Z''
  action: delete_observations
  summary: Otter
  retract:
  - claims: [2a1211c31467ecc3]
  stated:
  - {claim: 2a1211c31467ecc3, subject: otter, predicate: observation, gist: a6a25d8e, secrecy: bb241055}
  check: b3f59d46
',0,0,1,'');
INSERT INTO revisions VALUES (14,139,'- revision: 14
  id: 01a2cb9a1ba2-00000000
  at: ''2026-12-31 10:16:44Z''
  action: upload
  summary: guests.csv
  upload:
    name: guests.csv
    content: |
      name,type,born
      Dara,Person,15 TA
  check: 21312771
',0,0,1,'');
INSERT INTO revisions VALUES (15,150,'- revision: 15
  id: 01a2cb9a1c0f-00000000
  at: ''2026-12-31 10:16:44Z''
  action: record
  summary: 2 facts
  propose: true
  facts:
  - {subject: Bram, relation: KNOWS, object: Finn}
  - {subject: Bram, relation: KNOWS, object: Edda}
  check: 46fb7d3d
',0,1,1,'');
INSERT INTO revisions VALUES (16,160,'- revision: 16
  id: 01a2cb9a1c3d-00000000
  at: ''2026-12-31 10:16:44Z''
  action: review
  summary: ''proposals accepted: 1, proposals rejected: 1''
  accept:
  - what: Bram KNOWS Finn
    claims: [2793e8f772fccbf2]
    proposal: ''15.1''
    proposed_in: 01a2cb9a1c0f-00000000
  reject:
  - what: Bram KNOWS Edda
    claims: [0ca134814b068265]
    proposal: ''15.2''
    proposed_in: 01a2cb9a1c0f-00000000
  check: 1491eae5
',0,0,1,'');
INSERT INTO revisions VALUES (17,176,'- revision: 17
  id: 01a2cb9a1c80-00000000
  at: ''2026-12-31 10:16:44Z''
  action: review
  summary: ''findings accepted: 1''
  dismiss:
  - {finding: 33fbfbfc1b73051c, what: unlinked-entity, reason: He likes it so.}
  check: 612a2d7e
',0,0,1,'');
INSERT INTO revisions VALUES (18,184,'- revision: 18
  id: 01a2cb9a1c98-00000000
  at: ''2026-12-31 10:16:44Z''
  action: record
  summary: 1 fact
  facts:
  - {subject: Ann, relation: KILLED, object: Bram}
  check: 12ec2f38
',0,0,0,'');
INSERT INTO revisions VALUES (19,192,'- revision: 19
  id: 01a2cb9a1cbf-00000000
  at: ''2026-12-31 10:16:44Z''
  action: undo
  summary: ''revision 18: record 1 fact''
  undo: 18
  undo_id: 01a2cb9a1c98-00000000
  check: c6979f24
',18,0,1,'');
INSERT INTO revisions VALUES (20,200,'- revision: 20
  id: 01a2cb9a1d2b-00000000
  at: ''2026-12-31 10:16:44Z''
  action: reveal
  summary: Tunnel, to bram from 3rd_age.year_35
  reveal:
    what: Tunnel
    claims: [06db57a2226b2c16]
    who: bram
    since: 3rd_age.year_35
  check: fcce47ca
',0,0,1,'');
INSERT INTO revisions VALUES (21,211,'- revision: 21
  id: 01a2cb9a1df9-00000000
  at: ''2026-12-31 10:16:44Z''
  action: rename
  summary: Private/Tunnel.md is now Private/Mill Tunnel.md
  entities:
  - id: mill_tunnel
    aliases:
    - {value: Tunnel, secret: true}
  merge: {keep: mill_tunnel, drop: tunnel}
  carry:
  - claim: 6125d6f535045bb8
    was: [06db57a2226b2c16]
  check: c756dceb
',0,0,1,'');
INSERT INTO revisions VALUES (22,225,'- revision: 22
  id: 01a2cb9a1f2d-00000000
  at: ''2026-12-31 10:16:45Z''
  action: record
  summary: 1 fact
  secret: noble
  facts:
  - {subject: Dara, relation: SERVES, object: Wren}
  check: b0144b2b
',0,0,1,'');
INSERT INTO revisions VALUES (23,234,'- revision: 23
  id: 01a2cb9a1f9f-00000000
  at: ''2026-12-31 10:16:45Z''
  action: extract
  summary: 1 fact
  source: Book/01.md:3
  propose: true
  secret: noble
  facts:
  - {subject: Ann, relation: VISITED, object: Sedgewater, valid_from: by chapter 1@c200000m34cnkrol777mppvtpcag6g43, confidence: 0.5, quote: Ann crossed Sedgewater}
  cites:
  - {file: Book/01.md, opening: Ann crossed Sedgewater in a thunderstorm.}
  check: cda79da0
',0,1,1,'');
INSERT INTO revisions VALUES (24,247,'- revision: 24
  id: 01a2cb9a1fed-00000000
  at: ''2026-12-31 10:16:45Z''
  action: record
  summary: 1 fact and 1 scene
  secret: noble
  facts:
  - {subject: Bram, relation: KNOWS, object: Ann, valid_from: chapter 1@c200000m34cnkrol777mppvtpcag6g43}
  scenes:
  - {scene: chapter 1@c200000m34cnkrol777mppvtpcag6g43, when: 32 TA, pov: Bram}
  check: 603c21e4
',0,0,1,'');
INSERT INTO revisions VALUES (25,258,'- revision: 25
  id: 01a2cb9a20cb-00000000
  at: ''2026-12-31 10:16:45Z''
  action: record
  summary: 1 fact
  source: Notes/Wren.md
  secret: noble
  facts:
  - {subject: Wren, relation: FORGED, object: Charter}
  cites:
  - {file: Notes/Wren.md, note: wren, opening: She forged the charter.}
  bases:
  - claims: [682b013d829ee8eb]
    secrets:
    - []
    excerpts: [She forged the charter.]
  check: 10de70cd
',0,0,1,'');
INSERT INTO revisions VALUES (26,275,'- revision: 26
  id: 01a2cb9a2107-00000000
  at: ''2026-12-31 10:16:45Z''
  action: record
  summary: 1 entity
  secret: noble
  entities:
  - {name: Low Tide, type: Plot, aim: Drain the moat}
  guards:
  - file: templates/plot.yaml
    text: |
      template: plot
      fields: [{name: aim, type: string}]
      npc_knowledge: {default_tier: mythic}
    template: plot
  check: 766bcb47
',0,0,1,'');
INSERT INTO revisions VALUES (27,291,'- revision: 27
  id: 01a2cb9a217c-00000000
  at: ''2026-12-31 10:16:45Z''
  action: hide
  summary: Finn MEMBER_OF House Reed
  hide:
    what: Finn MEMBER_OF House Reed
    claims: [008b7aae1f34e9d5]
    subject: finn
    predicate: MEMBER_OF
    object: house_reed
  check: 53460c55
',0,0,1,'');
INSERT INTO revisions VALUES (28,303,'- revision: 28
  id: 01a2cb9a24be-00000000
  at: ''2026-12-31 10:16:46Z''
  action: hold
  summary: the secret "Old Well" is gone from Private/Old Well.md, and would no longer hide what refers to it; the secret "Heron Nest" is gone from Private/Heron Nest.md, and would no longer hide what refers to it; the secret "Eel Trap" is gone from Private/Eel Trap.md, and would no longer hide what refers to
  hold:
  - why: the secret "Old Well" is gone from Private/Old Well.md, and would no longer hide what refers to it
    name:
      text: old_well
      is_entity: true
      names: [Old Well]
      paths: [Private/Old Well]
      source: Private/Old Well.md
  - why: the secret "Heron Nest" is gone from Private/Heron Nest.md, and would no longer hide what refers to it
    name:
      text: heron_nest
      is_entity: true
      names: [Heron Nest]
      paths: [Private/Heron Nest]
      source: Private/Heron Nest.md
  - why: the secret "Eel Trap" is gone from Private/Eel Trap.md, and would no longer hide what refers to it
    name:
      text: eel_trap
      is_entity: true
      names: [Eel Trap]
      paths: [Private/Eel Trap]
      source: Private/Eel Trap.md
  check: b51e3d79
',0,0,1,'');
INSERT INTO revisions VALUES (29,331,'- revision: 29
  id: 01a2cb9a2500-00000000
  at: ''2026-12-31 10:16:46Z''
  action: release
  summary: the secret "Old Well" is gone from Private/Old Well.md, and would no longer hide what refers to it
  release: [a6298c9e]
  check: bfd148c5
',0,0,1,'');
INSERT INTO revisions VALUES (30,338,'- revision: 30
  id: 01a2cb9a258d-00000000
  at: ''2026-12-31 10:16:46Z''
  action: hold
  summary: ''no longer needed: the secret "Heron Nest" is gone from Private/Heron Nest.md, and would no longer hide what refers to it''
  lift: [295d11b4]
  check: 42513bf6
',0,0,1,'');
INSERT INTO revisions VALUES (31,345,'- revision: 31
  id: 01a2cb9a2614-00000000
  at: ''2026-12-31 10:16:46Z''
  action: hold
  summary: ''no longer needed: the secret "Eel Trap" is gone from Private/Eel Trap.md, and would no longer hide what refers to it''
  lift: [125d3582]
  check: 7c55573e
',0,0,1,'');
INSERT INTO marks VALUES (3,'retract',5559538098541146258,'');
INSERT INTO marks VALUES (4,'retract',8457882485525108263,'');
INSERT INTO marks VALUES (5,'reveal',4013709580128918017,'["bram", "", "3rd_age.year_35"]');
INSERT INTO marks VALUES (6,'merge',0,'["", "ann", "annie"]');
INSERT INTO marks VALUES (7,'now',0,'["vale", "3rd_age.year_60", "50 TA"]');
INSERT INTO marks VALUES (10,'retract',9219878689233927566,'');
INSERT INTO marks VALUES (10,'retract',905970199002329996,'');
INSERT INTO marks VALUES (13,'retract',3031505028732415171,'');
INSERT INTO marks VALUES (14,'upload',0,'["upload:guests.csv", "34d5eaf260a93fa98b309db0668bae79"]');
INSERT INTO marks VALUES (16,'accept',2851879138539391986,'15.1');
INSERT INTO marks VALUES (16,'reject',910066329619694181,'15.2');
INSERT INTO marks VALUES (17,'dismiss',3745864575299552540,'');
INSERT INTO marks VALUES (20,'reveal',494084938000968726,'["bram", "", "3rd_age.year_35"]');
INSERT INTO marks VALUES (21,'carry',7000237544462113720,'494084938000968726');
INSERT INTO marks VALUES (21,'merge',0,'["", "mill_tunnel", "tunnel"]');
INSERT INTO marks VALUES (26,'guard',0,'{"file":"templates/plot.yaml","text":"template: plot\nfields: [{name: aim, type: string}]\nnpc_knowledge: {default_tier: mythic}\n","template":"plot","calendars":""}');
INSERT INTO marks VALUES (27,'hide',39259910029240789,'');
INSERT INTO marks VALUES (28,'hold',2787740830,'{"why":"the secret \"Old Well\" is gone from Private/Old Well.md, and would no longer hide what refers to it","name":{"text":"old_well","is_entity":true,"names":["Old Well"],"paths":["Private/Old Well"],"source":"Private/Old Well.md"}}');
INSERT INTO marks VALUES (28,'hold',693965236,'{"why":"the secret \"Heron Nest\" is gone from Private/Heron Nest.md, and would no longer hide what refers to it","name":{"text":"heron_nest","is_entity":true,"names":["Heron Nest"],"paths":["Private/Heron Nest"],"source":"Private/Heron Nest.md"}}');
INSERT INTO marks VALUES (28,'hold',308098434,'{"why":"the secret \"Eel Trap\" is gone from Private/Eel Trap.md, and would no longer hide what refers to it","name":{"text":"eel_trap","is_entity":true,"names":["Eel Trap"],"paths":["Private/Eel Trap"],"source":"Private/Eel Trap.md"}}');
INSERT INTO marks VALUES (29,'release',2787740830,'');
INSERT INTO marks VALUES (30,'release',693965236,'lift');
INSERT INTO marks VALUES (31,'release',308098434,'lift');
INSERT INTO claims VALUES (1,'vale',7,0,0,0,0,'',0,0,'lore_scene',3346650263210909907,3346650263210909907,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'["Book/01.md", 0, "Book/01.md#0", "", false, "", [0], [], "chapter", "1", [6], "krol777mppvtpcag6g43", false, 0, 0, "", 0]');
INSERT INTO claims VALUES (2,'vale',5,0,0,0,0,'{"qualifiers": [["heading", "One"], ["lines", "1"]], "layout": "[8306882,[[1,\"heading\",true,\"1\",\"\"]],[[3,0,0,\"\",false]],[],0]"}',0,0,'lore_passage',3346650263210909907,3346650263210909907,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Ann crossed Sedgewater in a thunderstorm.');
INSERT INTO claims VALUES (7,'vale',1,0,0,0,0,'',0,0,'id',-4899432362633302518,-4899432362633302518,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'otter');
INSERT INTO claims VALUES (8,'vale',1,0,0,0,0,'',0,0,'name',-4899432362633302518,-4899432362633302518,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Otter');
INSERT INTO claims VALUES (9,'vale',1,0,0,0,0,'{"verbatim": "animal"}',0,0,'type',-4899432362633302518,-4899432362633302518,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'animal');
INSERT INTO claims VALUES (10,'vale',4,0,0,0,0,'',0,13,'observation',-4899432362633302518,-4899432362633302518,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Steals eels');
INSERT INTO claims VALUES (11,'vale',1,0,0,0,0,'',0,0,'id',-7174383786314705297,-7174383786314705297,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'wren');
INSERT INTO claims VALUES (12,'vale',1,0,0,0,0,'',0,0,'name',-7174383786314705297,-7174383786314705297,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Wren');
INSERT INTO claims VALUES (13,'vale',1,-1105684917824654943,0,-1105684917824654943,0,'',0,0,'lore_path',-7174383786314705297,-7174383786314705297,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Notes/Wren');
INSERT INTO claims VALUES (14,'vale',1,0,0,0,0,'',0,0,'type',-7174383786314705297,-7174383786314705297,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Person');
INSERT INTO claims VALUES (15,'vale',5,0,0,0,0,'{"qualifiers": [["lines", "1"]], "layout": "[9095850,[],[[5,0,0,\"\",false]],[],0]"}',0,0,'lore_passage',-7174383786314705297,-7174383786314705297,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'She keeps the ferry.');
INSERT INTO claims VALUES (16,'vale',5,-1105684917824654943,0,-1105684917824654943,0,'{"qualifiers": [["heading", "GM notes"], ["lines", "1"]], "layout": "[9095850,[[7,\"heading\",true,\"2\",\"\"]],[[8,0,0,\"\",false]],[],0]"}',0,0,'lore_passage',-7174383786314705297,-7174383786314705297,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'She forged the charter.');
INSERT INTO claims VALUES (17,'vale',0,0,0,0,0,'',0,0,'ALLY_OF',-7174383786314705297,-3852116890543816136,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,-3568416417301116982,-4354207762218678097,NULL);
INSERT INTO claims VALUES (18,'vale',1,0,0,0,0,'',0,0,'id',-1584491825448006601,-1584491825448006601,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'drowned_bell');
INSERT INTO claims VALUES (19,'vale',1,0,0,0,0,'',0,0,'name',-1584491825448006601,-1584491825448006601,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Drowned Bell');
INSERT INTO claims VALUES (20,'vale',3,0,0,0,0,'{"listed": true}',0,0,'triggers',-1584491825448006601,-1584491825448006601,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Bell');
INSERT INTO claims VALUES (21,'vale',5,0,0,0,0,'{"qualifiers": [["lines", "1"]]}',0,0,'lore_passage',-1584491825448006601,-1584491825448006601,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'It tolls at the equinox.');
INSERT INTO claims VALUES (22,'vale',0,0,0,0,0,'',0,0,'MEMBER_OF',7609813090756786966,-2918292022389963493,'3rd_age.year_20',844424930138808,844424930139167,'',4611686018427387904,4611686018427387904,0,-1340690647848869857,-8825334843388994615,NULL);
INSERT INTO claims VALUES (23,'vale',0,4148717010972120392,0,4148717010972120392,0,'',0,0,'MEMBER_OF',-76138301082473332,7230436418447385955,'3rd_age.year_40',844424930146008,844424930146367,'',4611686018427387904,4611686018427387904,0,-1340690647848869857,-8825334843388994615,NULL);
INSERT INTO claims VALUES (24,'vale',1,0,0,0,0,'',0,0,'id',-5066838929737944443,-5066838929737944443,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'I1');
INSERT INTO claims VALUES (25,'vale',1,0,0,0,0,'',0,0,'id',1739686766379403007,1739686766379403007,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'I2');
INSERT INTO claims VALUES (26,'vale',1,0,0,0,0,'',0,0,'type',-5066838929737944443,-5066838929737944443,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Person');
INSERT INTO claims VALUES (27,'vale',1,0,0,0,0,'',0,0,'type',1739686766379403007,1739686766379403007,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Person');
INSERT INTO claims VALUES (28,'vale',1,0,0,0,0,'',0,0,'name',-5066838929737944443,-5066838929737944443,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Zoë Marsh');
INSERT INTO claims VALUES (29,'vale',1,0,0,0,0,'',0,0,'name',1739686766379403007,1739686766379403007,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Ivo Marsh');
INSERT INTO claims VALUES (30,'vale',0,0,0,0,0,'',0,0,'PARENT_OF',-5066838929737944443,7197731268600114902,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,1739686766379403007,3422558409506281472,NULL);
INSERT INTO claims VALUES (31,'vale',1,0,0,0,0,'',0,0,'id',1951451779639171239,1951451779639171239,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'house_reed');
INSERT INTO claims VALUES (32,'vale',1,0,0,0,0,'',0,0,'id',-4776777670340343921,-4776777670340343921,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'edda');
INSERT INTO claims VALUES (33,'vale',1,0,0,0,0,'',0,0,'id',-76138301082473332,-76138301082473332,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'finn');
INSERT INTO claims VALUES (34,'vale',1,0,0,0,0,'',0,0,'name',1951451779639171239,1951451779639171239,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'House Reed');
INSERT INTO claims VALUES (35,'vale',1,0,0,0,0,'',0,0,'name',-4776777670340343921,-4776777670340343921,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Edda');
INSERT INTO claims VALUES (36,'vale',1,0,0,0,0,'',0,0,'name',-76138301082473332,-76138301082473332,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Finn');
INSERT INTO claims VALUES (37,'vale',1,0,0,0,0,'',0,0,'type',1951451779639171239,1951451779639171239,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Lineage');
INSERT INTO claims VALUES (38,'vale',1,0,0,0,0,'',0,0,'type',-4776777670340343921,-4776777670340343921,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Person');
INSERT INTO claims VALUES (39,'vale',1,0,0,0,0,'',0,0,'type',-76138301082473332,-76138301082473332,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Person');
INSERT INTO claims VALUES (40,'vale',2,0,0,0,0,'',0,0,'born',-4776777670340343921,-4776777670340343921,'3rd_age.year_1',844424930131968,844424930132327,'3rd_age.year_1',844424930131968,844424930132327,0,NULL,NULL,'1 TA');
INSERT INTO claims VALUES (41,'vale',2,0,0,0,0,'',0,0,'born',-76138301082473332,-76138301082473332,'between 3rd_age.year_20 and 3rd_age.year_22',844424930138808,844424930139887,'between 3rd_age.year_20 and 3rd_age.year_22',844424930138808,844424930139887,0,NULL,NULL,'between 20 TA and 22 TA');
INSERT INTO claims VALUES (42,'vale',0,0,0,0,0,'',0,0,'MEMBER_OF',-4776777670340343921,5317071372201932636,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,1951451779639171239,968209886615941499,NULL);
INSERT INTO claims VALUES (43,'vale',0,-1105684917824654943,0,0,0,'',0,0,'MEMBER_OF',-76138301082473332,-1849438467023303069,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,1951451779639171239,968209886615941499,NULL);
INSERT INTO claims VALUES (44,'vale',0,0,0,0,0,'',0,0,'PARENT_OF',-4776777670340343921,5317071372201932636,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,-76138301082473332,-1849438467023303069,NULL);
INSERT INTO claims VALUES (45,'vale',1,0,0,0,0,'',0,0,'id',-3568416417301116982,-3568416417301116982,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'ann');
INSERT INTO claims VALUES (46,'vale',1,0,0,0,0,'',0,0,'id',-3568416417301116982,6368625911280283326,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'annie');
INSERT INTO claims VALUES (47,'vale',1,0,0,0,0,'',0,0,'id',7609813090756786966,7609813090756786966,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'bram');
INSERT INTO claims VALUES (48,'vale',1,0,0,0,0,'',0,0,'id',1589096253201205992,1589096253201205992,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'old_keep');
INSERT INTO claims VALUES (49,'vale',1,0,0,0,0,'',0,0,'id',-5755896178261996990,-5755896178261996990,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'hermit');
INSERT INTO claims VALUES (50,'vale',1,0,0,0,0,'',0,0,'name',-3568416417301116982,-3568416417301116982,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Ann');
INSERT INTO claims VALUES (51,'vale',1,0,0,0,0,'',0,0,'name',-3568416417301116982,6368625911280283326,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Annie');
INSERT INTO claims VALUES (52,'vale',1,0,0,0,0,'',0,0,'name',7609813090756786966,7609813090756786966,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Bram');
INSERT INTO claims VALUES (53,'vale',1,0,0,0,0,'',0,0,'name',1589096253201205992,1589096253201205992,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Old Keep');
INSERT INTO claims VALUES (54,'vale',1,0,0,0,0,'',0,0,'name',-5755896178261996990,-5755896178261996990,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Hermit');
INSERT INTO claims VALUES (55,'vale',1,0,0,0,0,'',0,0,'type',-3568416417301116982,-3568416417301116982,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Person');
INSERT INTO claims VALUES (56,'vale',1,0,0,0,0,'',0,0,'type',-3568416417301116982,6368625911280283326,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Person');
INSERT INTO claims VALUES (57,'vale',1,0,0,0,0,'',0,0,'type',7609813090756786966,7609813090756786966,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Person');
INSERT INTO claims VALUES (58,'vale',1,0,0,0,0,'',0,0,'type',1589096253201205992,1589096253201205992,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Location');
INSERT INTO claims VALUES (59,'vale',1,0,0,0,0,'',0,0,'type',-5755896178261996990,-5755896178261996990,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Person');
INSERT INTO claims VALUES (60,'vale',2,0,0,0,0,'',0,0,'born',-3568416417301116982,-3568416417301116982,'3rd_age.year_10',844424930135208,844424930135567,'3rd_age.year_10',844424930135208,844424930135567,0,NULL,NULL,'10 TA');
INSERT INTO claims VALUES (61,'vale',2,0,0,0,0,'',0,0,'died',-3568416417301116982,-3568416417301116982,'about 3rd_age.year_80',844424930160408,844424930160767,'about 3rd_age.year_80',844424930160408,844424930160767,3,NULL,NULL,'c. 80 TA');
INSERT INTO claims VALUES (62,'vale',3,0,0,0,0,'',0,0,'eyes',-3568416417301116982,-3568416417301116982,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'grey');
INSERT INTO claims VALUES (63,'vale',4,0,0,0,0,'',0,0,'observation',-3568416417301116982,-3568416417301116982,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Cannot swim.');
INSERT INTO claims VALUES (64,'vale',3,0,0,0,0,'',0,0,'rank',-3568416417301116982,6368625911280283326,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'3');
INSERT INTO claims VALUES (65,'vale',1,-1105684917824654943,0,-1105684917824654943,0,'',0,0,'alias',7609813090756786966,7609813090756786966,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'The Heron');
INSERT INTO claims VALUES (66,'vale',0,0,0,0,0,'',0,3,'RULED',-3568416417301116982,1505485032140412641,'3rd_age.year_30',844424930142408,844424930142767,'',4611686018427387904,4611686018427387904,0,1589096253201205992,-2961522808126330586,NULL);
INSERT INTO claims VALUES (67,'vale',0,-2827576613243995433,0,-1105684917824654943,0,'',0,0,'KILLED',-3568416417301116982,1505485032140412641,'3rd_age.year_29',844424930142048,844424930142407,'3rd_age.year_29',844424930142048,844424930142407,0,4796515454980951558,-560308897897687079,NULL);
INSERT INTO claims VALUES (68,'vale',0,-1675127785613344349,1,-1675127785613344349,1,'',0,0,'KILLED',-7174383786314705297,-1753543622820401843,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,4796515454980951558,-560308897897687079,NULL);
INSERT INTO claims VALUES (69,'vale',0,0,0,0,0,'',0,4,'VISITED',-3568416417301116982,1505485032140412641,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,4796468857329784385,867247758455303874,NULL);
INSERT INTO claims VALUES (70,'vale',1,0,0,0,0,'',1,0,'id',-2541044393883434096,-2541044393883434096,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'cade');
INSERT INTO claims VALUES (71,'vale',1,0,0,0,0,'',1,0,'name',-2541044393883434096,-2541044393883434096,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Cade');
INSERT INTO claims VALUES (72,'vale',1,0,0,0,0,'',1,0,'type',-2541044393883434096,-2541044393883434096,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'NPC');
INSERT INTO claims VALUES (73,'vale',0,0,0,0,0,'',1,0,'SERVES',-2541044393883434096,3302895393302241746,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,-3568416417301116982,1505485032140412641,NULL);
INSERT INTO claims VALUES (74,'earth',0,0,0,0,0,'',2,0,'KNOWS',-5663262766576958955,5194363137036424827,'year_1833.month_6.day_5',281474977379935,281474977379935,'',4611686018427387904,4611686018427387904,0,-2675748888083871653,-8718206742984466791,NULL);
INSERT INTO claims VALUES (75,'vale',0,0,0,0,0,'',3,0,'RULED',-3568416417301116982,1505485032140412641,'3rd_age.year_30',844424930142408,844424930142767,'3rd_age.year_40',844424930146008,844424930146367,0,1589096253201205992,-2961522808126330586,NULL);
INSERT INTO claims VALUES (76,'vale',1,0,0,0,0,'',6,0,'id',-3568416417301116982,-3568416417301116982,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'ann');
INSERT INTO claims VALUES (77,'vale',1,0,0,0,0,'',6,0,'id',-3568416417301116982,6368625911280283326,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'annie');
INSERT INTO claims VALUES (78,'vale',1,0,0,0,0,'',6,0,'alias',-3568416417301116982,-3568416417301116982,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Ann');
INSERT INTO claims VALUES (79,'vale',1,0,0,0,0,'',6,0,'alias',-3568416417301116982,6368625911280283326,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Annie');
INSERT INTO claims VALUES (80,'vale',6,0,0,0,0,'{"qualifiers": [["depicts", "ann"], ["caption", "Ann, from very far away"], ["file", "ann.svg"], ["blob", "38faf4153750fdb3d8b4ac3c34650dce4c2128f5c7b1dce0c1f5efb5c2522809.svg"]]}',8,0,'lore_image',-4113209718271225161,-4113209718271225161,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Ann, from very far away');
INSERT INTO claims VALUES (81,'vale',1,0,0,0,0,'',9,0,'id',6843080106304328758,6843080106304328758,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'boat_gull');
INSERT INTO claims VALUES (82,'vale',1,0,0,0,0,'',9,10,'name',6843080106304328758,6843080106304328758,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Gull');
INSERT INTO claims VALUES (83,'vale',3,0,0,0,0,'',9,10,'oars',6843080106304328758,6843080106304328758,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'2');
INSERT INTO claims VALUES (84,'vale',3,0,0,0,0,'',9,0,'colour',6843080106304328758,6843080106304328758,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'red');
INSERT INTO claims VALUES (85,'vale',1,0,0,0,0,'',9,0,'type',6843080106304328758,6843080106304328758,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Boat');
INSERT INTO claims VALUES (86,'vale',1,0,0,0,0,'',10,0,'name',6843080106304328758,6843080106304328758,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Gull');
INSERT INTO claims VALUES (87,'vale',3,0,0,0,0,'',10,0,'oars',6843080106304328758,6843080106304328758,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'4');
INSERT INTO claims VALUES (88,'valetrade_log',-1,1984758853925184300,0,1984758853925184300,0,'',11,0,'lore_log:trade_log',-2006853153982545887,-2006853153982545887,'3rd_age.year_60',844424930153208,844424930153567,'3rd_age.year_60',844424930153208,844424930153567,0,NULL,NULL,'{"amount": ["12.5"], "buyer_id": ["Bram"], "lot_code": ["Gull"]}');
INSERT INTO claims VALUES (89,'vale',1,0,0,0,0,'',12,0,'id',4173268832678678143,4173268832678678143,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'pike');
INSERT INTO claims VALUES (90,'vale',1,0,0,0,0,'',12,0,'name',4173268832678678143,4173268832678678143,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Pike');
INSERT INTO claims VALUES (91,'vale',1,0,0,0,0,'{"verbatim": "fish"}',12,0,'type',4173268832678678143,4173268832678678143,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'fish');
INSERT INTO claims VALUES (92,'vale',4,0,0,0,0,'',12,0,'observation',4173268832678678143,4173268832678678143,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Eats eels');
INSERT INTO claims VALUES (93,'vale',1,0,0,0,0,'',0,0,'id',25210048760311450,25210048760311450,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'dara');
INSERT INTO claims VALUES (94,'vale',1,0,0,0,0,'',0,0,'name',25210048760311450,25210048760311450,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Dara');
INSERT INTO claims VALUES (95,'vale',1,0,0,0,0,'',0,0,'type',25210048760311450,25210048760311450,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Person');
INSERT INTO claims VALUES (96,'vale',2,0,0,0,0,'',0,0,'born',25210048760311450,25210048760311450,'3rd_age.year_15',844424930137008,844424930137367,'3rd_age.year_15',844424930137008,844424930137367,0,NULL,NULL,'15 TA');
INSERT INTO claims VALUES (97,'vale',0,0,0,0,2,'',15,0,'KNOWS',7609813090756786966,-2918292022389963493,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,-76138301082473332,7230436418447385955,NULL);
INSERT INTO claims VALUES (98,'vale',0,0,4,0,2,'',15,0,'KNOWS',7609813090756786966,-2918292022389963493,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,-4776777670340343921,-3819339256380213961,NULL);
INSERT INTO claims VALUES (99,'vale',1,-2827576613243995433,0,-1105684917824654943,0,'',0,0,'id',5725418557401778111,5725418557401778111,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'mill_tunnel');
INSERT INTO claims VALUES (100,'vale',1,0,0,0,0,'',0,0,'name',5725418557401778111,5725418557401778111,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Mill Tunnel');
INSERT INTO claims VALUES (101,'vale',1,-1105684917824654943,0,-1105684917824654943,0,'',0,0,'lore_path',5725418557401778111,5725418557401778111,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Private/Mill Tunnel');
INSERT INTO claims VALUES (102,'vale',5,0,0,0,0,'{"qualifiers": [["lines", "1"]], "layout": "[14190026,[],[[1,0,0,\"\",false]],[],0]"}',0,0,'lore_passage',5725418557401778111,5725418557401778111,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'It runs from the cellar of the mill to the far bank.');
INSERT INTO claims VALUES (103,'vale',1,-1105684917824654943,0,-1105684917824654943,0,'',21,0,'alias',5725418557401778111,5725418557401778111,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Tunnel');
INSERT INTO claims VALUES (104,'vale',0,4148717010972120392,0,4148717010972120392,0,'',22,0,'SERVES',25210048760311450,4634550834576782517,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,-7174383786314705297,-1753543622820401843,NULL);
INSERT INTO claims VALUES (105,'vale',0,4148717010972120392,2,4148717010972120392,2,'{"confidence": 0.5}',23,0,'VISITED',-3568416417301116982,1505485032140412641,'by chapter 1@c200000m34cnkrol777mppvtpcag6g43',-4611686018427387904,4611686018427387904,'',4611686018427387904,4611686018427387904,4,2220131673713282398,6060064891014231213,NULL);
INSERT INTO claims VALUES (106,'vale',7,4148717010972120392,0,4148717010972120392,0,'',24,0,'lore_scene_key',3346650263210909907,3346650263210909907,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'chapter 1@c200000m34cnkrol777mppvtpcag6g43


');
INSERT INTO claims VALUES (107,'vale',7,4148717010972120392,0,4148717010972120392,0,'',24,0,'lore_scene_key',3346650263210909907,3346650263210909907,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'chapter 1@c200000m34cnkrol777mppvtpcag6g43

when
32 TA');
INSERT INTO claims VALUES (108,'vale',7,4148717010972120392,0,4148717010972120392,0,'',24,0,'lore_scene_key',3346650263210909907,3346650263210909907,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'chapter 1@c200000m34cnkrol777mppvtpcag6g43

pov
Bram');
INSERT INTO claims VALUES (109,'vale',0,4148717010972120392,0,4148717010972120392,0,'',24,0,'KNOWS',7609813090756786966,-2918292022389963493,'chapter 1@c200000m34cnkrol777mppvtpcag6g43',-4611686018427387904,4611686018427387904,'',4611686018427387904,4611686018427387904,4,-3568416417301116982,1505485032140412641,NULL);
INSERT INTO claims VALUES (110,'vale',0,3192309432632909169,0,3192309432632909169,0,'',25,0,'FORGED',-7174383786314705297,-1753543622820401843,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,1694525605476642179,1141308605533580878,NULL);
INSERT INTO claims VALUES (111,'vale',1,4961738364162609405,0,4148717010972120392,0,'',26,0,'id',6489511656239450172,6489511656239450172,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'low_tide');
INSERT INTO claims VALUES (112,'vale',1,4148717010972120392,0,4148717010972120392,0,'',26,0,'name',6489511656239450172,6489511656239450172,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Low Tide');
INSERT INTO claims VALUES (113,'vale',1,4148717010972120392,0,4148717010972120392,0,'',26,0,'type',6489511656239450172,6489511656239450172,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Plot');
INSERT INTO claims VALUES (114,'vale',3,4148717010972120392,0,4148717010972120392,0,'',26,0,'aim',6489511656239450172,6489511656239450172,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Drain the moat');
INSERT INTO claims VALUES (131,'vale',1,0,0,0,0,'',0,0,'id',1829795772804046941,1829795772804046941,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'rumours');
INSERT INTO claims VALUES (132,'vale',1,0,0,0,0,'',0,0,'name',1829795772804046941,1829795772804046941,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Rumours');
INSERT INTO claims VALUES (133,'vale',1,-1105684917824654943,0,-1105684917824654943,0,'',0,0,'lore_path',1829795772804046941,1829795772804046941,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Notes/Rumours');
INSERT INTO claims VALUES (134,'vale',5,0,0,0,0,'{"qualifiers": [["lines", "1"]], "layout": "[15871574,[],[[1,0,0,\"\",false]],[],0]"}',0,0,'lore_passage',1829795772804046941,1829795772804046941,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'They speak of Heron Nest, Eel Trap and Old Well.');
INSERT INTO claims VALUES (145,'vale',1,-1105684917824654943,0,-1105684917824654943,0,'',0,0,'id',-139802181377336105,-139802181377336105,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'heron_nest');
INSERT INTO claims VALUES (146,'vale',1,0,0,0,0,'',0,0,'name',-139802181377336105,-139802181377336105,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Heron Nest');
INSERT INTO claims VALUES (147,'vale',1,-1105684917824654943,0,-1105684917824654943,0,'',0,0,'lore_path',-139802181377336105,-139802181377336105,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Private/Heron Nest');
INSERT INTO claims VALUES (148,'vale',5,0,0,0,0,'{"qualifiers": [["lines", "1"]], "layout": "[7803221,[],[[1,0,0,\"\",false]],[],0]"}',0,0,'lore_passage',-139802181377336105,-139802181377336105,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Somebody has found Heron Nest.');
INSERT INTO claims VALUES (149,'vale',1,-1105684917824654943,0,-1105684917824654943,0,'',0,0,'id',236454086900974979,236454086900974979,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'eel_trap');
INSERT INTO claims VALUES (150,'vale',1,0,0,0,0,'',0,0,'name',236454086900974979,236454086900974979,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Eel Trap');
INSERT INTO claims VALUES (151,'vale',1,-1105684917824654943,0,-1105684917824654943,0,'',0,0,'lore_path',236454086900974979,236454086900974979,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Private/Eel Trap');
INSERT INTO claims VALUES (152,'vale',5,0,0,0,0,'{"qualifiers": [["lines", "1"]], "layout": "[10719979,[],[[1,0,0,\"\",false]],[],0]"}',0,0,'lore_passage',236454086900974979,236454086900974979,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Somebody has found Eel Trap.');
INSERT INTO claims VALUES (153,'vale',1,-1105684917824654943,0,0,0,'',0,0,'id',4647623013632660431,4647623013632660431,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'late');
INSERT INTO claims VALUES (154,'vale',1,-1105684917824654943,0,0,0,'',0,0,'name',4647623013632660431,4647623013632660431,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Late');
INSERT INTO claims VALUES (155,'vale',1,-1105684917824654943,0,-1105684917824654943,0,'',0,0,'lore_path',4647623013632660431,4647623013632660431,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'Notes/Late');
INSERT INTO claims VALUES (156,'vale',5,-1105684917824654943,0,0,0,'{"qualifiers": [["lines", "1"]], "layout": "[2448412,[],[[1,0,0,\"\",false]],[],0]"}',0,0,'lore_passage',4647623013632660431,4647623013632660431,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,NULL,NULL,'It was saved a moment ago.');
INSERT INTO citations VALUES (1,1231031954909989416,2566553362657572578,4096,'',NULL);
INSERT INTO citations VALUES (2,1231031954909989416,3508108916625926736,12288,'',NULL);
INSERT INTO citations VALUES (7,7339685308810514373,7834907353957230563,4096,'',NULL);
INSERT INTO citations VALUES (8,7339685308810514373,3257962189767101444,4096,'',NULL);
INSERT INTO citations VALUES (9,7339685308810514373,5658508768036481688,4096,'',NULL);
INSERT INTO citations VALUES (10,7339685308810514373,3031505028732415171,4096,'',NULL);
INSERT INTO citations VALUES (11,-6710513102207462763,5978185716678372422,4096,'',NULL);
INSERT INTO citations VALUES (12,-6710513102207462763,1976400123126898534,4096,'',NULL);
INSERT INTO citations VALUES (13,-6710513102207462763,3260064801116528111,4096,'',NULL);
INSERT INTO citations VALUES (14,-6710513102207462763,5295892920742946962,4096,'',NULL);
INSERT INTO citations VALUES (15,-6710513102207462763,7833391427079518996,20480,'',NULL);
INSERT INTO citations VALUES (16,-6710513102207462763,1535702624342663913,32768,'',NULL);
INSERT INTO citations VALUES (17,-6710513102207462763,3410431282933321315,12288,'',NULL);
INSERT INTO citations VALUES (18,-4228920325590610084,3878636421306098369,4096,'',NULL);
INSERT INTO citations VALUES (19,-4228920325590610084,1626023788436832613,4096,'',NULL);
INSERT INTO citations VALUES (20,-4228920325590610084,7830527416006957553,4096,'',NULL);
INSERT INTO citations VALUES (21,-4228920325590610084,6943580890987597249,4096,'',NULL);
INSERT INTO citations VALUES (22,5414361391195459398,1208199145220993769,8192,'',NULL);
INSERT INTO citations VALUES (23,5414361391195459398,7741345674167431488,12288,'',NULL);
INSERT INTO citations VALUES (24,2338099736317634324,3923182418545104767,12288,'',NULL);
INSERT INTO citations VALUES (25,2338099736317634324,6597980385410605461,20480,'',NULL);
INSERT INTO citations VALUES (26,2338099736317634324,2950718199040318868,12288,'',NULL);
INSERT INTO citations VALUES (27,2338099736317634324,2819376579334798491,20480,'',NULL);
INSERT INTO citations VALUES (28,2338099736317634324,9007609582823293639,16384,'',NULL);
INSERT INTO citations VALUES (29,2338099736317634324,5073956746503556259,24576,'',NULL);
INSERT INTO citations VALUES (30,2338099736317634324,3235096271464112447,36864,'',NULL);
INSERT INTO citations VALUES (31,219413644772430699,7924095783636902815,8192,'',NULL);
INSERT INTO citations VALUES (32,219413644772430699,8479139140569471571,16384,'',NULL);
INSERT INTO citations VALUES (33,219413644772430699,1101878406460001466,20480,'',NULL);
INSERT INTO citations VALUES (34,219413644772430699,6573366217740888466,8192,'',NULL);
INSERT INTO citations VALUES (35,219413644772430699,5800545697051157898,16384,'',NULL);
INSERT INTO citations VALUES (36,219413644772430699,7126349203659727618,20480,'',NULL);
INSERT INTO citations VALUES (37,219413644772430699,8904434958174528919,8192,'',NULL);
INSERT INTO citations VALUES (38,219413644772430699,9114096014545801757,16384,'',NULL);
INSERT INTO citations VALUES (39,219413644772430699,2964866966090602311,20480,'',NULL);
INSERT INTO citations VALUES (40,219413644772430699,129181986888107832,16384,'',NULL);
INSERT INTO citations VALUES (41,219413644772430699,3738937236540892843,20480,'',NULL);
INSERT INTO citations VALUES (42,219413644772430699,7191005995009440814,16384,'',NULL);
INSERT INTO citations VALUES (43,219413644772430699,39259910029240789,20480,'',NULL);
INSERT INTO citations VALUES (44,219413644772430699,4848325472428581285,20480,'',NULL);
INSERT INTO citations VALUES (45,-6509406132903792768,9067751008186049804,8192,'',NULL);
INSERT INTO citations VALUES (46,-6509406132903792768,3980931839811133029,12288,'',NULL);
INSERT INTO citations VALUES (47,-6509406132903792768,3019601455397009414,16384,'',NULL);
INSERT INTO citations VALUES (48,-6509406132903792768,5807404057219282399,20480,'',NULL);
INSERT INTO citations VALUES (49,-6509406132903792768,2359915720834860301,24576,'',NULL);
INSERT INTO citations VALUES (50,-6509406132903792768,617272528174124992,8192,'',NULL);
INSERT INTO citations VALUES (51,-6509406132903792768,8187327915217986333,12288,'',NULL);
INSERT INTO citations VALUES (52,-6509406132903792768,1150732134670871833,16384,'',NULL);
INSERT INTO citations VALUES (53,-6509406132903792768,3622519558970719532,20480,'',NULL);
INSERT INTO citations VALUES (54,-6509406132903792768,656672666280374783,24576,'',NULL);
INSERT INTO citations VALUES (55,-6509406132903792768,4404106311919481027,8192,'',NULL);
INSERT INTO citations VALUES (56,-6509406132903792768,4243068391902191120,12288,'',NULL);
INSERT INTO citations VALUES (57,-6509406132903792768,8685406307080427122,16384,'',NULL);
INSERT INTO citations VALUES (58,-6509406132903792768,3911399043440752124,20480,'',NULL);
INSERT INTO citations VALUES (59,-6509406132903792768,6791867952175924400,24576,'',NULL);
INSERT INTO citations VALUES (60,-6509406132903792768,3240440948051211890,8192,'',NULL);
INSERT INTO citations VALUES (61,-6509406132903792768,8140426285865483521,8192,'',NULL);
INSERT INTO citations VALUES (62,-6509406132903792768,5249873479403444200,8192,'',NULL);
INSERT INTO citations VALUES (63,-6509406132903792768,272337815360856271,8192,'',NULL);
INSERT INTO citations VALUES (64,-6509406132903792768,8278388208446951648,12288,'',NULL);
INSERT INTO citations VALUES (65,-6509406132903792768,5151659019016560774,16384,'',NULL);
INSERT INTO citations VALUES (66,-6509406132903792768,5559538098541146258,32768,'',NULL);
INSERT INTO citations VALUES (67,-6509406132903792768,4013709580128918017,36864,'',NULL);
INSERT INTO citations VALUES (68,-6509406132903792768,7982195389633281678,45056,'',NULL);
INSERT INTO citations VALUES (69,-6509406132903792768,8457882485525108263,40960,'',NULL);
INSERT INTO citations VALUES (70,5349495054662439592,5055069295887324283,40960,'',NULL);
INSERT INTO citations VALUES (71,5349495054662439592,4119632275997065525,40960,'',NULL);
INSERT INTO citations VALUES (72,5349495054662439592,2485120821550664816,40960,'',NULL);
INSERT INTO citations VALUES (73,5349495054662439592,6935745260121165614,49152,'',NULL);
INSERT INTO citations VALUES (74,-1316140439879661875,5829320928555942792,86016,'',NULL);
INSERT INTO citations VALUES (75,-3355197617320436547,4185026994259793115,118784,'',NULL);
INSERT INTO citations VALUES (76,-8077873489328618465,9067751008186049804,270336,'',NULL);
INSERT INTO citations VALUES (77,-8077873489328618465,3980931839811133029,278528,'',NULL);
INSERT INTO citations VALUES (78,-8077873489328618465,1799396378174485289,274432,'',NULL);
INSERT INTO citations VALUES (79,-8077873489328618465,1835838445552028073,282624,'',NULL);
INSERT INTO citations VALUES (80,-8043785890964684331,3276524816769735078,352256,'',NULL);
INSERT INTO citations VALUES (81,-4856284744576718488,3251604171078848761,389120,'',NULL);
INSERT INTO citations VALUES (82,-4856284744576718488,9219878689233927566,389120,'',NULL);
INSERT INTO citations VALUES (83,-4856284744576718488,905970199002329996,389120,'',NULL);
INSERT INTO citations VALUES (84,-4856284744576718488,1284017525934819815,389120,'',NULL);
INSERT INTO citations VALUES (85,-4856284744576718488,8324949816402532989,389120,'',NULL);
INSERT INTO citations VALUES (86,-1133608425238125838,9219878689233927566,430080,'',NULL);
INSERT INTO citations VALUES (87,-1133608425238125838,2520206818609055064,430080,'',NULL);
INSERT INTO citations VALUES (88,-5228454735732970838,2711272049445565429,487424,'',NULL);
INSERT INTO citations VALUES (89,4522103554076407175,5196186136952398754,520192,'',NULL);
INSERT INTO citations VALUES (90,4522103554076407175,5496135407014193162,520192,'',NULL);
INSERT INTO citations VALUES (91,4522103554076407175,7031327912807946352,520192,'',NULL);
INSERT INTO citations VALUES (92,4522103554076407175,4778117418391188320,520192,'',NULL);
INSERT INTO citations VALUES (93,6755199486825646199,8635122357970372021,8192,'',NULL);
INSERT INTO citations VALUES (94,6755199486825646199,2775017219013010605,8192,'',NULL);
INSERT INTO citations VALUES (95,6755199486825646199,7006571335307354608,8192,'',NULL);
INSERT INTO citations VALUES (96,6755199486825646199,646869909541697859,8192,'',NULL);
INSERT INTO citations VALUES (97,-5449971921460626308,2851879138539391986,643072,'',NULL);
INSERT INTO citations VALUES (98,-5449971921460626308,910066329619694181,647168,'',NULL);
INSERT INTO citations VALUES (99,5684642300455346902,7000237544462113720,4096,'',NULL);
INSERT INTO citations VALUES (100,5684642300455346902,8396532802597266973,4096,'',NULL);
INSERT INTO citations VALUES (101,5684642300455346902,3637143444902153041,4096,'',NULL);
INSERT INTO citations VALUES (102,5684642300455346902,172219442023742127,4096,'',NULL);
INSERT INTO citations VALUES (103,8233291193751872982,5947190500708860989,897024,'',NULL);
INSERT INTO citations VALUES (104,-6713400309308671636,5404713960746056357,950272,'',NULL);
INSERT INTO citations VALUES (105,7542086673893935056,3176933195546553153,995328,'Ann crossed Sedgewater',NULL);
INSERT INTO citations VALUES (106,-5721926020483512779,8640625895641936373,1048576,'',NULL);
INSERT INTO citations VALUES (107,-5721926020483512779,8900781202303786601,1048577,'',NULL);
INSERT INTO citations VALUES (108,-5721926020483512779,8135660770805561720,1048578,'',NULL);
INSERT INTO citations VALUES (109,-5721926020483512779,8438746965404952736,1040384,'',NULL);
INSERT INTO citations VALUES (110,-6413456418926112162,7506094567639148779,1089536,'',NULL);
INSERT INTO citations VALUES (111,5010588705626530058,3139064632406508942,1155072,'',NULL);
INSERT INTO citations VALUES (112,5010588705626530058,6627853601833980965,1155072,'',NULL);
INSERT INTO citations VALUES (113,5010588705626530058,546901708439951116,1155072,'',NULL);
INSERT INTO citations VALUES (114,5010588705626530058,6852178683397651597,1155072,'',NULL);
INSERT INTO citations VALUES (131,-1034993664257509283,5295801066448351335,4096,'',NULL);
INSERT INTO citations VALUES (132,-1034993664257509283,7119388231160384770,4096,'',NULL);
INSERT INTO citations VALUES (133,-1034993664257509283,8431105827877353448,4096,'',NULL);
INSERT INTO citations VALUES (134,-1034993664257509283,5481703380499583014,4096,'',NULL);
INSERT INTO citations VALUES (145,6109819091638640788,298347865744510770,4096,'',NULL);
INSERT INTO citations VALUES (146,6109819091638640788,3872577243251122501,4096,'',NULL);
INSERT INTO citations VALUES (147,6109819091638640788,4911414755991038179,4096,'',NULL);
INSERT INTO citations VALUES (148,6109819091638640788,1899666441118636954,4096,'',NULL);
INSERT INTO citations VALUES (149,8262306380005459530,7114618354114661934,4096,'',NULL);
INSERT INTO citations VALUES (150,8262306380005459530,1288491581585616289,4096,'',NULL);
INSERT INTO citations VALUES (151,8262306380005459530,1229845362379481274,4096,'',NULL);
INSERT INTO citations VALUES (152,8262306380005459530,8487990535560761212,4096,'',NULL);
INSERT INTO citations VALUES (153,-743106884212240325,3252614259454316580,4096,'',0);
INSERT INTO citations VALUES (154,-743106884212240325,9087085639032709641,4096,'',0);
INSERT INTO citations VALUES (155,-743106884212240325,3289159726568093955,4096,'',-1105684917824654943);
INSERT INTO citations VALUES (156,-743106884212240325,7310022198215965192,4096,'',0);
INSERT INTO pieces VALUES (5414361391195459398,4096,0,73,2,4822648984281063088,X'7375626A6563742C72656C6174696F6E2C6F626A6563742C76616C69645F66726F6D2C7365637265740A4272616D2C4D454D4245525F4F462C46657272796D656E2C32302054412C0A');
INSERT INTO pieces VALUES (5414361391195459398,12288,0,36,1,2580685393112505717,X'46696E6E2C4D454D4245525F4F462C46657272796D656E2C34302054412C6E6F626C650A');
INSERT INTO piece_keys VALUES (5414361391195459398,4096,X'E9F2D3A4B862C410');
INSERT INTO piece_keys VALUES (5414361391195459398,12288,X'40B14110E0C86E6B');
INSERT INTO doubts VALUES (7848078945623166181,'Notes/Late.md',1798712221985,0);
INSERT INTO traces VALUES (-6449075657111838879,'Private/Dry Ford.md','5b04497bc4d5bf34310b09d6f9abcefc','14588665 2591322993 3544719293');
INSERT INTO traces VALUES (-3083491530548647512,'Private/Heron Nest.md','3fa6855a75a3e50dc163e23550f98da5','14588665 994040578 1764454957 2710247397');
INSERT INTO traces VALUES (-1682126917306306484,'Private/Eel Trap.md','ab8d6543da03cdd82a7d30da4010da20','14588665 2290705484 2710247397');
INSERT INTO traces VALUES (1457478683468602283,'Book/01.md','326ef7f1bcf04ed03f6be741dd584fab','2508377526 2707546268 3344665458');
INSERT INTO traces VALUES (2144028273430931473,'Private/Mill Tunnel.md','f155bcd388d624154084d88aa402c1f6','640386051 1266403283 2214542492 2594283839 2986777196');
INSERT INTO traces VALUES (5873943155687020056,'Private/Old Well.md','b6c67e7331cf72b31bf073c3487c7f3e','14588665 3081071854 3544719293');
INSERT INTO lost_names VALUES (-6319243469911531009,'{"name":{"text":"dry_ford","is_entity":true,"names":["Dry Ford"],"paths":["Private/Dry Ford"],"source":"Private/Dry Ford.md"},"is_new":false,"by_mark":true}');
INSERT INTO audiences VALUES (-2827576613243995433,'[[["bram", "", "3rd_age.year_35"]]]');
INSERT INTO audiences VALUES (-1675127785613344349,'[[["Bram", "", ""]]]');
INSERT INTO audiences VALUES (-1105684917824654943,'[[]]');
INSERT INTO audiences VALUES (1984758853925184300,'[[["", "mastermind_only", ""]]]');
INSERT INTO audiences VALUES (3192309432632909169,'[[], [["", "noble", ""]]]');
INSERT INTO audiences VALUES (4148717010972120392,'[[["", "noble", ""]]]');
INSERT INTO audiences VALUES (4961738364162609405,'[[["", "mythic", ""]], [["", "noble", ""]]]');
INSERT INTO moments VALUES (1,'by chapter 1@c200000m34cnkrol777mppvtpcag6g43');
INSERT INTO moments VALUES (2,'chapter 1@c200000m34cnkrol777mppvtpcag6g43');
INSERT INTO entities VALUES (-7174383786314705297,'vale','Person',0,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (-5755896178261996990,'vale','Person',0,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (-5066838929737944443,'vale','Person',0,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (-4899432362633302518,'vale','animal',0,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (-4776777670340343921,'vale','Person',0,844424930131968,4611686018427387904,0,844424930131968,844424930132327);
INSERT INTO entities VALUES (-3568416417301116982,'vale','Person',0,844424930135208,844424930160767,0,844424930135208,844424930135567);
INSERT INTO entities VALUES (-2541044393883434096,'vale','NPC',0,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (-1584491825448006601,'vale','',0,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (-139802181377336105,'vale','',-1105684917824654943,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (-76138301082473332,'vale','Person',0,844424930138808,4611686018427387904,0,844424930138808,844424930139887);
INSERT INTO entities VALUES (25210048760311450,'vale','Person',0,844424930137008,4611686018427387904,0,844424930137008,844424930137367);
INSERT INTO entities VALUES (236454086900974979,'vale','',-1105684917824654943,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (1589096253201205992,'vale','Location',0,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (1739686766379403007,'vale','Person',0,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (1829795772804046941,'vale','',0,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (1951451779639171239,'vale','Lineage',0,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (4173268832678678143,'vale','fish',0,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (4647623013632660431,'vale','',-1105684917824654943,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (5725418557401778111,'vale','',-2827576613243995433,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (6489511656239450172,'vale','Plot',4961738364162609405,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (6843080106304328758,'vale','Boat',0,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO entities VALUES (7609813090756786966,'vale','Person',0,-4611686018427387904,4611686018427387904,0,-4611686018427387904,-4611686018427387904);
INSERT INTO refs VALUES (-8825334843388994615,'vale','Ferrymen',-2685029986023792605,-2685029986023792605,-1340690647848869857,1,0);
INSERT INTO refs VALUES (-8718206742984466791,'earth','Charles',2904823939190293010,2904823939190293010,-2675748888083871653,1,0);
INSERT INTO refs VALUES (-7040260231154608558,'vale','Gull',-7115640328479080700,-7115640328479080700,6843080106304328758,0,0);
INSERT INTO refs VALUES (-5236774607904905064,'vale','[[Play]]',-6183405832877105491,-6183405832877105491,-1187596271662516234,1,0);
INSERT INTO refs VALUES (-5157490299205240482,'vale','Eel Trap',-2194480451103711860,6693213381354850945,236454086900974979,0,0);
INSERT INTO refs VALUES (-4354207762218678097,'vale','[[Ann]]Notes',-340028940474807397,-340028940474807397,-3568416417301116982,0,0);
INSERT INTO refs VALUES (-3852116890543816136,'vale','wren',-5756871724949452972,-5756871724949452972,-7174383786314705297,0,0);
INSERT INTO refs VALUES (-3819339256380213961,'vale','Edda',-593129055234966366,-593129055234966366,-4776777670340343921,0,0);
INSERT INTO refs VALUES (-2961522808126330586,'vale','Old Keep',6734630604025003805,-8671348868757431178,1589096253201205992,0,0);
INSERT INTO refs VALUES (-2918292022389963493,'vale','Bram',-4148242685231344564,-4148242685231344564,7609813090756786966,0,0);
INSERT INTO refs VALUES (-1849438467023303069,'vale','finn',-7128390212574260414,-7128390212574260414,-76138301082473332,0,0);
INSERT INTO refs VALUES (-1753543622820401843,'vale','Wren',-5756871724949452972,-5756871724949452972,-7174383786314705297,0,0);
INSERT INTO refs VALUES (-560308897897687079,'vale','The Warden',-3888136544944909861,-3649864413137907933,4796515454980951558,1,0);
INSERT INTO refs VALUES (867247758455303874,'vale','The Moon',5935174121369906374,8332163449607837134,4796468857329784385,1,0);
INSERT INTO refs VALUES (968209886615941499,'vale','house_reed',-5507259839773604819,4456005184962403715,1951451779639171239,0,0);
INSERT INTO refs VALUES (1075567410732707592,'vale','Heron Nest',-7121857593406395985,-5422485480410385673,-139802181377336105,0,0);
INSERT INTO refs VALUES (1141308605533580878,'vale','Charter',-9066585153676792714,-9066585153676792714,1694525605476642179,1,0);
INSERT INTO refs VALUES (1505485032140412641,'vale','Ann',-340028940474807397,-340028940474807397,-3568416417301116982,0,0);
INSERT INTO refs VALUES (2440950050180449551,'vale','ann',-340028940474807397,-340028940474807397,-3568416417301116982,0,0);
INSERT INTO refs VALUES (2867756059466585401,'vale','Old Well',-4794130541735295856,-118706960419521626,6424177024312527753,1,0);
INSERT INTO refs VALUES (3302895393302241746,'vale','Cade',4067690760783431122,4067690760783431122,-2541044393883434096,0,0);
INSERT INTO refs VALUES (3422558409506281472,'vale','I2',418760431712625812,418760431712625812,1739686766379403007,0,0);
INSERT INTO refs VALUES (4634550834576782517,'vale','Dara',-54563252055242583,-54563252055242583,25210048760311450,0,0);
INSERT INTO refs VALUES (5194363137036424827,'earth','Ada',-1437982085366782137,-1437982085366782137,-5663262766576958955,1,0);
INSERT INTO refs VALUES (5317071372201932636,'vale','edda',-593129055234966366,-593129055234966366,-4776777670340343921,0,0);
INSERT INTO refs VALUES (6060064891014231213,'vale','Sedgewater',184625959494737914,184625959494737914,2220131673713282398,1,0);
INSERT INTO refs VALUES (7197731268600114902,'vale','I1',-4068330562006761743,-4068330562006761743,-5066838929737944443,0,0);
INSERT INTO refs VALUES (7230436418447385955,'vale','Finn',-7128390212574260414,-7128390212574260414,-76138301082473332,0,0);
INSERT INTO refs VALUES (7724835889114366635,'vale','The Heron',-4606245565245891107,48930061052634877,7609813090756786966,0,-1105684917824654943);
INSERT INTO refs VALUES (7893074366920315266,'vale','Dry Ford',-694590668947045687,-3610449339532763463,7320794752157255900,1,0);
INSERT INTO handles VALUES (-9187777865770819844,6843080106304328758,1);
INSERT INTO handles VALUES (-8387255762257283872,6843080106304328758,0);
INSERT INTO handles VALUES (-7702382622608038076,-3568416417301116982,1);
INSERT INTO handles VALUES (-7128390212574260414,-76138301082473332,1);
INSERT INTO handles VALUES (-7121857593406395985,-139802181377336105,1);
INSERT INTO handles VALUES (-7115640328479080700,6843080106304328758,1);
INSERT INTO handles VALUES (-5756871724949452972,-7174383786314705297,1);
INSERT INTO handles VALUES (-5507259839773604819,1951451779639171239,1);
INSERT INTO handles VALUES (-4606245565245891107,7609813090756786966,0);
INSERT INTO handles VALUES (-4148242685231344564,7609813090756786966,0);
INSERT INTO handles VALUES (-4068330562006761743,-5066838929737944443,1);
INSERT INTO handles VALUES (-3590859955488902057,4647623013632660431,0);
INSERT INTO handles VALUES (-2194480451103711860,236454086900974979,1);
INSERT INTO handles VALUES (-1631100275457365538,5725418557401778111,0);
INSERT INTO handles VALUES (-1573955769599906495,1829795772804046941,1);
INSERT INTO handles VALUES (-593129055234966366,-4776777670340343921,1);
INSERT INTO handles VALUES (-340028940474807397,-3568416417301116982,1);
INSERT INTO handles VALUES (-54563252055242583,25210048760311450,1);
INSERT INTO handles VALUES (418760431712625812,1739686766379403007,1);
INSERT INTO handles VALUES (882318191991645842,5725418557401778111,0);
INSERT INTO handles VALUES (1730520630530150603,-5755896178261996990,1);
INSERT INTO handles VALUES (3164512717350436526,-1584491825448006601,1);
INSERT INTO handles VALUES (4067690760783431122,-2541044393883434096,1);
INSERT INTO handles VALUES (4496107902518288932,-4899432362633302518,1);
INSERT INTO handles VALUES (5338508113866004481,6489511656239450172,0);
INSERT INTO handles VALUES (6215998101011658387,6843080106304328758,0);
INSERT INTO handles VALUES (6624996527298247059,1739686766379403007,1);
INSERT INTO handles VALUES (6734630604025003805,1589096253201205992,1);
INSERT INTO handles VALUES (6742618688126425844,4173268832678678143,1);
INSERT INTO handles VALUES (7329539471753231212,6489511656239450172,0);
INSERT INTO handles VALUES (9177571128656608384,-5066838929737944443,1);
INSERT INTO mentions VALUES (134,-5157490299205240482,0,'');
INSERT INTO mentions VALUES (152,-5157490299205240482,0,'');
INSERT INTO mentions VALUES (134,1075567410732707592,0,'');
INSERT INTO mentions VALUES (148,1075567410732707592,0,'');
INSERT INTO mentions VALUES (2,1505485032140412641,0,'');
INSERT INTO mentions VALUES (80,1505485032140412641,0,'');
INSERT INTO mentions VALUES (80,2440950050180449551,0,'');
INSERT INTO dependencies VALUES (-8011806295275645808,1);
INSERT INTO dependencies VALUES (-6689879221287328217,1);
INSERT INTO dependencies VALUES (-5236774607904905064,1);
INSERT INTO dependencies VALUES (-2541044393883434096,1);
INSERT INTO dependencies VALUES (-1187596271662516234,1);
INSERT INTO dependencies VALUES (-7554087888834991673,3);
INSERT INTO dependencies VALUES (-2961522808126330586,3);
INSERT INTO dependencies VALUES (1505485032140412641,3);
INSERT INTO dependencies VALUES (867247758455303874,4);
INSERT INTO dependencies VALUES (1505485032140412641,4);
INSERT INTO dependencies VALUES (2804962371575616428,4);
INSERT INTO dependencies VALUES (-3133109198056430545,5);
INSERT INTO dependencies VALUES (-560308897897687079,5);
INSERT INTO dependencies VALUES (1505485032140412641,5);
INSERT INTO dependencies VALUES (-4899432362633302518,13);
INSERT INTO dependencies VALUES (8447300824572613127,13);
INSERT INTO dependencies VALUES (-3568416417301116982,23);
INSERT INTO dependencies VALUES (-3346650263210909908,23);
INSERT INTO dependencies VALUES (1231031954909989416,23);
INSERT INTO dependencies VALUES (1505485032140412641,23);
INSERT INTO dependencies VALUES (3346650263210909907,23);
INSERT INTO dependencies VALUES (3354371908826874909,23);
INSERT INTO dependencies VALUES (3389628520990936975,23);
INSERT INTO dependencies VALUES (6031860452066418096,23);
INSERT INTO dependencies VALUES (-7174383786314705297,25);
INSERT INTO dependencies VALUES (-6710513102207462763,25);
INSERT INTO dependencies VALUES (-3103168531022424493,25);
INSERT INTO dependencies VALUES (74186014436218027,25);
INSERT INTO dependencies VALUES (3389628520990936975,25);
INSERT INTO dependencies VALUES (7174383786314705296,25);
INSERT INTO dependencies VALUES (7470768362214824168,25);
INSERT INTO dependencies VALUES (-76138301082473332,27);
INSERT INTO dependencies VALUES (76138301082473331,27);
INSERT INTO dependencies VALUES (1951451779639171239,27);
DELETE FROM sqlite_sequence;
INSERT INTO pictures VALUES (-2311719971042717298,'38faf4153750fdb3d8b4ac3c34650dce4c2128f5c7b1dce0c1f5efb5c2522809.svg','ann.svg','folder (63, 1798712200124323079, 1798712200124323079)');
INSERT INTO url_keys VALUES (1,'0000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO tokens VALUES ('00000000','07cd942c17789a345365539df5bb1c07f8dd7d0ff0ff5a9ab6175088390dc5a9','table','bram',NULL,NULL,0,'core',60,'2026-12-31 10:16:47Z',0,NULL);
INSERT INTO grants VALUES ('0000000000000000','00000000','client','loopback','','','challenge',1798712207067,'05041edc38ee3cfdcbb08a97debfcf4649982f58bd491154ec9761a4871ee395','','','');
INSERT INTO findings VALUES (561181657502934515,'vale','orphan','warning','unlinked-entity','end',-4899432362633302518,0,'[[-4899432362633302518], [["{name} ({place}) is linked to nothing. Give it a relation, or remove it.", {"name": ["name", -4899432362633302518], "place": ["place", -4899432362633302518]}]], 0]');
INSERT INTO findings VALUES (845794963517027197,'vale','ontology','warning','undeclared-type','word',6657338608222376665,0,'[[], [["{word} is not declared, as in {example}.{hint} Declare it under `ontology: {section}:` in lore.yaml.", {"word": "fish", "example": ["fact", [91]], "hint": "", "section": "types"}]], 0]');
INSERT INTO findings VALUES (1646191572078244566,'earth','orphan','warning','undefined-entity','end',-5663262766576958955,0,'[[-5663262766576958955], [["{name} ({place}) is never defined.{hint} Define it under `entities:`, or correct the name.", {"name": ["name", -5663262766576958955], "place": ["place", -5663262766576958955], "hint": ["hint", -5663262766576958955]}]], 0]');
INSERT INTO findings VALUES (2226697967811196650,'vale','ontology','warning','undeclared-relation','word',-1929908668823895926,0,'[[], [["{word} is not declared, as in {example}.{hint} Declare it under `ontology: {section}:` in lore.yaml.", {"word": "ALLY_OF", "example": ["fact", [17]], "hint": " Did you mean LAYER_OF?", "section": "relations"}]], 0]');
INSERT INTO findings VALUES (2777628909933175190,'vale','orphan','warning','unlinked-entity','end',6843080106304328758,0,'[[6843080106304328758], [["{name} ({place}) is linked to nothing. Give it a relation, or remove it.", {"name": ["name", 6843080106304328758], "place": ["place", 6843080106304328758]}]], 0]');
INSERT INTO findings VALUES (3501769196143347873,'vale','orphan','warning','unlinked-entity','end',6489511656239450172,0,'[[6489511656239450172], [["{name} ({place}) is linked to nothing. Give it a relation, or remove it.", {"name": ["name", 6489511656239450172], "place": ["place", 6489511656239450172]}]], 0]');
INSERT INTO findings VALUES (3745864575299552540,'vale','orphan','warning','unlinked-entity','end',-5755896178261996990,0,'[[-5755896178261996990], [["{name} ({place}) is linked to nothing. Give it a relation, or remove it.", {"name": ["name", -5755896178261996990], "place": ["place", -5755896178261996990]}]], 0]');
INSERT INTO findings VALUES (3781326510385979311,'earth','orphan','warning','undefined-entity','end',-2675748888083871653,0,'[[-2675748888083871653], [["{name} ({place}) is never defined.{hint} Define it under `entities:`, or correct the name.", {"name": ["name", -2675748888083871653], "place": ["place", -2675748888083871653], "hint": ["hint", -2675748888083871653]}]], 0]');
INSERT INTO findings VALUES (4496374798518098044,'vale','orphan','warning','undefined-entity','end',4796515454980951558,0,'[[4796515454980951558], [["{name} ({place}) is never defined.{hint} Define it under `entities:`, or correct the name.", {"name": ["name", 4796515454980951558], "place": ["place", 4796515454980951558], "hint": ["hint", 4796515454980951558]}]], 0]');
INSERT INTO findings VALUES (5688046506888692016,'vale','orphan','warning','undefined-entity','end',1694525605476642179,0,'[[1694525605476642179], [["{name} ({place}) is never defined.{hint} Define it under `entities:`, or correct the name.", {"name": ["name", 1694525605476642179], "place": ["place", 1694525605476642179], "hint": ["hint", 1694525605476642179]}]], 0]');
INSERT INTO findings VALUES (5993767399538482449,'vale','orphan','warning','unlinked-entity','end',4173268832678678143,0,'[[4173268832678678143], [["{name} ({place}) is linked to nothing. Give it a relation, or remove it.", {"name": ["name", 4173268832678678143], "place": ["place", 4173268832678678143]}]], 0]');
INSERT INTO findings VALUES (8075771689259883889,'vale','orphan','warning','undefined-entity','end',-1340690647848869857,0,'[[-1340690647848869857], [["{name} ({place}) is never defined.{hint} Define it under `entities:`, or correct the name.", {"name": ["name", -1340690647848869857], "place": ["place", -1340690647848869857], "hint": ["hint", -1340690647848869857]}]], 0]');
INSERT INTO findings VALUES (8936529887450727123,'vale','ontology','warning','undeclared-type','word',-7826354608928914100,0,'[[], [["{word} is not declared, as in {example}.{hint} Declare it under `ontology: {section}:` in lore.yaml.", {"word": "animal", "example": ["fact", [9]], "hint": "", "section": "types"}]], 0]');
INSERT INTO findings VALUES (9158181939665141139,'vale','ontology','warning','undeclared-relation','word',-253008018474837465,0,'[[], [["{word} is not declared, as in {example}.{hint} Declare it under `ontology: {section}:` in lore.yaml.", {"word": "FORGED", "example": ["fact", [110]], "hint": " Did you mean FORETOLD?", "section": "relations"}]], 0]');
INSERT INTO alembic_version VALUES ('0002');
DELETE FROM words_data;
INSERT INTO words_data VALUES (1,X'273A');
INSERT INTO words_data VALUES (10,X'0000000002052300051001010101010201010301010401010000');
INSERT INTO words_data VALUES (137438953473,X'0000001706306865726F6E810C0101046E657374810C01040A');
INSERT INTO words_data VALUES (274877906945,X'00000017043065656C81160202010474726170811602030409');
INSERT INTO words_data VALUES (412316860417,X'00000015043065656C810B01010474726170810B010408');
INSERT INTO words_data VALUES (549755813889,X'0000000E05306C617465811A020204');
INSERT INTO words_data VALUES (2199023255553,X'000001AA0230325302020101334002020101345702020103616E6E3202021C02020202020401693302021C02020203776169500206010462656C6C130203010202020372616D34020201046361646547020203046E6E6F743F02020104646172615E020202047261696E72020203036F776E13020201036561745C020202036464612302020202656C0A02035202032F020201036661725002050203696E6E2402020203726F6D5002030104677265693E02020203756C6C52020204020201066865726D697436020204026F6E4102034B020206020202036F7573220202010369766F1D020201046B65657035020301036C6F7770020201056D617273681C02030102030203696C6C64020202036F617472020401046E657374810C020306020301036F6C64350202020474746572080202010470696B655A02020103726564540202030265642202030205756D6F7572810402020105737465616C0A0202020377696D3F0203010374686541020231020302036964657002030203726170810B02030205756E6E656C64020303020201047665726950020401047772656E0C020201037A6F651C0202040606060E09080C08090909090808080D080808090B0B0D080809080D08080D08090908070B0A080B08090D0909');
DELETE FROM words_idx;
INSERT INTO words_idx VALUES (1,X'',2);
INSERT INTO words_idx VALUES (2,X'',2);
INSERT INTO words_idx VALUES (3,X'',2);
INSERT INTO words_idx VALUES (4,X'',2);
INSERT INTO words_idx VALUES (16,X'',2);
DELETE FROM words_docsize;
INSERT INTO words_docsize VALUES (8,X'01');
INSERT INTO words_docsize VALUES (10,X'02');
INSERT INTO words_docsize VALUES (12,X'01');
INSERT INTO words_docsize VALUES (19,X'02');
INSERT INTO words_docsize VALUES (20,X'01');
INSERT INTO words_docsize VALUES (28,X'02');
INSERT INTO words_docsize VALUES (29,X'02');
INSERT INTO words_docsize VALUES (34,X'02');
INSERT INTO words_docsize VALUES (35,X'01');
INSERT INTO words_docsize VALUES (36,X'01');
INSERT INTO words_docsize VALUES (50,X'01');
INSERT INTO words_docsize VALUES (51,X'01');
INSERT INTO words_docsize VALUES (52,X'01');
INSERT INTO words_docsize VALUES (53,X'02');
INSERT INTO words_docsize VALUES (54,X'01');
INSERT INTO words_docsize VALUES (62,X'01');
INSERT INTO words_docsize VALUES (63,X'02');
INSERT INTO words_docsize VALUES (64,X'01');
INSERT INTO words_docsize VALUES (65,X'02');
INSERT INTO words_docsize VALUES (71,X'01');
INSERT INTO words_docsize VALUES (78,X'01');
INSERT INTO words_docsize VALUES (79,X'01');
INSERT INTO words_docsize VALUES (80,X'05');
INSERT INTO words_docsize VALUES (82,X'01');
INSERT INTO words_docsize VALUES (83,X'01');
INSERT INTO words_docsize VALUES (84,X'01');
INSERT INTO words_docsize VALUES (86,X'01');
INSERT INTO words_docsize VALUES (87,X'01');
INSERT INTO words_docsize VALUES (90,X'01');
INSERT INTO words_docsize VALUES (92,X'02');
INSERT INTO words_docsize VALUES (94,X'01');
INSERT INTO words_docsize VALUES (100,X'02');
INSERT INTO words_docsize VALUES (103,X'01');
INSERT INTO words_docsize VALUES (112,X'02');
INSERT INTO words_docsize VALUES (114,X'03');
INSERT INTO words_docsize VALUES (132,X'01');
INSERT INTO words_docsize VALUES (146,X'02');
INSERT INTO words_docsize VALUES (150,X'02');
INSERT INTO words_docsize VALUES (154,X'01');
DELETE FROM words_config;
INSERT INTO words_config VALUES ('version',4);
DELETE FROM passage_words_data;
INSERT INTO passage_words_data VALUES (1,X'093C');
INSERT INTO passage_words_data VALUES (10,X'0000000002031200031101010101010201010000');
INSERT INTO passage_words_data VALUES (137438953473,X'00000038043065656C811802050105666F756E648118020401026861811802030108736F6D65626F6469811802020104747261708118020604090B080E');
INSERT INTO passage_words_data VALUES (274877906945,X'00000039023061811C02050202676F811C020701026974811C020201066D6F6D656E74811C0206010473617665811C020401027761811C0203040708080C0A');
INSERT INTO passage_words_data VALUES (2336462209025,X'0000016E02306102020702026E648106020903016E020203020174150204010462616E6B66020D010663656C6C617266020602066861727465721002070204726F7373020204010365656C8106020702067175696E6F78150206010366617266020C0204657272690F020502036F72671002050303756E64811402040203726F6D6602040102676D1002020102686181140203020465726F6E810602050E02050102696E02020602017415020251020201046B6565700F020301046D696C6C66020901046E657374810602060E020602036F746510020301026F6666020720020402026C648106020A02016E020202010372756E66020301087365646765776174020205020268650F020201020402076F6D65626F64698114020202047065616B8106020301037468650F0204010206050205510605050504016981060202030A756E64657273746F726D02020802016F66020A03026C6C150203020372617081060208010477656C6C8106020B0406080606090B0B09090B080908090807080D070909090D080A0806080D0A0D0A13070F060709');
DELETE FROM passage_words_idx;
INSERT INTO passage_words_idx VALUES (1,X'',2);
INSERT INTO passage_words_idx VALUES (2,X'',2);
INSERT INTO passage_words_idx VALUES (17,X'',2);
DELETE FROM passage_words_docsize;
INSERT INTO passage_words_docsize VALUES (2,X'07');
INSERT INTO passage_words_docsize VALUES (15,X'04');
INSERT INTO passage_words_docsize VALUES (16,X'06');
INSERT INTO passage_words_docsize VALUES (21,X'05');
INSERT INTO passage_words_docsize VALUES (102,X'0C');
INSERT INTO passage_words_docsize VALUES (134,X'0A');
INSERT INTO passage_words_docsize VALUES (148,X'05');
INSERT INTO passage_words_docsize VALUES (152,X'05');
INSERT INTO passage_words_docsize VALUES (156,X'06');
DELETE FROM passage_words_config;
INSERT INTO passage_words_config VALUES ('version',4);
DELETE FROM substrings_data;
INSERT INTO substrings_data VALUES (1,X'4F8278');
INSERT INTO substrings_data VALUES (10,X'0000000102091E00080101030201010301010401010501010601010701010801010001110106');
INSERT INTO substrings_data VALUES (137438953473,X'000000AC043020666F810D0402026E65810C0402027472810B0402027765810E0401032F6472811102026565810F02026865811002026F6C811201035F666F810902026E65810802027472810702027765810A0103617465810F0101010103642077810E0402025F77810A02027279810904040103652F648111030165810F030168811003016F81120202656C8107040402026C20810B0403015F810703016C810A04040202726F81080404040807070707060606070606060A0806080705050508070507');
INSERT INTO substrings_data VALUES (137438953474,X'000000B00430657374810804040103666F72810904040103686572810804040103697661810F01010101036C2074810B0402025F74810702026420810E0403015F810A01036E206E810C0402025F6E8108020265738108040401036F6C64810A040402026E20810C0403015F810802027264810904040103707269810F01010101037261708107040402026976810F01010102026F6E8108040402027920810D0403015F8109010374652F810F010101040909090A08060705080608090705080A0909080705');
INSERT INTO substrings_data VALUES (137438953475,X'0000002E0430747261810704040103766174810F010101010377656C810A04040103792066810D0402025F66810904090A0908');
INSERT INTO substrings_data VALUES (274877906945,X'0000009A043020666F810D00040001032F647281110001035F666F81090001036174658111000103647279810900040004000103652F648111000103666F7281090004000400010369766181110001036F7264810900040004000103707269811100010372697681110002027920810D00040003015F810900010374652F81110001037661748111000103792066810D00040002025F66810900040A0808080C080C080C0808090608080A');
INSERT INTO substrings_data VALUES (412316860417,X'0000009A0430207765810E00040001032F6F6C81120001035F7765810A0001036174658112000103642077810E00040002025F77810A000103652F6F81120002026C6C810A0004000400010369766181120001036C6420810E00040003015F810A0001036F6C64810A000400040001037072698112000103726976811200010374652F8112000103766174811200010377656C810A0004000400040A0808080A07080B080A060C08080808');
INSERT INTO substrings_data VALUES (549755813889,X'0000008F0430206E6581120101032F6865811301035F6E658111010361746581130103652F6881130202726F8111010102027374811101010103686572811101010103697661811301036E206E81120102025F6E8111020265738111010101036F6E2081120103015F8111010370726981130103726976811302026F6E81110101010374652F81130103766174811304080707070708080907080608080507070807');
INSERT INTO substrings_data VALUES (687194767361,X'000000AF0430206E65810C00040001032F686581100001035F6E6581080001036174658110000103652F688110000202726F810800040004000202737481080004000400010368657281080004000400010369766181100001036E206E810C00040002025F6E810800020265738108000400040001036F6E20810C00040003015F8108000103707269811000010372697681100002026F6E81080004000400010374652F8110000103766174811000040A080808080B0B0C080A070B0A0608080B08');
INSERT INTO substrings_data VALUES (824633720833,X'0000007D043020747281160101032F6565811701035F74728115010361746581170103652F6581170202656C8115010102026C2081160103015F81150103697661811701036C207481160102025F74811501037072698117010372617081150101020269768117010374652F81170202726181150101010376617481170408070707070807050708060709060708');
INSERT INTO substrings_data VALUES (962072674305,X'000000970430207472810B00040001032F6565810F0001035F74728107000103617465810F000103652F65810F000202656C8107000400040002026C20810B00040003015F8107000103697661810F0001036C2074810B00040002025F748107000103707269810F0001037261708107000400040002026976810F00010374652F810F0002027261810700040004000103766174810F00040A080808080B0906080A07080C07080B');
INSERT INTO substrings_data VALUES (1099511627777,X'0000004004302F6C61811B010361746581190101010365732F811B01036C61748119010101036E6F74811B01036F7465811B0103732F6C811B0103746573811B0407090709070707');
INSERT INTO substrings_data VALUES (2336462209025,X'000000A8043020626513020265650A52020268654102026B653502026D611C010202726522020273773F0202746970030175640101032F6D6965020272758105020277720D01035F626512020267755102026B6530020272651F020274696F0301756301036164654601020267652502026C730A02026E690903016E2D0104010C0D010101020272615D010301731C010202745F51030165650301693A0301735C010362656C120104060605050605050505060605060505050504070505050C060505040404');
INSERT INTO substrings_data VALUES (2336462209026,X'000000A60430626F615104020272612F050103636164460103016E3F0301743A01036420621303016B3502025F621203016B30020261725D010202646120030202726F12010103652068410301722202022F6D6502025F721F020261672503016C0A0301745C020264201303015F120301642003020265641F0303016C0A52030170300502026C6C12010301730A520202726D310503016F410301730E0C010B011001010224040706070404060405040606060604050505040405040506050506050604');
INSERT INTO substrings_data VALUES (2336462209027,X'000000A8043065732F0D78010366696E21030301735B010367756C51010401036865204103017231050B02026F751F0301036964656F0102026B65590102026C6C63010102026D2E3F0301610902026E652503016E210302026F6E3A020273685B020276616503016F1D01036B6565300501036C2074640102025F7463020264203503015F300202696E2502026C20640103015F6302026F633A030174710301776F01020273200A040707040806060607060705040505050505040707050504050604050405');
INSERT INTO substrings_data VALUES (2336462209028,X'000000A704306D616C090301721C010202696C630101030174310502026F758103010101036E656125030164120103016C63010102020269652E051A0203016D0902026E65630101020301692E051A0203016F3F02026F740D3246020270634801036F206D1D020261745104020263613A02026C643005020274203F0301650D78030174070102027572810301010301731F03020277207003015F6F03016E12010203C3AB201C04060507050806050708040807040705060605060505050805050405');
INSERT INTO substrings_data VALUES (2336462209029,X'000000AC04307065720E0C010B0110010102240202696B590102026C6F710202726965010372616D2F05020265651F0303016E0B0101020269766502026D69310502026F6E410301771201020273681C0103016F0E0C010B0110010102240202756D8103010101037320650A5202022F7281050301770D020265202203015F1F02026F6E0E0C010B011001010224020274650A020277693F01037420733F02025F67510202652F650301610A040F06050507060605060505060D0807060405040E0505060505');
INSERT INTO substrings_data VALUES (2336462209030,X'0000008E043074657207010301730D780202686541020269646F0103016F3A020273205C0202746507010202756E630101020103756C6C51010402026D6F8103010102026E6E630101020202727381030101020273651F0301037661746502026F201D01037720747002025F746F0202696D3F02026E651201020272650B010101047A6FC3AB1C0104C3AB206D1C04070505060405060808080808060605060505060707');
DELETE FROM substrings_idx;
INSERT INTO substrings_idx VALUES (1,X'',2);
INSERT INTO substrings_idx VALUES (1,X'306573',4);
INSERT INTO substrings_idx VALUES (1,X'307472',6);
INSERT INTO substrings_idx VALUES (2,X'',2);
INSERT INTO substrings_idx VALUES (3,X'',2);
INSERT INTO substrings_idx VALUES (4,X'',2);
INSERT INTO substrings_idx VALUES (5,X'',2);
INSERT INTO substrings_idx VALUES (6,X'',2);
INSERT INTO substrings_idx VALUES (7,X'',2);
INSERT INTO substrings_idx VALUES (8,X'',2);
INSERT INTO substrings_idx VALUES (17,X'',2);
INSERT INTO substrings_idx VALUES (17,X'30626F',4);
INSERT INTO substrings_idx VALUES (17,X'306573',6);
INSERT INTO substrings_idx VALUES (17,X'306D',8);
INSERT INTO substrings_idx VALUES (17,X'3070',10);
INSERT INTO substrings_idx VALUES (17,X'30746572',12);
DELETE FROM substrings_config;
INSERT INTO substrings_config VALUES ('pgsz',200);
INSERT INTO substrings_config VALUES ('version',4);
COMMIT;
