-- Every version of every script. A row never changes, and is never deleted.
CREATE TABLE script_versions (
    name TEXT NOT NULL,
    version BIGINT NOT NULL,
    hash TEXT NOT NULL,
    manifest TEXT NOT NULL,
    create_time BIGINT NOT NULL,
    source TEXT NOT NULL,
    board TEXT NOT NULL,
    PRIMARY KEY (name, version)
);

-- Which version new games get.
CREATE TABLE scripts (
    name TEXT NOT NULL PRIMARY KEY,
    active_version BIGINT NOT NULL,
    retired BIGINT NOT NULL,
    -- What `--games` last published, so that a restart undoes nothing that an operator has done since.
    folder_hash TEXT NOT NULL
);
