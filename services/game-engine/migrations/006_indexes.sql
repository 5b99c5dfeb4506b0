CREATE INDEX imports_by_creator ON games (creator, id) WHERE imported = 1;
CREATE INDEX bot_games_by_state ON games (bot_owner, state, id) WHERE bot_owner <> '';
CREATE INDEX storage_use_by_expire_time ON storage_use (expire_time);
CREATE INDEX lobby_rooms ON games (earlier_rooms, id DESC) WHERE in_lobby = 1;
CREATE INDEX lobby_rooms_by_type ON games (game_type, earlier_rooms, id DESC) WHERE in_lobby = 1;
CREATE INDEX public_games ON games (state, study, imported, rated, id) WHERE private = 0;
CREATE INDEX public_games_by_type ON games (game_type, state, study, imported, rated, id) WHERE private = 0;
CREATE INDEX game_players_by_category ON game_players (player_id, category, game_id);
CREATE INDEX game_players_by_opponent ON game_players (player_id, opponent_id, game_id);
