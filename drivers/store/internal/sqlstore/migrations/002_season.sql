-- The table is unchanged, but documents have new fields: a session has a date and an entry
-- list, and history names its broadcast. An older program would drop those when it saved, and
-- its edits would not reach the rigs of a newer server. This version number makes it refuse.
SELECT 1;
