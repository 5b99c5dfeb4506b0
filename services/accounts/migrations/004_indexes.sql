CREATE INDEX rating_changes_by_time ON rating_changes (player_id, rating_pool, end_time);
-- The game comes first because game ids sort by age, so a batch of notices touches few pages of the index.
CREATE INDEX unread_prompts ON notifications (prompt_game_id, player_id) WHERE read = 0 AND prompt_game_id <> '';
