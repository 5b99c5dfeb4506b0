-- The truth. The key makes one writer win each sequence.
CREATE TABLE game_events (
    game_id TEXT NOT NULL,
    sequence BIGINT NOT NULL,
    event TEXT NOT NULL,
    PRIMARY KEY (game_id, sequence)
);

-- What follows from each log, written with its events. Times are milliseconds since 1970, and flags are 0 or 1.
CREATE TABLE games (
    id TEXT NOT NULL PRIMARY KEY,
    game_type TEXT NOT NULL,
    creator TEXT NOT NULL,
    rated BIGINT NOT NULL,
    private BIGINT NOT NULL,
    state TEXT NOT NULL,
    in_lobby BIGINT NOT NULL,
    sequence BIGINT NOT NULL,
    -- Never later than the game's next deadline.
    check_at BIGINT NOT NULL,
    -- Empty for a game of no tournament.
    tournament_id TEXT NOT NULL,
    -- The largest number until it has ended.
    end_time BIGINT NOT NULL
);
CREATE INDEX games_by_state ON games (state, id);
CREATE INDEX games_by_type ON games (game_type, id);
CREATE INDEX games_by_check_at ON games (check_at);
CREATE INDEX games_by_tournament ON games (tournament_id, id);
CREATE INDEX games_by_end_time ON games (tournament_id, end_time);
CREATE INDEX games_in_lobby ON games (id) WHERE in_lobby = 1;
CREATE INDEX rooms_by_creator ON games (creator) WHERE state = 'waiting';

-- Those who are seated or invited.
CREATE TABLE game_players (
    player_id TEXT NOT NULL,
    game_id TEXT NOT NULL,
    PRIMARY KEY (player_id, game_id)
);
CREATE INDEX game_players_by_game ON game_players (game_id);

CREATE TABLE chat_messages (
    game_id TEXT NOT NULL,
    sequence BIGINT NOT NULL,
    player_id TEXT NOT NULL,
    channel TEXT NOT NULL,
    text TEXT NOT NULL,
    create_time BIGINT NOT NULL,
    PRIMARY KEY (game_id, sequence)
);
CREATE INDEX chat_messages_by_player ON chat_messages (player_id, game_id);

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
    -- When a gateway last reached an engine.
    pulse_time BIGINT NOT NULL
);

-- The gaps in the pulse.
CREATE TABLE outages (
    start_time BIGINT NOT NULL,
    end_time BIGINT NOT NULL PRIMARY KEY
);
