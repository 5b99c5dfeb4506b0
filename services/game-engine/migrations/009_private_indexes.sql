CREATE INDEX private_games ON games (state, study, imported, rated, id) WHERE private = 1;
CREATE INDEX private_games_by_type ON games (game_type, state, study, imported, rated, id) WHERE private = 1;
