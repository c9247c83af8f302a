-- A holder is a person or a group. Ids are random, so that a backup's boards fit any home.
CREATE TABLE boards (
    id TEXT PRIMARY KEY,
    holder INTEGER NOT NULL,
    name TEXT NOT NULL,
    note TEXT NOT NULL,
    brief TEXT NOT NULL,
    section TEXT NOT NULL,
    -- The holder's current board has the highest.
    used INTEGER NOT NULL
);
CREATE INDEX boards_by_holder ON boards (holder, used);
CREATE TABLE board_pictures (
    board TEXT NOT NULL REFERENCES boards ON DELETE CASCADE,
    hash TEXT NOT NULL,
    position INTEGER NOT NULL,
    section TEXT NOT NULL,
    note TEXT NOT NULL,
    PRIMARY KEY (board, hash)
);
-- A board as it was before a change, in JSON; none if the change created it.
CREATE TABLE board_changes (
    sequence INTEGER PRIMARY KEY,
    holder INTEGER NOT NULL,
    board TEXT NOT NULL,
    earlier TEXT
);
CREATE INDEX board_changes_by_holder ON board_changes (holder);
