//! Games with chance and secrets, between three people and a bot.

use std::sync::Arc;

use futures_util::future::try_join_all;
use tokio::sync::watch;
use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::*;

use super::Refusal;
use super::follow::{View, follow};
use super::person::Person;
use super::rooms::{create, easy_bot, seat_for, seconds};
use super::table::Table;

/// Hearts has simultaneous moves too, and liar's dice is a script.
pub const GAME_TYPES: [&str; 2] = ["hearts", "liars-dice-4p"];

/// The deal comes with the creation or with the last to join, so the faults meet both.
/// The table is named for its game type.
pub async fn run(table: Arc<Table>) -> Result<(), Refusal> {
    let people = try_join_all(["north", "east", "south"].map(|name| Person::sign_in(&table, name))).await?;
    let mut played = Vec::new();
    while table.is_open() {
        let seated = &people[..if played.len() % 3 == 2 { 1 } else { people.len() }];
        let mut seats = vec![easy_bot(); 4];
        seats.iter_mut().zip(seated).for_each(|(seat, person)| *seat = seat_for(person.id()));
        let (game_type, first_move_timeout, away_timeout) = (table.name.clone(), seconds(0), seconds(0));
        let request = CreateGameRequest { game_type, seats, first_move_timeout, away_timeout, ..Default::default() };
        let game_id = create(&people[0], request).await?;
        try_join_all((0..).zip(seated).map(|(seat, person)| play(person, seat, &game_id))).await?;
        played.push((seated, game_id));
    }
    for (seated, game_id) in &played {
        try_join_all(seated.iter().map(|person| replay(person, game_id))).await?;
    }
    Ok(())
}

async fn play(person: &Person, seat: i32, game_id: &str) -> Result<(), Refusal> {
    let table = person.table();
    person.write(JoinGameRequest { game_id: game_id.into(), ..Default::default() }).await?;
    let (sender, mut views) = watch::channel(View::default());
    let acting = async {
        while views.changed().await.is_ok() {
            if !views.borrow_and_update().movers.contains(&seat) {
                continue;
            }
            table.think(1).await;
            let read = GetGameRequest { game_id: game_id.into(), include_legal_moves: true, ..Default::default() };
            let Game { moves, legal_moves, .. } = person.second.call(&read).await?.game.unwrap_or_default();
            if !legal_moves.is_empty() {
                let (game_id, move_number, r#move) = (game_id.into(), moves.len() as i32 + 1, table.pick(&legal_moves));
                person.write(MakeMoveRequest { game_id, move_number, r#move, ..Default::default() }).await?;
            }
        }
        Ok(())
    };
    tokio::try_join!(follow(&person.first, game_id, table.chance(0.3), sender), acting).map(drop)
}

/// Once the faults are over, a player reads what the log has now.
async fn replay(person: &Person, game_id: &str) -> Result<(), Refusal> {
    let request = WatchGameRequest { game_id: game_id.into(), after_sequence: Some(0), ..Default::default() };
    loop {
        let mut feed = person.first.watch(&request).await;
        while let Some(message) = feed.next().await? {
            if matches!(message.update, Some(Update::Event(GameEvent { result: Some(_), .. }))) {
                return Ok(());
            }
        }
    }
}
