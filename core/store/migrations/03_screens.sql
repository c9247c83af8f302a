-- What each person is looking at in each chat, as JSON.
CREATE TABLE screens (
    person INTEGER NOT NULL,
    chat INTEGER NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (person, chat)
);
