-- The named queue that the pool comes from, if any.
ALTER TABLE tickets ADD COLUMN queue TEXT NOT NULL DEFAULT '';
-- The ids of the players not to meet, separated by spaces.
ALTER TABLE tickets ADD COLUMN avoid TEXT NOT NULL DEFAULT '';
