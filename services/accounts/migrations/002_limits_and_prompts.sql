-- public or private. It is unknown for what 0.1.0 stored, and then the engine is asked.
ALTER TABLE rating_changes ADD COLUMN visibility TEXT NOT NULL DEFAULT 'unknown';
-- Whether it counts towards the daily limit: players arranged the game, and the opponent was provisional.
ALTER TABLE rating_changes ADD COLUMN limited BIGINT NOT NULL DEFAULT 0;

-- The game that a notification calls its player to, if any, and the event of that game that caused it.
ALTER TABLE notifications ADD COLUMN prompt_game_id TEXT NOT NULL DEFAULT '';
ALTER TABLE notifications ADD COLUMN prompt_sequence BIGINT NOT NULL DEFAULT 0;

-- Rises when the player is renamed or notifications of theirs are marked as read, which their other devices follow.
ALTER TABLE players ADD COLUMN version BIGINT NOT NULL DEFAULT 0;

-- Each wrong password moves `clear_time` on. The key is a keyed hash of the account and of who guessed.
CREATE TABLE wrong_passwords (
    key TEXT NOT NULL PRIMARY KEY,
    clear_time BIGINT NOT NULL
);
CREATE INDEX wrong_passwords_by_clear_time ON wrong_passwords (clear_time);

-- Where each player has signed in with their password, as keyed hashes.
CREATE TABLE known_addresses (
    player_id TEXT NOT NULL,
    key TEXT NOT NULL,
    sign_in_time BIGINT NOT NULL,
    PRIMARY KEY (player_id, key)
);
CREATE INDEX known_addresses_by_sign_in_time ON known_addresses (sign_in_time);
