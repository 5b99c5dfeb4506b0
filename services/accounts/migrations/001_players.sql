-- Times are milliseconds since 1970, and flags are 0 or 1.
CREATE TABLE players (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    guest BIGINT NOT NULL,
    create_time BIGINT NOT NULL
);

CREATE TABLE sessions (
    id TEXT NOT NULL PRIMARY KEY,
    player_id TEXT NOT NULL,
    create_time BIGINT NOT NULL,
    -- When its newest refresh token expires.
    expire_time BIGINT NOT NULL,
    revoke_time BIGINT
);
CREATE INDEX sessions_by_expire_time ON sessions (expire_time);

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
    wins BIGINT NOT NULL,
    losses BIGINT NOT NULL,
    draws BIGINT NOT NULL,
    PRIMARY KEY (player_id, rating_pool)
);

-- The key is what makes a result count once.
CREATE TABLE rating_changes (
    game_id TEXT NOT NULL,
    player_id TEXT NOT NULL,
    rating_pool TEXT NOT NULL,
    -- Counts the player's games in the pool, in the order in which they were rated.
    number BIGINT NOT NULL,
    score DOUBLE PRECISION NOT NULL,
    rating_before DOUBLE PRECISION NOT NULL,
    rating_after DOUBLE PRECISION NOT NULL,
    end_time BIGINT NOT NULL,
    PRIMARY KEY (game_id, player_id)
);
