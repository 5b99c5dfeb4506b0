-- Ids sort by age. Times are milliseconds since 1970, and 0 where there is none.
CREATE TABLE tournaments (
    id TEXT NOT NULL PRIMARY KEY,
    organiser_id TEXT NOT NULL,
    game_type TEXT NOT NULL,
    -- Empty for a public tournament.
    invite_code TEXT NOT NULL,
    -- A turnhall.v1.CreateTournamentRequest with every default filled in, so that a new default changes no event.
    settings BYTEA NOT NULL,
    -- open, running, and then finished or cancelled.
    state TEXT NOT NULL,
    end_reason TEXT NOT NULL,
    entrant_count BIGINT NOT NULL,
    round BIGINT NOT NULL,
    create_time BIGINT NOT NULL,
    next_round_time BIGINT NOT NULL,
    end_time BIGINT NOT NULL,
    -- Grows with every change to this row or to those below, all of which are made under this row's lock.
    version BIGINT NOT NULL,
    -- Never later than the tournament's next step.
    check_at BIGINT NOT NULL
);
CREATE INDEX tournaments_by_state ON tournaments (state, id);
CREATE INDEX tournaments_by_organiser ON tournaments (organiser_id, id);
CREATE INDEX tournaments_by_check_at ON tournaments (check_at);
CREATE INDEX tournaments_by_end_time ON tournaments (end_time);

-- Those whose other rows are still being deleted.
CREATE TABLE deleted_tournaments (
    id TEXT NOT NULL PRIMARY KEY
);

-- A row to lock while an organiser's tournaments are counted.
CREATE TABLE tournament_organisers (
    id TEXT NOT NULL PRIMARY KEY
);

CREATE TABLE tournament_entrants (
    tournament_id TEXT NOT NULL,
    id TEXT NOT NULL,
    -- One of these two is empty.
    player_id TEXT NOT NULL,
    bot TEXT NOT NULL,
    rating BIGINT NOT NULL,
    -- How many rounds had been paired when they entered.
    rounds_missed BIGINT NOT NULL,
    -- Empty, or why they are no longer paired.
    withdrawal TEXT NOT NULL,
    PRIMARY KEY (tournament_id, id)
);
CREATE INDEX tournament_entrants_by_player ON tournament_entrants (player_id, tournament_id);

CREATE TABLE tournament_boards (
    tournament_id TEXT NOT NULL,
    round BIGINT NOT NULL,
    number BIGINT NOT NULL,
    -- One is empty for a bye, and both for an empty place in a bracket.
    first_id TEXT NOT NULL,
    second_id TEXT NOT NULL,
    -- A forfeit that takes the place of the next game, because a player has withdrawn. Usually empty.
    ruling TEXT NOT NULL,
    -- 1 throughout a Swiss round that could not be paired without a rematch.
    in_rematch_round BIGINT NOT NULL,
    PRIMARY KEY (tournament_id, round, number)
);

CREATE TABLE tournament_games (
    id TEXT NOT NULL PRIMARY KEY,
    tournament_id TEXT NOT NULL,
    round BIGINT NOT NULL,
    board BIGINT NOT NULL,
    -- From 1, on each board.
    number BIGINT NOT NULL,
    -- The entrants, in seat order.
    first_id TEXT NOT NULL,
    second_id TEXT NOT NULL,
    -- arranged, playing once the engine has it, and then how it ended.
    state TEXT NOT NULL,
    UNIQUE (tournament_id, round, board, number)
);

CREATE TABLE tournament_requests (
    player_id TEXT NOT NULL,
    request_id TEXT NOT NULL,
    made_id TEXT NOT NULL,
    create_time BIGINT NOT NULL,
    PRIMARY KEY (player_id, request_id)
);
CREATE INDEX tournament_requests_by_age ON tournament_requests (create_time);

CREATE TABLE tournament_outbox (
    destination TEXT NOT NULL,
    id TEXT NOT NULL,
    payload BYTEA NOT NULL,
    writer TEXT NOT NULL,
    due_time BIGINT NOT NULL,
    PRIMARY KEY (destination, id)
);
CREATE INDEX tournament_outbox_by_due_time ON tournament_outbox (destination, due_time, id);
