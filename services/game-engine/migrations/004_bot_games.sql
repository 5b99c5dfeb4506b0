-- Who answers for a game that only bots play. Empty for any other game.
ALTER TABLE games ADD COLUMN bot_owner TEXT NOT NULL DEFAULT '';

UPDATE games SET bot_owner = creator WHERE state IN ('active', 'paused') AND creator <> ''
    AND NOT EXISTS (SELECT 1 FROM game_players WHERE game_id = games.id);
