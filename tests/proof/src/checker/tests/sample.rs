//! A small, sound history with some of everything, and ways into it.

use prost::Message;
use turnhall_proto::v1::*;

use super::stage::{MS, Stage, call, lasting, result, watch, watch_game};
use crate::history::*;

/// The one full outage.
pub const FROM: Time = 21 * SECOND;
pub const UNTIL: Time = 26 * SECOND;

pub fn history() -> History {
    let mut history =
        History { calm: 50 * SECOND, cards: Some(super::cards::deal("2C", "3C").into()), ..Default::default() };
    history.faults.push(Fault {
        what: "kill -9".to_owned(),
        from: FROM,
        until: UNTIL,
        full_outage: true,
        ..Default::default()
    });
    history.calls.push(call("", 0, CreateGuestRequest::default(), Ok(Default::default())));
    history.calls.push(call("", 0, RefreshSessionRequest::default(), Ok(Default::default())));
    add_room(&mut history);
    add_quick_match(&mut history);
    add_ratings(&mut history);
    add_tournament(&mut history);
    // Both had 2 s left when the outage began. The clock goes on after the reconnection, and the hold starts again.
    probe(&mut history, on_the_clock("clock")).at(UNTIL + 12 * SECOND).forfeit(0, "timeout").watched_by("");
    probe(&mut history, with_a_hold("hold")).at(UNTIL + 13 * SECOND).forfeit(0, "abandonment").watched_by("");
    history.backend = super::backend::told_of(&history);
    history
}

pub fn named(id: &str) -> Game {
    Game { id: id.to_owned(), ..Default::default() }
}

pub fn on_the_clock(id: &str) -> Game {
    Game { time_control: Some(TimeControl { initial: lasting(3 * SECOND), ..Default::default() }), ..named(id) }
}

pub fn with_a_hold(id: &str) -> Game {
    Game { away_timeout: lasting(3 * SECOND), ..named(id) }
}

/// A game that begins a second before the outage.
pub fn probe(history: &mut History, game: Game) -> Stage<'_> {
    Stage::new(history, FROM - SECOND, ["ann", "easy"], game).created()
}

/// Events 2 to 9: a1, b1, an undo, a1 again, b2, a2, c2 and a3.
fn add_room(history: &mut History) {
    let stage = Stage::new(history, SECOND, ["ann", "bob"], Game { rated: true, ..named("room") }).created();
    stage.plays("a1 b1").undo().plays("a1 b2 a2 c2").play("a3", 0, result(&[1.0, 0.0], "line")).watched_by("");
    let resumed = watch_game("bob", "room", 3, &game(history, "room").log[3..]);
    history.watches.push(resumed);
    let first_move = sent::<MakeMoveRequest>(history, 0).clone();
    history.calls.push(Call { response: None, reason: "UNAVAILABLE".to_owned(), ..first_move });
}

fn add_quick_match(history: &mut History) {
    for player in ["ann", "bob"] {
        let waiting = Ticket { state: TicketState::Waiting.into(), ..ticket(player, "") };
        let reply = JoinQueueResponse { ticket: Some(waiting) };
        history.calls.push(call(player, 2 * SECOND, JoinQueueRequest::default(), Ok(reply)));
        read_ticket(history, player, 3 * SECOND, ticket(player, "match"));
    }
    let stage = Stage::new(history, 3 * SECOND, ["bob", "ann"], Game { rated: true, ..named("match") });
    stage.plays("b2 a1").at(4 * SECOND).forfeit(1, "resignation").watched_by("bob");
}

pub fn ticket(player: &str, game_id: &str) -> Ticket {
    let (id, state) = (format!("{player}'s"), TicketState::Matched.into());
    Ticket { id, state, game_id: game_id.to_owned(), ..Default::default() }
}

pub fn read_ticket(history: &mut History, player: &str, time: Time, ticket: Ticket) {
    let request = GetTicketRequest { ticket_id: ticket.id.clone() };
    history.calls.push(call(player, time, request, Ok(GetTicketResponse { ticket: Some(ticket) })));
}

