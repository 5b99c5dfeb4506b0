CREATE INDEX bot_games_by_owner ON games (bot_owner, id) WHERE bot_owner <> '';
CREATE INDEX bot_games_by_state ON games (bot_owner, state, id) WHERE bot_owner <> '';
