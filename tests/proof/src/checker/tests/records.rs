//! Doctored ratings, tickets and tournaments, and runs that stall or forget.

use turnhall_proto::v1::*;

use super::caught;
use super::sample::{game, named, on_the_clock, read_ticket, ticket};
use super::stage::{Stage, call};
use crate::checker::property::*;
use crate::history::{FinalPlayer, FinalTournament, History, SECOND};

fn ann(history: &mut History) -> &mut FinalPlayer {
    &mut history.reading.players[0]
}

fn cup(history: &mut History) -> &mut FinalTournament {
    &mut history.reading.tournaments[0]
}

#[test]
fn each_rated_game_counts_once() {
    caught(MISCOUNTED, "game room changed player ann's rating 0 times", |history| {
        _ = ann(history).rating_changes.pop()
    });
    caught(MISCOUNTED, "rating 2 times", |history| ann(history).rating_changes.extend_from_within(..1));
    caught(MISCOUNTED, "rating 1 times, and not 0", |history| game(history, "room").game.rated = false);
    caught(MISCOUNTED, "disagree on the order", |history| ann(history).rating_changes.reverse());
}

#[test]
fn a_game_in_which_a_seat_never_moved_does_not_count() {
    caught(MISCOUNTED, "rating 1 times, and not 0", |history| game(history, "match").game.moves.truncate(1));
    super::allowed(|history| {
        let stage = Stage::new(history, SECOND, ["ann", "bob"], Game { rated: true, ..named("new") }).created();
        stage.plays("a1").forfeit(1, "resignation").watched_by("");
    });
}

#[test]
fn an_arranged_game_is_left_out_at_the_daily_limit_and_only_there() {
    caught(MISCOUNTED, "with no player at the limit", |history| game(history, "board").game.rated = true);
    // Seven wins over one newcomer give 101 points.
    caught(MISCOUNTED, "game 8 took player cy past the limit", |history| {
        let ids = (1..=8).rev().map(|number| number.to_string());
        for id in ids.clone() {
            let game = Game { rated: true, tournament_id: "farm".to_owned(), ..named(&id) };
            Stage::new(history, SECOND, ["cy", "dee"], game).plays("a1 b1").forfeit(1, "resignation").watched_by("");
        }
        for id in ["cy", "dee"] {
            let rating_changes = ids.clone().map(|game_id| RatingChange { game_id, ..Default::default() }).collect();
            let player = Player { id: id.to_owned(), ..Default::default() };
            history.reading.players.push(FinalPlayer { player, rating_changes });
        }
    });
}

#[test]
fn ratings_and_statistics_equal_a_recount() {
    caught(MISCOUNTED, "game match gave player ann", |history| ann(history).rating_changes[0].rating_after += 1);
    caught(MISCOUNTED, "game room gave player ann", |history| ann(history).rating_changes[1].score = 0.5);
    caught(MISCOUNTED, "rating: 1499", |history| ann(history).player.ratings[0].rating += 1);
    caught(MISCOUNTED, "wins: 2", |history| ann(history).player.ratings[0].wins += 1);
    caught(MISCOUNTED, "streak: -2", |history| ann(history).player.ratings[0].streak -= 1);
    caught(MISCOUNTED, "player ann has []", |history| ann(history).player.ratings.clear());
    caught(MISCOUNTED, "[(3, 1498, 2)]", |history| history.reading.leaderboards[0].entries[0].rank = 3);
    caught(MISCOUNTED, "counts 3 players", |history| history.reading.leaderboards[0].total_players = 3);
}

#[test]
fn a_ticket_leads_to_one_game_at_most() {
    let read_again = |ticket| move |history: &mut History| read_ticket(history, "ann", 9 * SECOND, ticket);
    let in_state = |state: TicketState| Ticket { state: state.into(), ..ticket("ann", "") };
    caught(TICKET_MISUSED, r#"and (Matched, "room")"#, read_again(ticket("ann", "room")));
    caught(TICKET_MISUSED, "and (Cancelled", read_again(in_state(TicketState::Cancelled)));
    caught(TICKET_MISUSED, "and (Waiting", read_again(in_state(TicketState::Waiting)));
    caught(TICKET_MISUSED, r#"tickets of ["ann", "ann", "bob"]"#, read_again(ticket("another of ann", "match")));
    caught(TICKET_MISUSED, "seats []", |history| history.reading.games.retain(|read| read.game.id != "match"));
    // A second game that no client was told of.
    caught(NOT_ONCE, "no CreateGame and no ticket", |history| {
        Stage::new(history, 3 * SECOND, ["bob", "ann"], named("twin")).watched_by("");
    });
}

#[test]
fn a_tournament_follows_from_its_entries_and_games() {
    caught(TOURNAMENT_WRONG, "has the entrants", |history| cup(history).tournament.standings.extend_from_within(1..));
    caught(TOURNAMENT_WRONG, "twice in round 1", |history| cup(history).boards.extend_from_within(..));
    caught(TOURNAMENT_WRONG, "has the games", |history| game(history, "room").game.tournament_id = "cup".to_owned());
    caught(TOURNAMENT_WRONG, "scores board 1", |history| cup(history).boards[0].scores.reverse());
    caught(TOURNAMENT_WRONG, "2 points, and a recount 1", |history| cup(history).tournament.standings[0].points = 2.0);
    caught(TOURNAMENT_WRONG, "and ended with None", |history| cup(history).boards.clear());
}

#[test]
fn everything_moves_on_once_the_faults_stop() {
    let against_a_bot = |history: &mut History, end: Option<i64>| {
        let stage = Stage::new(history, 49 * SECOND, ["ann", "easy"], on_the_clock("new")).created().plays("a1");
        match end {
            Some(end) => stage.at(end * SECOND).forfeit(1, "timeout").watched_by(""),
            None => stage.watched_by(""),
        }
    };
    caught(STALLED, "game new is Active after move 1 a1", |history| against_a_bot(history, None));
    caught(STALLED, "lost by idling for 11000 ms", |history| against_a_bot(history, Some(61)));
    caught(FLAGGED_IN_TIME, "a timeout of a bot", |history| against_a_bot(history, Some(53)));
    caught(STALLED, "tournament cup is Running", |history| cup(history).tournament.set_state(TournamentState::Running));
    caught(STALLED, "never stopped waiting", |history| history.calls.retain(|call| !call.is::<GetTicketRequest>()));
    caught(STALLED, "table is still waiting for [\"WatchGame room", |history| {
        history.watches[0].call.ended = 0;
        history.stuck.push("table".to_owned());
    });
    caught(STALLED, "lacks the list", |history| history.reading.failures.push("the list: NO_ANSWER".to_owned()));
}

#[test]
fn nothing_that_the_server_made_is_forgotten() {
    let read = GetGameRequest { game_id: "room".to_owned(), ..Default::default() };
    caught(FORGOTTEN, "GetGame room", |history| history.calls.push(call("", SECOND, read, Err("GAME_NOT_FOUND"))));
    for reason in ["TOKEN_INVALID", "SESSION_REVOKED"] {
        caught(FORGOTTEN, reason, |it| it.calls.push(call("", SECOND, RefreshSessionRequest::default(), Err(reason))));
    }
    caught(FORGOTTEN, "player ann", |history| history.reading.failures.push("player ann: PLAYER_NOT_FOUND".into()));
}
