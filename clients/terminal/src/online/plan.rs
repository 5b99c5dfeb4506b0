//! What the flags ask of a server.

use turnhall_domain::registry::Registry;
use turnhall_sdk::v1;

use super::view::View;
use crate::error::{Result, refused};
use crate::offline::Seat;
use crate::options::{GameLink, Options};
use crate::time;

pub enum Plan {
    QuickMatch(v1::JoinQueueRequest),
    Create(v1::CreateGameRequest),
    Join(GameLink),
    /// Plays the game if the guest has a seat in it, and otherwise watches.
    Open(GameLink),
}

impl Plan {
    /// The plan for another game like the one that this plan led to.
    pub fn again(self, last: &View) -> Self {
        let v1::Game { game_type, time_control, rated, private, start_position, seats, .. } = last.game.clone();
        let same_seat = |seat: v1::Seat| {
            let player_id = if last.is_me(&seat.player_id) { seat.player_id } else { String::new() };
            v1::SeatRequest { player_id, bot: seat.bot }
        };
        match self {
            Self::QuickMatch(_) | Self::Create(_) => self,
            // A quick match is for people, so anything else is set up anew.
            _ if last.is_solo() || seats.iter().any(|seat| !seat.bot.is_empty()) => {
                let seats = seats.into_iter().map(same_seat).collect();
                Self::Create(v1::CreateGameRequest {
                    game_type,
                    seats,
                    start_position,
                    time_control,
                    private,
                    ..Default::default()
                })
            }
            _ => Self::QuickMatch(v1::JoinQueueRequest { game_type, time_control, rated, ..Default::default() }),
        }
    }

    pub fn new_game(game_type: String, options: &Options, registry: &Registry) -> Result<Self> {
        let flags = &options.online;
        if !creates_game(options)? {
            return Ok(Self::QuickMatch(v1::JoinQueueRequest {
                game_type,
                time_control: flags.clock,
                rated: flags.rated,
                bot_after: flags.bot_after.map(time::to_wire),
                bot_level: flags.bot.clone().unwrap_or_default(),
                ..Default::default()
            }));
        }
        let sides = registry.resolve(&game_type).map_or(2, |known| known.sides().len());
        Ok(Self::Create(v1::CreateGameRequest {
            game_type,
            seats: seats(options, sides)?,
            start_position: options.position.clone().unwrap_or_default(),
            time_control: flags.clock,
            rated: flags.rated,
            shuffle_seats: options.seats.is_empty() && flags.bot.is_none(),
            private: flags.private,
            ..Default::default()
        }))
    }
}

/// Whether the flags set up a game of their own, rather than ask for a quick match.
pub fn creates_game(options: &Options) -> Result<bool> {
    let flags = &options.online;
    let is_against_bot = flags.bot.is_some() && flags.bot_after.is_none();
    let creates = is_against_bot || flags.host || flags.private || flags.invite.is_some() || !options.seats.is_empty();
    if is_against_bot && flags.rated {
        return Err(refused("--rated cannot be used with --bot: only games between people are rated"));
    }
    if options.position.is_some() && !creates {
        return Err(refused("--position cannot be used in a quick match; add --host, --bot or --seats"));
    }
    Ok(creates)
}

fn seats(options: &Options, sides: usize) -> Result<Vec<v1::SeatRequest>> {
    let open = v1::SeatRequest::default();
    let person = |id: &str| v1::SeatRequest { player_id: id.into(), bot: String::new() };
    let bot = |level: &str| v1::SeatRequest { player_id: String::new(), bot: level.to_lowercase() };
    let named = |name: &String| match name.parse() {
        Ok(Seat::Person) => Ok(person("me")),
        Ok(Seat::Bot(level)) => Ok(bot(&level.to_string())),
        Err(_) if name.trim().eq_ignore_ascii_case("open") => Ok(open.clone()),
        Err(choices) => Err(refused(format!("{choices}; on a server it may also be open"))),
    };
    let mut seats = options.seats.iter().map(named).collect::<Result<Vec<_>>>()?;
    if seats.is_empty() {
        seats.push(person("me"));
        seats.resize(sides, options.online.bot.as_deref().map_or(open.clone(), bot));
    }
    match (seats.iter_mut().find(|seat| **seat == open), &options.online.invite) {
        (Some(seat), Some(player)) => *seat = person(player),
        (None, Some(_)) => return Err(refused("--invite needs an open seat in --seats")),
        (None, None) if options.online.host => return Err(refused("--host needs an open seat in --seats")),
        _ => {}
    }
    Ok(seats)
}
