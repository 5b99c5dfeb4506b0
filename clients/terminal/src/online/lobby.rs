//! Finding games that exist: one's own, open rooms, and games to watch.

use futures_util::future::try_join_all;
use turnhall_domain::registry::Registry;
use turnhall_sdk::v1::{self, GameState, SeatState};

use super::connection::Connection;
use super::plan::Plan;
use super::{narration, players};
use crate::error::{Result, refused};
use crate::options::GameLink;
use crate::screen::Screen;
use crate::{input, time, wording};

const MOST_ROOMS: usize = 20;
const MOST_TO_WATCH: i32 = 5;

/// Lists the games, and lets a person pick one.
pub async fn browse(
    connection: &Connection,
    game_type: String,
    registry: &Registry,
    screen: &mut Screen,
) -> Result<Option<Plan>> {
    let (invitations, own): (Vec<_>, Vec<_>) =
        unfinished(connection).await?.into_iter().partition(|game| is_invited(connection, game));
    let mut lobby = connection.client.watch(v1::WatchLobbyRequest { game_type: game_type.clone() }).await?;
    let mut rooms = match lobby.message().await?.and_then(|message| message.update) {
        Some(v1::watch_lobby_response::Update::Lobby(lobby)) => lobby.rooms,
        _ => Vec::new(),
    };
    let mut live = being_played(connection, game_type).await?;
    for games in [&mut rooms, &mut live] {
        games.retain(|game| own_seat(connection, game).is_none());
    }
    screen.line(format_args!("Others can invite you with --invite {}", connection.me.id))?;
    match rooms.len() {
        0 => screen.line("No room is open. --host opens one.")?,
        count if count > MOST_ROOMS => {
            screen.line(format_args!("These are the newest {MOST_ROOMS} of {count} rooms."))?
        }
        _ => {}
    }
    rooms.truncate(MOST_ROOMS);

    let sections = [
        ("Your games", "--resume", own, Plan::Open as fn(GameLink) -> Plan),
        ("Invitations (--decline turns one down)", "--join", invitations, Plan::Join),
        ("Open rooms", "--join", rooms, Plan::Join),
        ("Being played", "--watch", live, Plan::Open),
    ];
    let mut plans = Vec::new();
    for (heading, flag, games, plan) in sections.into_iter().filter(|section| !section.2.is_empty()) {
        screen.line(format_args!("\n{heading}:"))?;
        for game in games {
            plans.push(plan(GameLink::to(&game)));
            let terms = narration::terms(registry, &game.game_type, game.time_control, game.rated);
            let label = |seat: &v1::Seat| wording::player(&seat.side, &players::occupant(seat, seat.rating));
            let seats: Vec<_> = game.seats.iter().map(label).collect();
            screen.line(format_args!(
                "{:>3}  {terms}\n     {}\n     {flag} {}",
                plans.len(),
                seats.join(" vs "),
                game.id
            ))?;
        }
    }
    pick(plans, screen)
}

fn pick(mut plans: Vec<Plan>, screen: &mut Screen) -> Result<Option<Plan>> {
    if plans.is_empty() || !input::is_interactive(screen) {
        return Ok(None);
    }
    screen.line("\nType a number to go there, or Enter to leave.")?;
    while let Some(answer) = input::ask(screen, "game")?.filter(|answer| !["", "q", "quit"].contains(&&**answer)) {
        match answer.parse().ok().filter(|number| (1..=plans.len()).contains(number)) {
            Some(number) => return Ok(Some(plans.swap_remove(number - 1))),
            None => screen.refusal(&format!("type a number from 1 to {}", plans.len()))?,
        }
    }
    Ok(None)
}

pub async fn decline(connection: &Connection, link: &GameLink, screen: &mut Screen) -> Result {
    // The same call would forfeit a game that is under way.
    let game = connection.client.call(link.read_request()).await?.game.unwrap_or_default();
    if !is_invited(connection, &game) {
        return Err(refused("you have no invitation to that game"));
    }
    connection.client.call(v1::LeaveGameRequest { game_id: game.id, ..Default::default() }).await?;
    Ok(screen.line("Declined.")?)
}

pub async fn newest_to_watch(connection: &Connection) -> Result<GameLink> {
    let games = being_played(connection, String::new()).await?;
    let newest = games.iter().find(|game| own_seat(connection, game).is_none());
    newest.map(GameLink::to).ok_or_else(|| refused("nobody else is playing a public game just now"))
}

pub async fn newest_own(connection: &Connection) -> Result<GameLink> {
    let games = unfinished(connection).await?;
    let newest = games.iter().find(|game| own_seat(connection, game) == Some(SeatState::Taken));
    newest.map(GameLink::to).ok_or_else(|| refused("you have no unfinished game on this server"))
}

/// A game that the guest would forfeit by staying away, and so should go back to before looking for another.
pub async fn awaited_in(connection: &Connection, screen: &mut Screen) -> Result<Option<GameLink>> {
    let awaited = unfinished(connection).await?.into_iter().find(|game| {
        game.state() == GameState::Active
            && own_seat(connection, game) == Some(SeatState::Taken)
            && !time::from_wire(game.away_timeout).is_zero()
    });
    if awaited.is_some() {
        screen.line("You are in the middle of a game, so here it is again.")?;
    }
    Ok(awaited.as_ref().map(GameLink::to))
}

/// The guest's games, newest first: those being played, then paused ones, then rooms.
async fn unfinished(connection: &Connection) -> Result<Vec<v1::Game>> {
    let lists = [GameState::Active, GameState::Paused, GameState::Waiting].map(|state| {
        connection.client.call(v1::ListGamesRequest {
            player_id: "me".into(),
            state: state.into(),
            ..Default::default()
        })
    });
    Ok(try_join_all(lists).await?.into_iter().flat_map(|list| list.games).collect())
}

async fn being_played(connection: &Connection, game_type: String) -> Result<Vec<v1::Game>> {
    let state = GameState::Active.into();
    let request = v1::ListGamesRequest { state, game_type, page_size: MOST_TO_WATCH, ..Default::default() };
    Ok(connection.client.call(request).await?.games)
}

fn own_seat(connection: &Connection, game: &v1::Game) -> Option<SeatState> {
    game.seats.iter().find(|seat| seat.player_id == connection.me.id).map(v1::Seat::state)
}

fn is_invited(connection: &Connection, game: &v1::Game) -> bool {
    game.state() == GameState::Waiting && own_seat(connection, game) == Some(SeatState::Invited)
}
