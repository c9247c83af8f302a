-- The web page's conversation: one post a row, as JSON, with no pixels.
CREATE TABLE transcript (
    id TEXT PRIMARY KEY,
    person INTEGER NOT NULL,
    entry TEXT NOT NULL
);
