//! Acts out games of tic-tac-toe as a sound server would, and writes them into a history.

use prost::Message;
use turnhall_proto::v1::game_event::Kind;
use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::*;

use crate::checker::case::{instant, length};
use crate::history::{Call, FinalGame, History, Received, Rpc, SECOND, Time, Watch};

pub const MS: Time = SECOND / 1000;

pub fn stamp(time: Time) -> Option<prost_types::Timestamp> {
    Some(prost_types::Timestamp { seconds: time / SECOND, nanos: (time % SECOND * 1000) as i32 })
}

pub fn lasting(time: Time) -> Option<prost_types::Duration> {
    stamp(time).map(|stamp| prost_types::Duration { seconds: stamp.seconds, nanos: stamp.nanos })
}

pub fn result(scores: &[f64], reason: &str) -> Option<GameResult> {
    Some(GameResult { scores: scores.into(), reason: reason.to_owned(), points: Vec::new() })
}

/// A call that is answered a millisecond after it is sent.
pub fn call<R: Rpc>(player: &str, sent: Time, request: R, answer: Result<R::Reply, &str>) -> Call {
    Call {
        client: format!("table/{player}"),
        player_id: player.to_owned(),
        route: "http://gateway".to_owned(),
        method: R::METHOD.to_owned(),
        request: request.encode_to_vec().into(),
        sent,
        ended: sent + MS,
        reason: answer.as_ref().err().copied().unwrap_or_default().to_owned(),
        response: answer.ok().map(|reply| reply.encode_to_vec().into()),
    }
}

pub fn watch<R: Rpc>(player: &str, sent: Time, request: R, messages: Vec<(Time, R::Reply)>) -> Watch {
    let received = messages.into_iter().map(|(time, it)| Received { time, message: it.encode_to_vec().into() });
    Watch { call: call(player, sent, request, Err("")), received: received.collect() }
}

/// A stream that gets these events as they happen.
pub fn watch_game(player: &str, game_id: &str, after: i32, events: &[GameEvent]) -> Watch {
    let request = WatchGameRequest { game_id: game_id.to_owned(), after_sequence: Some(after), ..Default::default() };
    let message = |event: &GameEvent| {
        let update = Some(Update::Event(event.clone()));
        (instant(event.time) + MS, WatchGameResponse { update, server_time: event.time })
    };
    watch(player, instant(events[0].time), request, events.iter().map(message).collect())
}

pub struct Stage<'a> {
    history: &'a mut History,
    game: Game,
    log: Vec<GameEvent>,
    now: Time,
}

impl<'a> Stage<'a> {
    /// A player named `easy` is a bot. The first creates the game, unless a ticket or a tournament will.
    pub fn new(history: &'a mut History, now: Time, players: [&str; 2], game: Game) -> Self {
        let seats = players.map(|name| match name {
            "easy" => Seat { bot: name.to_owned(), ..Default::default() },
            _ => Seat { player_id: name.to_owned(), ..Default::default() },
        });
        let (game_type, rating_pool) = ("tic-tac-toe".to_owned(), "pool".to_owned());
        let game = Game { game_type, rating_pool, seats: seats.into(), create_time: stamp(now), ..game };
        let mut stage = Self { history, game, log: Vec::new(), now };
        stage.append(Kind::Created(Game::default()), None);
        stage
    }

    pub fn created(mut self) -> Self {
        let request = CreateGameRequest { request_id: self.game.id.clone(), ..Default::default() };
        self.acknowledge(0, request);
        self
    }

    pub fn at(self, now: Time) -> Self {
        Self { now, ..self }
    }

    /// Each move leaves 3 s on the clock.
    pub fn plays(self, moves: &str) -> Self {
        moves.split(' ').fold(self, |stage, text| stage.play(text, 3 * SECOND, None))
    }

