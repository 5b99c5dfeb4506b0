-- Empty for a game of no tournament.
ALTER TABLE games ADD COLUMN tournament_id TEXT NOT NULL DEFAULT '';
CREATE INDEX games_by_tournament ON games (tournament_id, id);
