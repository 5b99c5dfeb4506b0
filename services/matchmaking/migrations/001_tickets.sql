-- Ids sort by age. Times are milliseconds since 1970.
CREATE TABLE tickets (
    id TEXT NOT NULL PRIMARY KEY,
    player_id TEXT NOT NULL,
    pool TEXT NOT NULL,
    rating BIGINT NOT NULL,
    -- waiting, then cancelled, expired, or paired and (once the game exists) matched.
    state TEXT NOT NULL,
    game_id TEXT NOT NULL,
    create_time BIGINT NOT NULL,
    -- When a bot of this level plays instead, if one is to.
    bot_time BIGINT,
    bot_level TEXT,
    -- When the wait ends, or when it ended.
    end_time BIGINT NOT NULL
);
CREATE UNIQUE INDEX tickets_one_for_each_player ON tickets (player_id) WHERE state IN ('waiting', 'paired');
CREATE INDEX tickets_by_pool ON tickets (state, pool, id);
CREATE INDEX tickets_by_end_time ON tickets (state, end_time);
CREATE INDEX tickets_by_bot_time ON tickets (bot_time) WHERE state = 'waiting';
CREATE INDEX tickets_by_game ON tickets (game_id);

CREATE TABLE ticket_requests (
    player_id TEXT NOT NULL,
    request_id TEXT NOT NULL,
    made_id TEXT NOT NULL,
    create_time BIGINT NOT NULL,
    PRIMARY KEY (player_id, request_id)
);
CREATE INDEX ticket_requests_by_age ON ticket_requests (create_time);

CREATE TABLE matchmaking_outbox (
    destination TEXT NOT NULL,
    id TEXT NOT NULL,
    payload BYTEA NOT NULL,
    writer TEXT NOT NULL,
    due_time BIGINT NOT NULL,
    PRIMARY KEY (destination, id)
);
CREATE INDEX matchmaking_outbox_by_due_time ON matchmaking_outbox (destination, due_time, id);