    pub fn play(mut self, text: &str, clock: Time, result: Option<GameResult>) -> Self {
        self.now += 10 * MS;
        let (number, seat, r#move) = (self.game.moves.len() as i32 + 1, self.game.turn, text.to_owned());
        let made = Move { number, seat, r#move, time: stamp(self.now), clock: lasting(clock), ..Default::default() };
        self.game.history.push(made.clone());
        self.append(Kind::Move(made.clone()), result);
        let (game_id, request_id) = (self.game.id.clone(), self.now.to_string());
        let request = MakeMoveRequest { game_id, move_number: number, r#move: made.r#move, ..Default::default() };
        self.acknowledge(seat, MakeMoveRequest { request_id, ..request });
        self
    }

    /// The mover undoes their last move and the reply.
    pub fn undo(mut self) -> Self {
        self.now += 10 * MS;
        self.game.history.truncate(self.game.history.len() - 2);
        self.append(Kind::Undone(Undone { count: 2 }), None);
        self.acknowledge(self.game.turn, UndoRequest { game_id: self.game.id.clone(), ..Default::default() });
        self
    }

    pub fn forfeit(mut self, seat: i32, reason: &str) -> Self {
        let scores = if seat == 0 { [0.0, 1.0] } else { [1.0, 0.0] };
        self.append(
            Kind::Forfeit(Forfeit { seat, reason: reason.to_owned(), bot: String::new() }),
            result(&scores, reason),
        );
        if reason == "resignation" {
            self.acknowledge(seat, ResignRequest { game_id: self.game.id.clone(), ..Default::default() });
        }
        self
    }

    pub fn abort(mut self, reason: &str) -> Self {
        self.append(Kind::Ended(Ended {}), result(&[], reason));
        self
    }

    /// Has the game watched from its start by this player, and read at the end.
    pub fn watched_by(self, player: &str) {
        self.history.watches.push(watch_game(player, &self.game.id, 0, &self.log));
        self.history.reading.games.push(FinalGame { game: self.game, log: self.log });
    }

    fn acknowledge<R: Rpc>(&mut self, seat: i32, request: R) {
        let player = &self.game.seats[seat as usize].player_id;
        let response =
            Some(GetGameResponse { game: Some(self.game.clone()), ..Default::default() }.encode_to_vec().into());
        if !player.is_empty() {
            self.history.calls.push(Call { response, ..call(player, self.now, request, Err("")) });
        }
    }

    fn append(&mut self, kind: Kind, result: Option<GameResult>) {
        let game = &mut self.game;
        game.moves = game.history.iter().map(|made| made.r#move.clone()).collect();
        let mark = |cell| game.moves.iter().position(|made| *made == cell).map_or('.', |index| ['x', 'o'][index % 2]);
        let rows = [3, 2, 1].map(|row| String::from_iter(['a', 'b', 'c'].map(|column| mark(format!("{column}{row}")))));
        game.position = format!("{} {}", rows.join("/"), ['x', 'o'][game.moves.len() % 2]);
        (game.sequence, game.turn) = (game.sequence + 1, game.moves.len() as i32 % 2);
        game.set_state(if result.is_some() { GameState::Finished } else { GameState::Active });
        game.end_time = result.as_ref().and(stamp(self.now));
        (game.last_move, game.result) = (game.history.last().cloned(), result);
        let clock = game.time_control.and_then(|control| control.initial);
        self.log.push(GameEvent {
            sequence: game.sequence,
            time: stamp(self.now),
            state: game.state,
            position: game.position.clone(),
            turn: game.turn,
            result: game.result.clone(),
            move_count: game.moves.len() as i32,
            clock: clock.map(|time| Clock {
                remaining: vec![time; 2],
                running_since: stamp(self.now),
                ..Default::default()
            }),
            deadline: clock.or(game.first_move_timeout).and_then(|time| stamp(self.now + length(Some(time)))),
            kind: Some(kind),
            ..Default::default()
        });
    }
}
