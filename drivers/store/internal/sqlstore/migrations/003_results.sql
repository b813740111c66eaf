-- The table is unchanged, but sessions now have results, and pass their points on to copies. An older
-- program would not pass an edit on, and would drop a session's scoring. This version number makes it refuse.
SELECT 1;
