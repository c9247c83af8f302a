-- The file that each imported rater without a real name came from.
CREATE TABLE rater_files (rater TEXT PRIMARY KEY, path BLOB NOT NULL);
