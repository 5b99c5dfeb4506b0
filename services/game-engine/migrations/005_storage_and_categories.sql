-- What counts against each player's quota. The largest `expire_time` marks the total of their study boards.
CREATE TABLE storage_use (
    player_id TEXT NOT NULL,
    expire_time BIGINT NOT NULL,
    bytes BIGINT NOT NULL,
    PRIMARY KEY (player_id, expire_time)
);
INSERT INTO storage_use
SELECT creator, 9223372036854775807, COALESCE(SUM(
    1000 + (SELECT OCTET_LENGTH(event) FROM game_events WHERE game_id = games.id AND sequence = 1)
    + 8000 * ((SELECT MAX(sequence) FROM game_events WHERE game_id = games.id) / 32)
), 0) FROM games WHERE study = 1 GROUP BY creator;

-- How many rooms its creator had waiting when it was opened. The lobby shows the lowest first.
ALTER TABLE games ADD COLUMN earlier_rooms BIGINT NOT NULL DEFAULT 0;

-- An invitation that was never accepted is no part of a player's history.
DELETE FROM game_players WHERE EXISTS (
    SELECT 1 FROM games JOIN game_events ON game_events.game_id = games.id AND game_events.sequence = 1
    WHERE games.id = game_players.game_id AND state = 'finished' AND creator <> '' AND creator <> game_players.player_id
        AND event LIKE '%{"invited":"' || game_players.player_id || '"}%'
) AND NOT EXISTS (
    SELECT 1 FROM game_events WHERE game_events.game_id = game_players.game_id
        AND event LIKE '%{"joined":{"seat":%,"player":"' || game_players.player_id || '"%'
);

UPDATE game_players SET
    category = 1 + 2 * private + 4 * rated + 8 * study + CASE WHEN state = 'finished' THEN 16 ELSE 0 END,
    opponent_id = (
        SELECT CASE COUNT(*) WHEN 0 THEN '' WHEN 1 THEN MIN(other.player_id) ELSE '*' END FROM game_players AS other
        WHERE other.game_id = game_players.game_id AND other.player_id <> game_players.player_id
    )
FROM games WHERE games.id = game_players.game_id AND (state = 'finished' OR study = 1);

DROP INDEX games_by_type;
