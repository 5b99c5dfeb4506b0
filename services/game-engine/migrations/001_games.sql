-- The truth. The key makes one writer win each sequence.
CREATE TABLE game_events (
    game_id TEXT NOT NULL,
    sequence BIGINT NOT NULL,
    event TEXT NOT NULL,
    PRIMARY KEY (game_id, sequence)
);

-- What follows from each log, written with its events. Times are milliseconds since 1970.
CREATE TABLE games (
    id TEXT NOT NULL PRIMARY KEY,
    game_type TEXT NOT NULL,
    state TEXT NOT NULL,
    sequence BIGINT NOT NULL,
    -- Never later than the game's next deadline.
    check_at BIGINT NOT NULL
);
CREATE INDEX games_by_state ON games (state, id);
CREATE INDEX games_by_type ON games (game_type, id);
CREATE INDEX games_by_check_at ON games (check_at);

CREATE TABLE game_players (
    player_id TEXT NOT NULL,
    game_id TEXT NOT NULL,
    PRIMARY KEY (player_id, game_id)
);

CREATE TABLE game_requests (
    player_id TEXT NOT NULL,
    request_id TEXT NOT NULL,
    made_id TEXT NOT NULL,
    create_time BIGINT NOT NULL,
    PRIMARY KEY (player_id, request_id)
);
CREATE INDEX game_requests_by_age ON game_requests (create_time);

CREATE TABLE game_outbox (
    destination TEXT NOT NULL,
    id TEXT NOT NULL,
    payload BYTEA NOT NULL,
    writer TEXT NOT NULL,
    due_time BIGINT NOT NULL,
    PRIMARY KEY (destination, id)
);
CREATE INDEX game_outbox_by_due_time ON game_outbox (destination, due_time, id);

-- One row.
CREATE TABLE game_engine (
    id BIGINT NOT NULL PRIMARY KEY,
    epoch TEXT NOT NULL
);
