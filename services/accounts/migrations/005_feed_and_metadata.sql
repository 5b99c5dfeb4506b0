-- Both of the player's maps as JSON, or empty.
ALTER TABLE players ADD COLUMN metadata TEXT NOT NULL DEFAULT '';

-- Numbers have no gaps, and are committed in order.
CREATE TABLE feed_events (
    number BIGINT NOT NULL PRIMARY KEY,
    id TEXT NOT NULL,
    type TEXT NOT NULL,
    store_time BIGINT NOT NULL,
    -- A turnhall.v1.FeedEvent, whose players have only their ids.
    content BYTEA NOT NULL
);
CREATE UNIQUE INDEX feed_events_by_id ON feed_events (id);

-- One row, whose lock puts events in order.
CREATE TABLE feed_ends (
    id TEXT NOT NULL PRIMARY KEY,
    -- The events up to this one have passed their retention.
    forgotten BIGINT NOT NULL,
    newest BIGINT NOT NULL
);

CREATE TABLE webhooks (
    id TEXT NOT NULL PRIMARY KEY,
    url TEXT NOT NULL,
    -- Separated by spaces, and empty for all.
    types TEXT NOT NULL,
    secret TEXT NOT NULL,
    create_time BIGINT NOT NULL,
    -- Each event up to this one has been accepted, or has a row in `webhook_failures`.
    sent BIGINT NOT NULL,
    missed BIGINT NOT NULL,
    last_error TEXT NOT NULL,
    last_error_time BIGINT NOT NULL,
    -- Names the one sender that may write here, and says until when.
    lease TEXT NOT NULL,
    lease_time BIGINT NOT NULL
);

CREATE TABLE webhook_failures (
    webhook_id TEXT NOT NULL,
    number BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    error TEXT NOT NULL,
    attempt_time BIGINT NOT NULL,
    -- The largest value once it has been given up.
    retry_time BIGINT NOT NULL,
    PRIMARY KEY (webhook_id, number)
);
CREATE INDEX webhook_failures_by_retry_time ON webhook_failures (webhook_id, retry_time);
