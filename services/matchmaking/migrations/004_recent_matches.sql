-- Each player's latest quick matches of one game type.
CREATE TABLE recent_matches (
    player_id TEXT NOT NULL,
    game_type TEXT NOT NULL,
    -- Their seats, oldest first, and the opponents of the last match. Both are separated by spaces.
    seats TEXT NOT NULL,
    opponents TEXT NOT NULL,
    match_time BIGINT NOT NULL,
    PRIMARY KEY (player_id, game_type)
);
CREATE INDEX recent_matches_by_time ON recent_matches (match_time);

-- A copy of `opponents`, from when the ticket was made.
ALTER TABLE tickets ADD COLUMN last_opponents TEXT NOT NULL DEFAULT '';
