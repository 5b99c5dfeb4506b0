-- The tournament's version when they entered, which orders entries exactly. Ids from two replicas do not.
-- Entrants from before this column have 0, and keep the order of their ids.
ALTER TABLE tournament_entrants ADD COLUMN entry_version BIGINT NOT NULL DEFAULT 0;

-- 1 if a double round robin swaps its first cycle's last two rounds. Events from before this column keep their schedule.
ALTER TABLE tournaments ADD COLUMN swaps_last_rounds BIGINT NOT NULL DEFAULT 0;

-- Those whom the organiser removed before the start, and who cannot join again.
CREATE TABLE tournament_removals (
    tournament_id TEXT NOT NULL,
    player_id TEXT NOT NULL,
    entrant_id TEXT NOT NULL,
    -- The tournament's version when they were removed.
    version BIGINT NOT NULL,
    PRIMARY KEY (tournament_id, player_id)
);
