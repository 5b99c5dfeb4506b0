-- Times are milliseconds since 1970, and flags are 0 or 1.
CREATE TABLE players (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    -- guest, registered or external.
    kind TEXT NOT NULL,
    -- active, banned or deleted. A deleted player's row keeps only the id, which games still hold.
    state TEXT NOT NULL,
    email TEXT NOT NULL,
    -- In PHC form, and empty without a password.
    password_hash TEXT NOT NULL,
    create_time BIGINT NOT NULL,
    sign_in_time BIGINT NOT NULL
);
CREATE INDEX guests_by_sign_in_time ON players (sign_in_time) WHERE kind = 'guest' AND state <> 'deleted';

-- Whatever must be unique: names as they read and as they look, emails, and external ids.
-- Bytes, so that both databases sort them alike.
CREATE TABLE player_keys (
    kind TEXT NOT NULL,
    key BYTEA NOT NULL,
    player_id TEXT NOT NULL,
    PRIMARY KEY (kind, key)
);
CREATE INDEX player_keys_by_player ON player_keys (player_id);

CREATE TABLE sessions (
    id TEXT NOT NULL PRIMARY KEY,
    player_id TEXT NOT NULL,
    create_time BIGINT NOT NULL,
    -- When its newest refresh token expires.
    expire_time BIGINT NOT NULL,
    revoke_time BIGINT
);
CREATE INDEX sessions_by_player ON sessions (player_id);
CREATE INDEX sessions_by_expire_time ON sessions (expire_time);
CREATE INDEX sessions_by_revoke_time ON sessions (revoke_time, id) WHERE revoke_time IS NOT NULL;

-- Tokens are stored as SHA-256 hashes.
CREATE TABLE refresh_tokens (
    hash BYTEA NOT NULL PRIMARY KEY,
    session_id TEXT NOT NULL,
    predecessor BYTEA NOT NULL,
    expire_time BIGINT NOT NULL,
    -- Set when a successor is first used. Using the token after this revokes the session.
    retire_time BIGINT
);
CREATE INDEX refresh_tokens_by_expire_time ON refresh_tokens (expire_time);

CREATE TABLE ratings (
    player_id TEXT NOT NULL,
    rating_pool TEXT NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    rounded BIGINT NOT NULL,
    -- Whether it is on the leaderboard.
    ranked BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    losses BIGINT NOT NULL,
    draws BIGINT NOT NULL,
    streak BIGINT NOT NULL,
    best_streak BIGINT NOT NULL,
    PRIMARY KEY (player_id, rating_pool)
);
CREATE INDEX leaderboards ON ratings (rating_pool, rounded, player_id) WHERE ranked = 1;

-- How many ranked players have each rating. A rank is a sum over these few rows, however many players there are.
CREATE TABLE rating_counts (
    rating_pool TEXT NOT NULL,
    rounded BIGINT NOT NULL,
    players BIGINT NOT NULL,
    PRIMARY KEY (rating_pool, rounded)
);

-- The key is what makes a result count once.
CREATE TABLE rating_changes (
    game_id TEXT NOT NULL,
    player_id TEXT NOT NULL,
    rating_pool TEXT NOT NULL,
    -- Counts the player's rated games in all pools, in the order in which they were rated.
    number BIGINT NOT NULL,
    score DOUBLE PRECISION NOT NULL,
    rating_before DOUBLE PRECISION NOT NULL,
    rating_after DOUBLE PRECISION NOT NULL,
    end_time BIGINT NOT NULL,
    PRIMARY KEY (game_id, player_id)
);
CREATE INDEX rating_changes_by_player ON rating_changes (player_id, number);

CREATE TABLE notifications (
    player_id TEXT NOT NULL,
    sequence BIGINT NOT NULL,
    notice_id TEXT NOT NULL,
    read BIGINT NOT NULL,
    -- A turnhall.v1.Notification, without what the other columns hold.
    content BYTEA NOT NULL,
    PRIMARY KEY (player_id, sequence)
);
CREATE INDEX notifications_by_notice ON notifications (notice_id);

CREATE TABLE account_requests (
    player_id TEXT NOT NULL,
    request_id TEXT NOT NULL,
    made_id TEXT NOT NULL,
    create_time BIGINT NOT NULL,
    PRIMARY KEY (player_id, request_id)
);
CREATE INDEX account_requests_by_age ON account_requests (create_time);

CREATE TABLE account_outbox (
    destination TEXT NOT NULL,
    id TEXT NOT NULL,
    payload BYTEA NOT NULL,
    writer TEXT NOT NULL,
    due_time BIGINT NOT NULL,
    PRIMARY KEY (destination, id)
);
CREATE INDEX account_outbox_by_due_time ON account_outbox (destination, due_time, id);
