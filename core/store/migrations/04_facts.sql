-- What a file's headers, sidecars and name say. All of it can be read again, so none is backed up.
CREATE TABLE facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    folder INTEGER NOT NULL,
    path BLOB NOT NULL,
    picture INTEGER NOT NULL,
    -- A checksum of the readers' versions and the sidecars' sizes and times.
    stamp INTEGER NOT NULL,
    -- Seconds since 1970 by the clock where it was taken.
    taken INTEGER,
    latitude REAL,
    longitude REAL,
    -- The gazetteer's keys, one to a line.
    places TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    -- The same for a photo, its RAW file and its edits, which `stage` puts in order.
    shot INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    caption TEXT NOT NULL,
    keywords TEXT NOT NULL,
    UNIQUE (folder, path),
    FOREIGN KEY (folder, path) REFERENCES files ON DELETE CASCADE
);
CREATE INDEX facts_by_picture ON facts (picture);
-- Its rowid is that of the facts.
CREATE VIRTUAL TABLE fact_words USING fts5 (name, caption, keyword, columnsize = 0);
CREATE TRIGGER facts_added AFTER INSERT ON facts BEGIN
    DELETE FROM changes WHERE picture = new.picture;
    INSERT INTO changes (picture) VALUES (new.picture);
END;
CREATE TRIGGER facts_removed AFTER DELETE ON facts BEGIN
    DELETE FROM fact_words WHERE rowid = old.id;
END;

ALTER TABLE members ADD COLUMN facts INTEGER NOT NULL DEFAULT 0;
-- From here on, a share of a path that is no library folder is one of a subfolder.
DELETE FROM shares WHERE folder NOT IN (SELECT path FROM folders);
DELETE FROM invitations WHERE folder NOT IN (SELECT path FROM folders);
