CREATE TABLE roles (
    player_id TEXT NOT NULL PRIMARY KEY,
    -- moderator or admin.
    role TEXT NOT NULL
);

-- A ban from 0.1.0 has no row. A deleted player's stays for as long as they could come back.
CREATE TABLE sanctions (
    player_id TEXT NOT NULL,
    -- mute or ban.
    sanction TEXT NOT NULL,
    reason TEXT NOT NULL,
    -- The largest value if it has no end.
    end_time BIGINT NOT NULL,
    PRIMARY KEY (player_id, sanction)
);
CREATE INDEX sanctions_by_end_time ON sanctions (end_time);

-- The ids in other sign-ins that players have given up, as SHA-256 hashes.
CREATE TABLE former_keys (
    key TEXT NOT NULL,
    player_id TEXT NOT NULL,
    -- The latest player to have had the key.
    successor_id TEXT NOT NULL,
    delete_time BIGINT NOT NULL,
    PRIMARY KEY (key, player_id)
);
CREATE INDEX former_keys_by_player ON former_keys (player_id);
CREATE INDEX former_keys_by_delete_time ON former_keys (delete_time);

CREATE TABLE blocks (
    player_id TEXT NOT NULL,
    blocked_id TEXT NOT NULL,
    create_time BIGINT NOT NULL,
    PRIMARY KEY (player_id, blocked_id)
);
CREATE INDEX blocks_by_blocked ON blocks (blocked_id);

CREATE TABLE reports (
    id TEXT NOT NULL PRIMARY KEY,
    player_id TEXT NOT NULL,
    reporter_id TEXT NOT NULL,
    is_open BIGINT NOT NULL,
    create_time BIGINT NOT NULL,
    -- Two halves of a turnhall.v1.Report: all but its chat, and its chat.
    content BYTEA NOT NULL,
    chat BYTEA NOT NULL
);
CREATE INDEX reports_by_state ON reports (is_open, id);
CREATE INDEX reports_by_player ON reports (player_id, id);
CREATE INDEX reports_by_reporter ON reports (reporter_id, id);
CREATE INDEX reports_by_age ON reports (create_time);

CREATE TABLE audit_entries (
    id TEXT NOT NULL PRIMARY KEY,
    actor_id TEXT NOT NULL,
    player_id TEXT NOT NULL,
    game_id TEXT NOT NULL,
    create_time BIGINT NOT NULL,
    -- A turnhall.v1.AuditEntry.
    content BYTEA NOT NULL
);
CREATE INDEX audit_entries_of_staff ON audit_entries (id) WHERE actor_id <> 'admin';
CREATE INDEX audit_entries_by_actor ON audit_entries (actor_id, id);
CREATE INDEX audit_entries_by_player ON audit_entries (player_id, id);
CREATE INDEX audit_entries_by_game ON audit_entries (game_id, id);
CREATE INDEX audit_entries_by_age ON audit_entries (create_time);

-- Quick matches that a player aborted or never came to.
CREATE TABLE dodges (
    player_id TEXT NOT NULL,
    game_id TEXT NOT NULL,
    end_time BIGINT NOT NULL,
    PRIMARY KEY (player_id, game_id)
);
CREATE INDEX dodges_by_end_time ON dodges (end_time);

-- The tokens of links that have been mailed, as SHA-256 hashes.
CREATE TABLE mail_links (
    hash BYTEA NOT NULL PRIMARY KEY,
    -- verify-email or reset-password.
    purpose TEXT NOT NULL,
    player_id TEXT NOT NULL,
    expire_time BIGINT NOT NULL
);
CREATE INDEX mail_links_by_player ON mail_links (player_id);
CREATE INDEX mail_links_by_expire_time ON mail_links (expire_time);

-- Sign-ins that have gone to a provider. The hash is of the provider's name, the state and the verifier.
CREATE TABLE provider_sign_ins (
    hash BYTEA NOT NULL PRIMARY KEY,
    nonce TEXT NOT NULL,
    redirect_uri TEXT NOT NULL,
    -- The player to link, or empty.
    player_id TEXT NOT NULL,
    expire_time BIGINT NOT NULL
);
CREATE INDEX provider_sign_ins_by_expire_time ON provider_sign_ins (expire_time);

-- The player who wrote the text in a game's or a tournament's event, so that their deletion can erase it.
ALTER TABLE feed_events ADD COLUMN author_id TEXT NOT NULL DEFAULT '';
CREATE INDEX feed_events_by_author ON feed_events (author_id) WHERE author_id <> '';
