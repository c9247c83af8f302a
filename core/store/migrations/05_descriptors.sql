-- The table of descriptors that look-alike searches scan follows the changes too.
CREATE TRIGGER picture_described AFTER INSERT ON descriptors BEGIN
    DELETE FROM changes WHERE picture = new.picture;
    INSERT INTO changes (picture) VALUES (new.picture);
END;
