CREATE TABLE queues (
    name TEXT NOT NULL PRIMARY KEY,
    rating_pool TEXT NOT NULL,
    -- A turnhall.v1.Queue.
    content BYTEA NOT NULL
);

-- Every pool that a queue has had. Its leaderboard outlasts the queue, so a row is never deleted.
CREATE TABLE rating_pools (
    name TEXT NOT NULL PRIMARY KEY,
    game_type TEXT NOT NULL
);
