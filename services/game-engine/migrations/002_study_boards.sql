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
