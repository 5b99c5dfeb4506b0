//! A tournament has the entrants who entered, a board for each of its games, and the points that those games give.

use std::collections::BTreeSet;

use turnhall_proto::v1::watch_tournament_response::Update;
use turnhall_proto::v1::*;

use super::Report;
use super::case::Case;
use super::counts::TOURNAMENTS;
use super::property::{STALLED, TOURNAMENT_WRONG};
use crate::history::FinalTournament;

pub fn check(case: &Case, report: &mut Report) {
    let entries: Vec<_> = case.history.replies::<JoinTournamentRequest>().collect();
    for read in &case.history.reading.tournaments {
        let Tournament { id, round, .. } = &read.tournament;
        if read.tournament.state() != TournamentState::Finished {
            report.violate(STALLED, format!("tournament {id} is {:?} in round {round}", read.tournament.state()));
            continue;
        }
        report.count(TOURNAMENTS);
        let faults = [entrants(read, &entries), games(case, read), results(case, read), points(read), seen(case, read)];
        for fault in faults.into_iter().flatten() {
            report.violate(TOURNAMENT_WRONG, format!("tournament {id} {fault}"));
        }
    }
}

fn entrants(
    FinalTournament { tournament, boards }: &FinalTournament,
    entries: &[JoinTournamentResponse],
) -> Option<String> {
    let own = entries.iter().filter(|entry| entry.tournament.as_ref().is_some_and(|it| it.id == tournament.id));
    let entered: BTreeSet<_> = own.map(|entry| &entry.entrant_id).collect();
    let mut standing: Vec<_> = tournament.standings.iter().map(|standing| &standing.entrant_id).collect();
    standing.sort();
    if !standing.iter().eq(&entered) {
        return Some(format!("has the entrants {standing:?}, where {entered:?} entered"));
    }
    let mut paired = BTreeSet::new();
    let mut places = boards.iter().flat_map(|board| board.entrants.iter().map(|it| (board.round, &it.entrant_id)));
    let (round, entrant) = places.find(|&place| !paired.insert(place))?;
    Some(format!("pairs entrant {entrant} twice in round {round}"))
}

fn games(case: &Case, FinalTournament { tournament, boards }: &FinalTournament) -> Option<String> {
    let games = case.history.reading.games.iter().map(|read| &read.game);
    let mut existing: Vec<_> = games.filter(|game| game.tournament_id == tournament.id).map(|game| &game.id).collect();
    let mut on_boards: Vec<_> = boards.iter().flat_map(|board| &board.game_ids).collect();
    existing.sort();
    on_boards.sort();
    (existing != on_boards).then(|| format!("has the games {existing:?}, and on its boards {on_boards:?}"))
}

/// A board has the scores of its last game, or none for either entrant if that has none.
fn results(case: &Case, read: &FinalTournament) -> Option<String> {
    read.boards.iter().find_map(|board| {
        let game = &case.read(board.game_ids.last()?)?.game;
        let score = |entrant: &Entrant| {
            let is_theirs = |seat: &Seat| (&seat.player_id, &seat.bot) == (&entrant.player_id, &entrant.bot);
            let seat = game.seats.iter().position(is_theirs)?;
            Some(game.result.as_ref()?.scores.get(seat).copied().unwrap_or(0.0))
        };
        let earned: Option<Vec<_>> = board.entrants.iter().map(score).collect();
        let (Board { round, number, scores, .. }, id) = (board, &game.id);
        (earned.as_ref() != Some(scores))
            .then(|| format!("scores board {number} of round {round} {scores:?}, where game {id} gives {earned:?}"))
    })
}

/// Points rank nobody in a knockout, and only a Swiss has one for a bye.
fn points(FinalTournament { tournament, boards }: &FinalTournament) -> Option<String> {
    tournament.standings.iter().filter(|_| tournament.format != "knockout").find_map(|standing| {
        let earned = |board: &Board| {
            let place = board.entrants.iter().position(|entrant| entrant.entrant_id == standing.entrant_id)?;
            let for_a_bye = f64::from(board.result == "bye" && tournament.format == "swiss");
            Some(board.scores.get(place).copied().unwrap_or(for_a_bye))
        };
        let (Standing { entrant_id, points, .. }, counted) = (standing, boards.iter().filter_map(earned).sum::<f64>());
        (counted != *points).then(|| format!("gives entrant {entrant_id} {points} points, and a recount {counted}"))
    })
}

/// A pairing, a game or a result that anyone has seen stays.
fn seen(case: &Case, read: &FinalTournament) -> Option<String> {
    let own = |watch: &&crate::history::Watch| {
        watch.call.request::<WatchTournamentRequest>().is_some_and(|it| it.tournament_id == read.tournament.id)
    };
    let watches = case.history.watches.iter().filter(own);
    watches.flat_map(|watch| watch.messages::<WatchTournamentRequest>()).find_map(|(time, message)| {
        let Some(Update::Tournament(shown)) = message.update else { return None };
        shown.boards.iter().find_map(|shown| {
            let kept = read.boards.iter().find(|board| (board.round, board.number) == (shown.round, shown.number));
            let stays = kept.is_some_and(|kept| match shown.result.is_empty() {
                true => kept.entrants == shown.entrants && kept.game_ids.starts_with(&shown.game_ids),
                false => {
                    (&kept.entrants, &kept.result, &kept.scores) == (&shown.entrants, &shown.result, &shown.scores)
                }
            });
            (!stays).then(|| format!("showed {shown:?} at {}, and ended with {kept:?}", case.history.at(time)))
        })
    })
}