/// Ann wins 20 points at even odds, and then loses 40 × 0.557 as the favourite by 40.
fn add_ratings(history: &mut History) {
    let mut leaderboard = FinalLeaderboard { rating_pool: "pool".to_owned(), entries: Vec::new(), total_players: 2 };
    for (id, score, between, rating, streak, rank) in [("ann", 1.0, 1520, 1498, -1, 2), ("bob", 0.0, 1480, 1502, 1, 1)]
    {
        let rating_pool = "pool".to_owned();
        let change = |game_id: &str, score, rating_before, rating_after| {
            let (game_id, rating_pool) = (game_id.to_owned(), rating_pool.clone());
            RatingChange { game_id, rating_pool, score, rating_before, rating_after, ..Default::default() }
        };
        let rating_changes = vec![change("match", 1.0 - score, between, rating), change("room", score, 1500, between)];
        let (games, wins, losses, draws, provisional, best_streak) = (2, 1, 1, 0, true, 1);
        let ratings =
            vec![Rating { rating_pool, rating, games, wins, losses, draws, provisional, streak, best_streak }];
        let player = Player { id: id.to_owned(), ratings, ..Default::default() };
        history.reading.players.push(FinalPlayer { player, rating_changes });
        leaderboard.entries.push(LeaderboardEntry { rank, player_id: id.into(), rating, games, ..Default::default() });
    }
    history.reading.leaderboards.push(leaderboard);
}

fn add_tournament(history: &mut History) {
    let game = Game { tournament_id: "cup".to_owned(), ..named("board") };
    let stage = Stage::new(history, 5 * SECOND, ["ann", "easy"], game).plays("a1 b1 a2 b2");
    stage.play("a3", 0, result(&[1.0, 0.0], "line")).watched_by("ann");

    let entrant = |id: &str, player: &str, bot: &str| Entrant {
        entrant_id: id.into(),
        player_id: player.into(),
        bot: bot.into(),
        ..Default::default()
    };
    let standing = |id: &str, points| Standing { entrant_id: id.to_owned(), points, ..Default::default() };
    let boards = vec![Board {
        round: 1,
        number: 1,
        entrants: vec![entrant("1", "ann", ""), entrant("2", "", "easy")],
        game_ids: vec!["board".to_owned()],
        result: "played".to_owned(),
        scores: vec![1.0, 0.0],
        winner_entrant_id: "1".to_owned(),
    }];
    let tournament = Tournament {
        id: "cup".to_owned(),
        state: TournamentState::Finished.into(),
        format: "swiss".to_owned(),
        standings: vec![standing("1", 1.0), standing("2", 0.0)],
        boards: boards.clone(),
        ..Default::default()
    };
    for id in ["1", "2"] {
        let request = JoinTournamentRequest { request_id: id.to_owned(), ..Default::default() };
        let reply = JoinTournamentResponse { tournament: Some(tournament.clone()), entrant_id: id.to_owned() };
        history.calls.push(call("ann", 4 * SECOND, request, Ok(reply)));
    }
    let request = WatchTournamentRequest { tournament_id: "cup".to_owned(), ..Default::default() };
    let update = Some(watch_tournament_response::Update::Tournament(tournament.clone()));
    history.watches.push(watch("ann", 4 * SECOND, request, vec![(5100 * MS, WatchTournamentResponse { update })]));
    history.reading.tournaments.push(FinalTournament { tournament, boards });
}

pub fn game<'a>(history: &'a mut History, id: &str) -> &'a mut FinalGame {
    history.reading.games.iter_mut().find(|read| read.game.id == id).unwrap()
}

/// The call of this RPC with so many before it.
pub fn sent<R: Rpc>(history: &mut History, earlier: usize) -> &mut Call {
    history.calls.iter_mut().filter(|call| call.is::<R>()).nth(earlier).unwrap()
}

pub fn edit<M: Message + Default>(bytes: &mut bytes::Bytes, change: impl FnOnce(&mut M)) {
    let mut message = M::decode(&**bytes).unwrap();
    change(&mut message);
    *bytes = message.encode_to_vec().into();
}
