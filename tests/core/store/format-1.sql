-- A library of format 1, as moodlens 0.1 left it. Frozen: add a migration, never edit this.
CREATE TABLE folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL UNIQUE,
    offline INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE exclusions (path BLOB PRIMARY KEY);
CREATE TABLE pictures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash TEXT NOT NULL UNIQUE,
    model TEXT NOT NULL,
    profiler TEXT NOT NULL,
    features BLOB NOT NULL,
    embedding BLOB NOT NULL
);
CREATE INDEX pictures_by_model ON pictures (model);
CREATE INDEX pictures_by_profiler ON pictures (profiler);
CREATE TABLE files (
    folder INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    path BLOB NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    picture INTEGER REFERENCES pictures,
    problem TEXT,
    PRIMARY KEY (folder, path)
) WITHOUT ROWID;
CREATE INDEX files_by_picture ON files (picture);
CREATE TABLE previews (
    picture INTEGER PRIMARY KEY REFERENCES pictures ON DELETE CASCADE,
    jpeg BLOB NOT NULL
);
CREATE TABLE descriptors (
    picture INTEGER PRIMARY KEY REFERENCES pictures ON DELETE CASCADE,
    version INTEGER NOT NULL,
    data BLOB NOT NULL
);
CREATE TABLE orphans (
    picture INTEGER PRIMARY KEY REFERENCES pictures ON DELETE CASCADE,
    since REAL NOT NULL
);
CREATE TABLE changes (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    picture INTEGER NOT NULL UNIQUE
);
CREATE TRIGGER picture_changed AFTER UPDATE ON pictures BEGIN
    DELETE FROM changes WHERE picture = new.id;
    INSERT INTO changes (picture) VALUES (new.id);
END;
CREATE TRIGGER file_added AFTER INSERT ON files WHEN new.picture NOT NULL BEGIN
    DELETE FROM orphans WHERE picture = new.picture;
    DELETE FROM changes WHERE picture = new.picture;
    INSERT INTO changes (picture) VALUES (new.picture);
END;
CREATE TRIGGER file_removed AFTER DELETE ON files WHEN old.picture NOT NULL BEGIN
    INSERT INTO orphans SELECT old.picture, strftime('%s')
        WHERE NOT EXISTS (SELECT 1 FROM files WHERE picture = old.picture);
    DELETE FROM changes WHERE picture = old.picture;
    INSERT INTO changes (picture) VALUES (old.picture);
END;

CREATE TABLE hidden (hash TEXT PRIMARY KEY, time REAL NOT NULL);
CREATE TABLE votes (
    person INTEGER NOT NULL,
    hash TEXT NOT NULL,
    query TEXT NOT NULL,
    value REAL NOT NULL,
    place INTEGER,
    time REAL NOT NULL,
    PRIMARY KEY (person, hash, query)
);
CREATE INDEX votes_by_query ON votes (query);
CREATE TABLE adjective_pairs (
    name TEXT PRIMARY KEY,
    positive TEXT NOT NULL,
    negative TEXT NOT NULL,
    new_words TEXT NOT NULL
);
CREATE TABLE ratings (
    rater TEXT NOT NULL,
    hash TEXT NOT NULL,
    pair TEXT NOT NULL,
    value REAL,
    by_owner INTEGER NOT NULL,
    PRIMARY KEY (rater, hash, pair)
);
CREATE INDEX ratings_by_pair ON ratings (pair);
CREATE TABLE annotations (
    person INTEGER NOT NULL,
    word TEXT NOT NULL,
    mood TEXT,
    by_owner INTEGER NOT NULL,
    PRIMARY KEY (person, word)
);
CREATE TABLE revisions (ratings INTEGER NOT NULL, annotations INTEGER NOT NULL);
INSERT INTO revisions VALUES (0, 0);
CREATE TRIGGER ratings_insert AFTER INSERT ON ratings BEGIN
    UPDATE revisions SET ratings = ratings + 1;
END;
CREATE TRIGGER ratings_update AFTER UPDATE ON ratings BEGIN
    UPDATE revisions SET ratings = ratings + 1;
