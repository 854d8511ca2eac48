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
	PRIMARY KEY (number)
);
CREATE TABLE marks (
	revision BIGINT, 
	kind TEXT, 
	"key" BIGINT, 
	detail TEXT
);
CREATE INDEX ix_marks_kind ON marks (kind);
CREATE INDEX ix_marks_key ON marks ("key");
CREATE INDEX ix_marks_revision ON marks (revision);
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
CREATE INDEX claims_values ON claims (subject, kind) WHERE object IS NULL;
CREATE INDEX claims_to ON claims (object, from_earliest, predicate, subject, until_latest) WHERE object IS NOT NULL;
CREATE INDEX claims_from ON claims (subject, from_earliest, predicate, object) WHERE object IS NOT NULL;
CREATE INDEX claims_types ON claims (value, subject) WHERE predicate BETWEEN 'type' AND 'type';
CREATE INDEX claims_predicate ON claims (predicate);
CREATE INDEX claims_entries ON claims (subject, kind, object, from_earliest, added, from_latest, from_label, value, retracted, status, audience, subject_reference, object_reference) WHERE kind < 0;
CREATE TABLE citations (
	claim INTEGER NOT NULL, 
	source BIGINT, 
	"key" BIGINT, 
	position BIGINT, 
	quote TEXT, 
	PRIMARY KEY (claim)
);
CREATE INDEX citations_source ON citations (source);
CREATE TABLE audiences (
	"key" INTEGER NOT NULL, 
	secrets TEXT, 
	PRIMARY KEY ("key")
);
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
CREATE INDEX refs_short_probe ON refs (short_probe);
CREATE INDEX refs_probe ON refs (probe);
CREATE INDEX refs_entity ON refs (entity);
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
	PRIMARY KEY (claim, reference)
)
 WITHOUT ROWID

;
CREATE INDEX ix_mentions_reference ON mentions (reference);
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
CREATE INDEX findings_b ON findings (b);
CREATE INDEX findings_a ON findings (a);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='porter unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE passage_words USING fts5(text, content='', tokenize='porter unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE passage_stems USING fts5vocab(passage_words, instance);
INSERT INTO state VALUES (1,5,'setting: vale
','','','["1793 1798591259931623973", 64, 4]','','1820030670521413925',0);
INSERT INTO touched VALUES (1,'[]');
INSERT INTO touched VALUES (2,'[]');
INSERT INTO touched VALUES (3,'[]');
INSERT INTO touched VALUES (4,'[]');
INSERT INTO sources VALUES (-8555302980562349404,'lore.yaml','9bebb45689aab42a44f3ad0c07e8c132','',0,'lore.yaml','','','[]');
INSERT INTO sources VALUES (-1316140439879661875,'revision:2','f66081fb69522aa1c2d330bd39e06250','-1670172497056919624',0,'lore-journal.yaml','','','[]');
INSERT INTO revisions VALUES (1,3,'- revision: 1
  at: ''2026-12-30 00:40:59Z''
  action: record
  summary: 1 fact
  facts:
  - {subject: Bo, relation: POSSESSES, object: axe}
  check: c18a8a5a
',0,0,0);
INSERT INTO revisions VALUES (2,10,'- revision: 2
  at: ''2026-12-30 00:40:59Z''
  action: record
  summary: 2 facts
  propose: true
  facts:
  - {subject: Bo, relation: POSSESSES, object: cup}
  - {subject: Bo, relation: POSSESSES, object: drum}
  check: e66cd3bb
',0,1,1);
INSERT INTO revisions VALUES (3,19,'- revision: 3
  at: ''2026-12-30 00:40:59Z''
  action: review
  summary: ''proposals accepted: 1''
  accept:
  - what: Bo POSSESSES cup
    claims: [79ada4c841ee6890]
    proposal: ''2.1''
  check: 63e76632
',0,0,1);
INSERT INTO revisions VALUES (4,59,'- revision: 4
  at: ''2026-12-30 00:40:59Z''
  action: undo
  summary: ''revision 1: record 1 fact''
  undo: 1
  check: 558dd1f2
',1,0,1);
INSERT INTO marks VALUES (3,'accept',8767845229566781584,'2.1');
INSERT INTO claims VALUES (2,'vale',0,0,0,0,2,'',2,0,'POSSESSES',8080769270632090352,3031971532234557902,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,-8972309817437962214,-645191992548472806,NULL);
INSERT INTO claims VALUES (3,'vale',0,0,2,0,2,'',2,0,'POSSESSES',8080769270632090352,3031971532234557902,'',-4611686018427387904,-4611686018427387904,'',4611686018427387904,4611686018427387904,0,-5643658493217135245,9071054164926233796,NULL);
INSERT INTO citations VALUES (2,-1316140439879661875,8767845229566781584,65536,'');
INSERT INTO citations VALUES (3,-1316140439879661875,6860282122405965081,69632,'');
INSERT INTO refs VALUES (-3723978926058940984,'vale','axe',1966146566475455306,1966146566475455306,7090773623629113226,1,0);
INSERT INTO refs VALUES (-645191992548472806,'vale','cup',8650365905435589266,8650365905435589266,-8972309817437962214,1,0);
INSERT INTO refs VALUES (3031971532234557902,'vale','Bo',154633275082338955,154633275082338955,8080769270632090352,1,0);
INSERT INTO refs VALUES (9071054164926233796,'vale','drum',-4891580377268994828,-4891580377268994828,-5643658493217135245,1,0);
DELETE FROM sqlite_sequence;
INSERT INTO findings VALUES (5807170401975585318,'vale','orphan','warning','undefined-entity','end',-8972309817437962214,0,'[[-8972309817437962214], [["{name} ({place}) is never defined.{hint} Define it under `entities:`, or correct the name.", {"name": ["name", -8972309817437962214], "place": ["place", -8972309817437962214], "hint": ["hint", -8972309817437962214]}]], 0]');
INSERT INTO findings VALUES (6571115877575095635,'vale','orphan','warning','undefined-entity','end',8080769270632090352,0,'[[8080769270632090352], [["{name} ({place}) is never defined.{hint} Define it under `entities:`, or correct the name.", {"name": ["name", 8080769270632090352], "place": ["place", 8080769270632090352], "hint": ["hint", 8080769270632090352]}]], 0]');
INSERT INTO alembic_version VALUES ('0001');
DELETE FROM words_data;
INSERT INTO words_data VALUES (1,X'');
INSERT INTO words_data VALUES (10,X'00000000000000');
DELETE FROM words_idx;
DELETE FROM words_docsize;
DELETE FROM words_config;
INSERT INTO words_config VALUES ('version',4);
DELETE FROM passage_words_data;
INSERT INTO passage_words_data VALUES (1,X'');
INSERT INTO passage_words_data VALUES (10,X'00000000000000');
DELETE FROM passage_words_idx;
DELETE FROM passage_words_docsize;
DELETE FROM passage_words_config;
INSERT INTO passage_words_config VALUES ('version',4);
COMMIT;
