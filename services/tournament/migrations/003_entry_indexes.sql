CREATE INDEX tournament_entrants_by_seed ON tournament_entrants (tournament_id, rating DESC, entry_version, id);
CREATE INDEX tournament_entrants_by_bot ON tournament_entrants (tournament_id, bot, entry_version);
CREATE INDEX tournament_removals_by_version ON tournament_removals (tournament_id, version);
CREATE INDEX tournaments_by_organiser_and_state ON tournaments (organiser_id, state);
CREATE INDEX tournaments_by_organiser_and_age ON tournaments (organiser_id, create_time);
