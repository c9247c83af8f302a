-- Set where a picture was withheld because a private path of format 1 could not be found.
ALTER TABLE withheld ADD COLUMN doubtful INTEGER NOT NULL DEFAULT 0;
