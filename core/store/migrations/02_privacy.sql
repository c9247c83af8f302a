-- Here a folder goes by its path, so that what is known of it outlives its row and fits any home.

-- Where each picture has been.
CREATE TABLE placements (
    folder BLOB NOT NULL,
    path BLOB NOT NULL,
    hash TEXT NOT NULL,
    size INTEGER NOT NULL,
    PRIMARY KEY (folder, path, hash)
) WITHOUT ROWID;
CREATE INDEX placements_by_hash ON placements (hash);
INSERT INTO placements SELECT folders.path, files.path, hash, size
    FROM files JOIN folders ON folders.id = folder JOIN pictures ON pictures.id = picture;
CREATE TABLE withheld (
    hash TEXT NOT NULL,
    folder BLOB NOT NULL,
    seen INTEGER NOT NULL,
    PRIMARY KEY (hash, folder)
);
CREATE TRIGGER withheld_added AFTER INSERT ON withheld BEGIN
    DELETE FROM changes WHERE picture IN (SELECT id FROM pictures WHERE hash = new.hash);
    INSERT INTO changes (picture) SELECT id FROM pictures WHERE hash = new.hash;
END;
CREATE TRIGGER withheld_removed AFTER DELETE ON withheld BEGIN
    DELETE FROM changes WHERE picture IN (SELECT id FROM pictures WHERE hash = old.hash);
    INSERT INTO changes (picture) SELECT id FROM pictures WHERE hash = old.hash;
END;
CREATE TRIGGER picture_added AFTER INSERT ON pictures BEGIN
    INSERT INTO changes (picture) VALUES (new.id);
END;
CREATE TABLE excluded_files (
    path BLOB NOT NULL,
    fingerprint BLOB NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    PRIMARY KEY (path, fingerprint)
) WITHOUT ROWID;
CREATE INDEX excluded_files_by_size ON excluded_files (size);
-- Every path that has been a folder or an exclusion, with its directory's device and inode.
CREATE TABLE boundaries (path BLOB PRIMARY KEY, identity TEXT, nested INTEGER NOT NULL);
INSERT INTO boundaries SELECT path, NULL, 1 FROM exclusions;
INSERT OR IGNORE INTO boundaries SELECT path, NULL, EXISTS (SELECT 1 FROM folders AS around
    WHERE substr(folders.path, 1, length(around.path)) = around.path
    AND substr(folders.path, length(around.path) + 1, 1) IN (x'2f', x'5c')) FROM folders;

-- What was taken away, which no restore may bring back. The time is a Julian day.
CREATE TABLE removals (kind TEXT NOT NULL, subject NOT NULL, time REAL NOT NULL);
CREATE TRIGGER member_removed AFTER DELETE ON members BEGIN
    INSERT INTO removals VALUES ('members', old.id, julianday());
END;
CREATE TRIGGER member_renumbered AFTER UPDATE OF id ON members BEGIN
    INSERT INTO removals VALUES ('members', old.id, julianday());
END;
CREATE TRIGGER folder_removed AFTER DELETE ON folders BEGIN
    INSERT INTO removals VALUES ('folders', old.path, julianday());
END;
CREATE TRIGGER storage_removed AFTER DELETE ON telegram_storage BEGIN
    INSERT INTO removals VALUES ('telegram_storage', old.bot, julianday());
END;
INSERT INTO removals SELECT 'unrecorded', '', julianday()
    WHERE EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'folders');
