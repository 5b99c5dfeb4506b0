//! The work of a move that needs no network or disk.

#![allow(clippy::unwrap_used, missing_docs)]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use turnhall_domain::decide;
use turnhall_domain::decide::{Action, Command};
use turnhall_domain::game::{Event, Game, Occupant, Setup};
use turnhall_domain::registry::Registry;
use turnhall_domain::time::Moment;
use turnhall_gateway::Echo;
use turnhall_proto::server::{Encode, Format};
use turnhall_proto::v1;

const MAKE_MOVE: &str = "turnhall.v1.GameService/MakeMove";
const PLAYERS: [&str; 2] = ["first", "second"];
const GAMES: [(&str, &str); 3] = [
    ("tic-tac-toe", "b2 a1 a2 c2 b1 b3 c1 a3"),
    ("gomoku", "h8 h9 i8 g8 i9 i10 j9 g7 k10 l11 j8 j10 k8 l8"),
    ("chess", "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5 Nbd7 O-O-O Rd8"),
];

/// A game's log, with the game before its last move and the command that makes that move.
fn play(game_type: &str, moves: &str) -> (Vec<Event>, Game, Command) {
    let game_type = Registry::standard().resolve(game_type).unwrap();
    let seats = PLAYERS.map(|player| Occupant::Player(player.into())).into();
    let mut steps = vec![decide::creation(Setup::new(&game_type.start(), seats), &game_type, Moment(0)).unwrap()];
    let mut commands = (0..).zip(moves.split(' ')).map(|(index, text)| Command {
        player: PLAYERS[index % 2].into(),
        request_id: None,
        action: Action::Move { seat: None, number: index + 1, text: text.into(), expected_sequence: None },
    });
    loop {
        let (command, game) = (commands.next().unwrap(), &steps.last().unwrap().game);
        if commands.clone().next().is_none() {
            return (steps.iter().map(|step| step.event.clone()).collect(), game.clone(), command);
        }
        steps.push(decide::command(game, &command, Moment(0)).unwrap().unwrap());
    }
}

fn referee_and_fold(criterion: &mut Criterion) {
    let registry = Registry::standard();
    for (name, moves) in GAMES {
        let (log, game, command) = play(name, moves);
        criterion.bench_function(&format!("referee/{name}"), |timer| {
            timer.iter(|| decide::command(&game, black_box(&command), Moment(0)).unwrap());
        });
        criterion.bench_function(&format!("fold/{name}, {} events", log.len()), |timer| {
            let start = || Game::from_first(&log[0], &registry).unwrap();
            timer.iter(|| log[1..].iter().try_fold(start(), Game::after).unwrap());
        });
    }
}

/// The board is filled row by row, so that nobody makes a line.
fn early_and_late(criterion: &mut Criterion) {
    for count in [10, 300] {
        let cells = (1..=25).flat_map(|row| ('a'..='y').map(move |column| format!("{column}{row}")));
        let moves = cells.take(count).collect::<Vec<_>>().join(" ");
        let (_, game, command) = play("mnk-25x25-25", &moves);
        criterion.bench_function(&format!("referee/move {count} of a long game"), |timer| {
            timer.iter(|| decide::command(&game, black_box(&command), Moment(0)).unwrap());
        });
        time_reply(criterion, &format!("codec/the reply to move {count}"), "mnk-25x25-25", &moves);
    }
}

fn codecs(criterion: &mut Criterion) {
    let (name, moves) = GAMES[2];
    let event = play(name, moves).0.pop().unwrap();
    let stored = event.encode();
    criterion.bench_function("codec/write an event", |timer| timer.iter(|| black_box(&event).encode()));
    criterion.bench_function("codec/read an event", |timer| timer.iter(|| Event::decode(black_box(&stored)).unwrap()));

    let echo = Echo::new().unwrap();
    let body = serde_json::json!({"gameId": "0".repeat(32), "moveNumber": 5, "move": "b2"});
    let frame = serde_json::json!({"id": "7", "method": MAKE_MOVE, "body": body}).to_string();
    criterion.bench_function("codec/a call's frame, in and out", |timer| timer.iter(|| echo.answer(frame.as_bytes())));
    time_reply(criterion, "codec/a reply in chess", name, moves);
}

/// From its making to its JSON.
fn time_reply(criterion: &mut Criterion, title: &str, game_type: &str, moves: &str) {
    let (moves, seats) = (moves.split(' ').map(String::from).collect(), vec![v1::Seat::default(); 2]);
    let game = v1::Game { id: "0".repeat(32), game_type: game_type.into(), moves, seats, ..Default::default() };
    let reply = || v1::MakeMoveResponse { game: Some(game.clone()), sequence: 1 };
    criterion.bench_function(title, |timer| timer.iter(|| reply().encoded(Format::Json)));
}

criterion_group!(parts, referee_and_fold, early_and_late, codecs);
criterion_main!(parts);
