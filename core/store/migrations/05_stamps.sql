-- A random number for each recent change. It tells this database's past from that of a copy which
-- went another way, so that a file derived from it can be checked. About 100,000 pictures can be
-- indexed before such a file is too old to check, and is made anew.
CREATE TABLE stamps (sequence INTEGER PRIMARY KEY, stamp INTEGER NOT NULL);
INSERT INTO stamps SELECT coalesce(max(sequence), 0), random() FROM changes;
CREATE TRIGGER change_stamped AFTER INSERT ON changes BEGIN
    INSERT INTO stamps VALUES (new.sequence, random());
    DELETE FROM stamps WHERE sequence < new.sequence - 400000;
END;
CREATE TRIGGER picture_deleted AFTER DELETE ON pictures BEGIN
    DELETE FROM changes WHERE picture = old.id;
    INSERT INTO changes (picture) VALUES (old.id);
END;
