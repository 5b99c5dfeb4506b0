-- The steps from here on hold up moves. Holding up the pulse too makes running engines credit that time.
UPDATE game_engine SET pulse_time = pulse_time;

-- Before `games`, since lists lock the two tables in that order.
-- 0 while the game may turn out to be anything. Otherwise 1, plus 2 if private, 4 if rated, 8 if a study board and
-- 16 if finished.
ALTER TABLE game_players ADD COLUMN category BIGINT NOT NULL DEFAULT 0;
-- The one other person in the game. Empty if there is none, and `*` if there are several or the category is 0.
ALTER TABLE game_players ADD COLUMN opponent_id TEXT NOT NULL DEFAULT '*';

ALTER TABLE games ADD COLUMN imported BIGINT NOT NULL DEFAULT 0;
-- A practice board, or an import that no second person will play.
ALTER TABLE games ADD COLUMN study BIGINT NOT NULL DEFAULT 0;

-- A quote inside a JSON string is escaped, so no text of a user's can match these patterns.
UPDATE games SET imported = 1 WHERE creator <> '' AND EXISTS (
    SELECT 1 FROM game_events WHERE game_id = games.id AND sequence = 1 AND event LIKE '%"imported":{%'
);
UPDATE games SET study = 1 WHERE creator <> '' AND EXISTS (
    SELECT 1 FROM game_events WHERE game_id = games.id AND sequence = 1
        AND event NOT LIKE '%"seats":[%"open"%],"timing":%'
        AND event NOT LIKE '%{"invited":%'
        AND (games.imported = 1 OR event NOT LIKE '%{"bot":%')
) AND NOT EXISTS (SELECT 1 FROM game_players WHERE game_id = games.id AND player_id <> games.creator);
