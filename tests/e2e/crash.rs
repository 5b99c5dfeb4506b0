//! The promise: a move that anyone has seen is never lost.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use turnhall_sdk::v1::watch_game_response::Update;
use turnhall_sdk::{Watch, v1};

use crate::harness::long_game::{GAME_TYPE, LAST_MOVE, move_text, moves};
use crate::harness::{Deployment, OUT_OF_BOOK, Player, Table, eventually, result, watch};

const RUNNING_GAMES: usize = 100;
/// These end around the moment of the kill, so that results are on their way to the ratings.
const ENDING_GAMES: usize = 20;

#[tokio::test]
async fn kill_nine_amid_a_hundred_games_loses_nothing() {
    let mut deployment = Deployment::with_flags("--bot-think-time 2s --ai-threads 1").await;
    let tables = pair_up(deployment.guests(2 * (RUNNING_GAMES + ENDING_GAMES)).await).await;
    let head_start = |index| if index < ENDING_GAMES { 10 + index % 9 } else { index % 5 };
    join_all(tables.iter().enumerate().map(|(index, table)| play(table, 0, head_start(index)))).await;
    // Nobody tries again, since a resent move would hide a lost one.
    let spectator = deployment.client().await.with_retry_limit(Duration::ZERO);
    // One at a time, or a busy gateway would shed some.
    let streams: Vec<_> = stream::iter(&tables).then(|table| watch(&spectator, &table.id)).collect().await;
    let bots_opponent = deployment.guest().await;
    let old_session = bots_opponent.client.session();

    let ended = Cell::new(0);
    let playing = join_all(tables.iter().enumerate().map(async |(index, table)| {
        let last = if index < ENDING_GAMES { LAST_MOVE } else { LAST_MOVE - 1 };
        let acknowledged = play(table, head_start(index), last).await;
        ended.set(ended.get() + usize::from(acknowledged == LAST_MOVE));
        acknowledged
    }));
    let killing = async {
        eventually("some games to end", async || (ended.get() >= ENDING_GAMES / 4).then_some(())).await;
        let bots_game = bots_opponent.create("chess", &["hard", "me"], OUT_OF_BOOK).await.unwrap();
        deployment.kill();
        bots_game
    };
    let (acknowledged, streamed, bots_game) =
        tokio::join!(playing, join_all(streams.into_iter().map(last_move)), killing);
    deployment.restart().await;

    join_all(tables.iter().zip(acknowledged).zip(streamed).map(async |((table, acknowledged), streamed)| {
        let kept = table.players[0].game(&table.id).await.moves;
        assert!(kept.len() >= acknowledged.max(streamed), "{acknowledged} acknowledged, {streamed} streamed: {kept:?}");
        assert_eq!(kept, (1..=kept.len()).map(move_text).collect::<Vec<_>>());
        assert_eq!(result(&table.play(&moves(kept.len() + 1..=LAST_MOVE)).await), (&[1.0, 0.0][..], "line"));
    }))
    .await;
    eventually("the bot's move", async || bots_opponent.game(&bots_game.id).await.moves.pop()).await;
    assert_eq!(bots_opponent.client.session(), old_session, "the old token worked, with no refresh");

    // The second kill falls while the last results are being delivered.
    deployment.restart().await;
    join_all(tables.iter().flat_map(|table| &table.players).map(Player::first_rating)).await;
    for (player, expected) in tables.iter().flat_map(|table| table.players.iter().zip([1520, 1480])) {
        let rating = player.first_rating().await;
        assert_eq!((rating.rating, rating.games), (expected, 1));
    }
}

async fn pair_up(players: Vec<Player>) -> Vec<Table> {
    let games = join_all(players.iter().map(|player| player.quick_match(GAME_TYPE))).await;
    let games: BTreeMap<_, _> = games.into_iter().map(|game| (game.id, game.seats)).collect();
    let seated = |seat: &v1::Seat| players.iter().find(|player| player.id == seat.player_id).unwrap().clone();
    games.into_iter().map(|(id, seats)| Table { id, players: [seated(&seats[0]), seated(&seats[1])] }).collect()
}

/// Plays on after move `played`, until move `last` or the server's death. Returns the last that was acknowledged.
async fn play(table: &Table, played: usize, last: usize) -> usize {
    for number in played + 1..=last {
        let player = &table.players[(number - 1) % 2];
        let impatient = Player { client: player.client.with_retry_limit(Duration::ZERO), ..player.clone() };
        if let Err(error) = impatient.make_move(&table.id, number, &move_text(number)).await {
            assert_eq!(error.reason(), "UNAVAILABLE");
            return number - 1;
        }
    }
    last
}

/// The number of the last move that a stream carries before it breaks.
async fn last_move(mut stream: Watch<v1::WatchGameResponse>) -> usize {
    let mut last = 0;
    while let Ok(Some(message)) = stream.message().await {
        if let Some(Update::Event(v1::GameEvent { kind: Some(v1::game_event::Kind::Move(made)), .. })) = message.update
        {
            last = made.number as usize;
        }
    }
    last
}
