-- Files that a scan found and that are still to be read. `early` ones came before any audience.
CREATE TABLE arrivals (
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    folder BLOB NOT NULL,
    path BLOB NOT NULL,
    early INTEGER NOT NULL,
    PRIMARY KEY (size, modified, folder, path)
) WITHOUT ROWID;
CREATE INDEX arrivals_by_path ON arrivals (folder, path);
ALTER TABLE boundaries ADD COLUMN scanned INTEGER NOT NULL DEFAULT 1;
-- What `serve` last opened to everyone, for the commands that are run without its settings.
CREATE TABLE public_folders (path BLOB PRIMARY KEY);
-- Tells a backup of this home from one of a home that was lost.
CREATE TABLE home (id BLOB NOT NULL);
INSERT INTO home VALUES (randomblob(16));
