-- Paths are stored as the file system's bytes, since not every name is valid text.
-- What people did refers to a picture by its content hash, and so outlives files and scans.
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
-- A rating with no value, or an annotation with no mood, is a question that was skipped.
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
