-- Pictures that format 1's decoder may have misread, until they are checked or analysed again.
CREATE TABLE unchecked (picture INTEGER PRIMARY KEY REFERENCES pictures ON DELETE CASCADE);
INSERT INTO unchecked SELECT id FROM pictures;
-- Scans retry the files that could not be opened. More kinds of file can be read now.
UPDATE files SET problem = 'cannot_open'
    WHERE problem IN ('not_a_picture', 'damaged', 'too_many_pixels');

-- The videos and pictures of other formats that the last whole scan of a folder met.
CREATE TABLE passed_over (
    folder INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    kind TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (folder, kind)
) WITHOUT ROWID;