END;
CREATE TRIGGER ratings_delete AFTER DELETE ON ratings BEGIN
    UPDATE revisions SET ratings = ratings + 1;
END;
CREATE TRIGGER annotations_insert AFTER INSERT ON annotations BEGIN
    UPDATE revisions SET annotations = annotations + 1;
END;
CREATE TRIGGER annotations_update AFTER UPDATE ON annotations BEGIN
    UPDATE revisions SET annotations = annotations + 1;
END;
CREATE TRIGGER annotations_delete AFTER DELETE ON annotations BEGIN
    UPDATE revisions SET annotations = annotations + 1;
END;
CREATE TABLE missing_words (
    person INTEGER NOT NULL,
    word TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (person, word)
);

CREATE TABLE members (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    owner INTEGER NOT NULL DEFAULT 0,
    editor INTEGER NOT NULL DEFAULT 0,
    originals INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE shares (member INTEGER NOT NULL, folder BLOB NOT NULL, PRIMARY KEY (member, folder));
CREATE TABLE invitations (
    code TEXT NOT NULL,
    folder BLOB NOT NULL,
    expires REAL NOT NULL,
    PRIMARY KEY (code, folder)
);
CREATE TABLE preferences (
    person INTEGER PRIMARY KEY,
    chosen_language TEXT,
    last_language TEXT
);
CREATE TABLE searches (
    token TEXT PRIMARY KEY,
    person INTEGER NOT NULL,
    chat INTEGER NOT NULL,
    state TEXT NOT NULL,
    examples BLOB,
    time REAL NOT NULL
);
CREATE INDEX searches_by_person ON searches (person);
CREATE TABLE current_searches (
    person INTEGER NOT NULL,
    chat INTEGER NOT NULL,
    token TEXT NOT NULL,
    PRIMARY KEY (person, chat)
);
CREATE TABLE telegram_storage (bot INTEGER PRIMARY KEY, chat INTEGER NOT NULL);
CREATE TABLE telegram_files (
    bot INTEGER NOT NULL,
    key TEXT NOT NULL,
    file_id TEXT NOT NULL,
    PRIMARY KEY (bot, key)
);

INSERT INTO folders VALUES (1, CAST('/photos' AS BLOB), 0);
INSERT INTO exclusions VALUES (CAST('/photos/private' AS BLOB));
-- Features: 60 bytes of moods, three shares, three colours, then the sketch and padding.
INSERT INTO pictures VALUES (1, '0123456789abcdef0123456789abcdef', '', 'older',
    x'0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000403f0000803e00000000336699ffffff33669900000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000',
    x'');
INSERT INTO files VALUES (1, CAST('sea.jpg' AS BLOB), 1234, 1700000000000000000, 1, NULL);
INSERT INTO files VALUES (1, x'636166e92e6a7067', 0, 1700000000000000000, NULL, 'empty');
INSERT INTO previews VALUES (1, x'ffd8ffd9');
INSERT INTO hidden VALUES ('ffffffffffffffffffffffffffffffff', 1700000000.0);
INSERT INTO votes VALUES (7, '0123456789abcdef0123456789abcdef', '宁静', 1.0, 2, 1700000000.0);
INSERT INTO adjective_pairs VALUES ('airy/leaden', 'airy', 'leaden', '');
INSERT INTO ratings VALUES ('7', '0123456789abcdef0123456789abcdef', 'airy/leaden', 0.5, 1);
INSERT INTO annotations VALUES (7, 'zorbly', NULL, 1);
INSERT INTO missing_words VALUES (7, 'murkish', 2);
INSERT INTO members VALUES (7, '安', 1, 0, 0), (8, 'Ben', 0, 1, 1);
INSERT INTO shares VALUES (8, CAST('/photos' AS BLOB));
INSERT INTO preferences VALUES (7, 'zh', 'en');
INSERT INTO telegram_storage VALUES (1, -100);
INSERT INTO telegram_files VALUES (1, '0123456789abcdef0123456789abcdef', 'file-id');
PRAGMA user_version = 1;
