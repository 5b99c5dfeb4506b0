//! Games that a player creates: rooms that another joins, and games against bots. Most have a spectator.

use std::sync::Arc;

use turnhall_proto::v1::{CreateGameRequest, JoinGameRequest, SeatRequest, TimeControl};

use super::Refusal;
use super::follow::spectate;
use super::person::Person;
use super::seat::play;
use super::table::Table;

pub async fn between_people(table: Arc<Table>) -> Result<(), Refusal> {
    let (host, guest) = tokio::try_join!(Person::sign_in(&table, "host"), Person::sign_in(&table, "guest"))?;
    while table.is_open() {
        let invited = if table.chance(0.3) { guest.id() } else { "" };
        let request = CreateGameRequest {
            game_type: table.pick(&["chess", "mnk-9x9-5", "mnk-7x6-4", "mnk-7x6-4", "tic-tac-toe"]).to_owned(),
            seats: vec![seat_for("me"), seat_for(invited)],
            rated: table.chance(0.8),
            ..timed(&table)
        };
        let game_id = create(&host, request).await?;
        let joining = async {
            guest.write(JoinGameRequest { game_id: game_id.clone(), ..Default::default() }).await?;
            play(&guest, &game_id).await
        };
        tokio::try_join!(play(&host, &game_id), joining, audience(&table, &game_id))?;
    }
    Ok(())
}

pub async fn against_bots(table: Arc<Table>) -> Result<(), Refusal> {
    let person = Person::sign_in(&table, "player").await?;
    while table.is_open() {
        let request = CreateGameRequest {
            game_type: table.pick(&["chess", "mnk-7x6-4", "mnk-5x5-4", "tic-tac-toe"]).to_owned(),
            seats: vec![seat_for("me"), easy_bot()],
            ..timed(&table)
        };
        let game_id = create(&person, request).await?;
        tokio::try_join!(play(&person, &game_id), audience(&table, &game_id))?;
    }
    Ok(())
}

/// So that whenever a fault comes, a player who moves at once has little time in which to do so.
pub async fn on_a_short_clock(table: Arc<Table>) -> Result<(), Refusal> {
    let (host, guest) = tokio::try_join!(Person::sign_in(&table, "host"), Person::sign_in(&table, "guest"))?;
    while table.is_open() {
        let (game_type, first_move_timeout) = ("mnk-9x9-5".to_owned(), seconds(0));
        let request =
            CreateGameRequest { game_type, time_control: per_move(2), first_move_timeout, ..Default::default() };
        let game_id = create(&host, request).await?;
        guest.write(JoinGameRequest { game_id: game_id.clone(), ..Default::default() }).await?;
        tokio::try_join!(play(&host, &game_id), play(&guest, &game_id))?;
    }
    Ok(())
}

/// Returns the game's id.
pub async fn create(person: &Person, request: CreateGameRequest) -> Result<String, Refusal> {
    Ok(person.write(request).await?.game.unwrap_or_default().id)
}

pub fn seat_for(player_id: &str) -> SeatRequest {
    SeatRequest { player_id: player_id.to_owned(), ..Default::default() }
}

pub fn easy_bot() -> SeatRequest {
    SeatRequest { bot: "easy".to_owned(), ..Default::default() }
}

pub fn seconds(seconds: i64) -> Option<prost_types::Duration> {
    Some(prost_types::Duration { seconds, nanos: 0 })
}

pub fn per_move(time: i64) -> Option<TimeControl> {
    Some(TimeControl { per_move: seconds(time), ..Default::default() })
}

/// No clock, so that only the server can end a stall, or limits that an outage of a few seconds would run out.
fn timed(table: &Table) -> CreateGameRequest {
    let game = CreateGameRequest { shuffle_seats: true, ..Default::default() };
    let fischer = TimeControl { initial: seconds(20), increment: seconds(1), per_move: None };
    match table.number(0..5) {
        0 => CreateGameRequest { time_control: per_move(3), first_move_timeout: seconds(3), ..game },
        1 => CreateGameRequest { time_control: Some(fischer), ..game },
        2 => CreateGameRequest { away_timeout: seconds(3), ..game },
        _ => game,
    }
}

async fn audience(table: &Arc<Table>, game_id: &str) -> Result<(), Refusal> {
    if table.chance(0.7) { spectate(table, game_id, true).await } else { Ok(()) }
}
