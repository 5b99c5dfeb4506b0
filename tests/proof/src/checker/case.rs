//! A history, sorted by what each part of it is about.

use std::collections::BTreeMap;

use turnhall_proto::v1::game_event::Kind;
use turnhall_proto::v1::{GameEvent, Move, VoidGameRequest};

use crate::history::{Call, FinalGame, History, SECOND, Time, Watch};

pub struct Case<'a> {
    pub history: &'a History,
    games: BTreeMap<String, GameFile<'a>>,
}

/// All that is known of one game.
pub struct GameFile<'a> {
    pub history: &'a History,
    pub id: String,
    pub calls: Vec<&'a Call>,
    pub watches: Vec<&'a Watch>,
    /// None if the server no longer has the game.
    pub read: Option<&'a FinalGame>,
}

impl<'a> Case<'a> {
    pub fn new(history: &'a History) -> Self {
        let mut case = Self { history, games: BTreeMap::new() };
        let is_about_a_game = |call: &Call| call.method.starts_with("GameService/") || call.is::<VoidGameRequest>();
        let game_id = |call: &Call| is_about_a_game(call).then(|| call.subject())?;
        for read in &history.reading.games {
            case.file(read.game.id.clone()).read = Some(read);
        }
        for (id, call) in history.calls.iter().filter_map(|call| Some((game_id(call)?, call))) {
            case.file(id).calls.push(call);
        }
        for (id, watch) in history.watches.iter().filter_map(|watch| Some((game_id(&watch.call)?, watch))) {
            case.file(id).watches.push(watch);
        }
        case
    }

    pub fn games(&self) -> impl Iterator<Item = &GameFile<'a>> {
        self.games.values()
    }

    pub fn read(&self, game_id: &str) -> Option<&'a FinalGame> {
        self.games.get(game_id)?.read
    }

    fn file(&mut self, id: String) -> &mut GameFile<'a> {
        let (history, calls, watches) = (self.history, Vec::new(), Vec::new());
        self.games.entry(id.clone()).or_insert(GameFile { history, id, calls, watches, read: None })
    }
}

impl<'a> GameFile<'a> {
    pub fn log(&self) -> &'a [GameEvent] {
        self.read.map_or(&[], |read| &read.log)
    }

    pub fn event(&self, sequence: i32) -> Option<&'a GameEvent> {
        self.log().get(usize::try_from(sequence).ok()?.checked_sub(1)?)
    }

    /// The moves that stand in the final log once it has reached this sequence.
    pub fn standing(&self, sequence: i32) -> Vec<&'a Move> {
        let mut moves = Vec::new();
        for event in self.log().iter().take_while(|event| event.sequence <= sequence) {
            moves.extend(move_of(event));
            moves.truncate(event.move_count as usize);
        }
        moves
    }

    /// Who sits in a seat at the end. Empty for a bot.
    pub fn player_in(&self, seat: i32) -> &'a str {
        self.read.and_then(|read| read.game.seats.get(seat as usize)).map_or("", |seat| &seat.player_id)
    }

    /// The start of a piece of evidence: who learnt something, when and where.
    pub fn witness(&self, call: &Call, time: Time) -> String {
        format!("game {}: at {}, {} by {} on {}", self.id, self.history.at(time), call.name(), call.client, call.route)
    }
}

pub fn move_of(event: &GameEvent) -> Option<&Move> {
    if let Some(Kind::Move(made)) = &event.kind { Some(made) } else { None }
}

pub fn is_voiding(event: &GameEvent) -> bool {
    matches!(event.kind, Some(Kind::Voided(_)))
}

/// An event in a few words.
pub fn summary(event: Option<&GameEvent>) -> String {
    let Some(event) = event else { return "nothing".to_owned() };
    let time = event.time.unwrap_or_default();
    match &event.kind {
        Some(Kind::Move(made)) => format!("move {} {} of {time}", made.number, made.r#move),
        Some(Kind::Created(_)) => format!("the creation of {time}"),
        kind => format!("{kind:?} of {time}"),
    }
}

pub fn instant(time: Option<prost_types::Timestamp>) -> Time {
    time.map_or(0, |time| time.seconds * SECOND + Time::from(time.nanos / 1000))
}

pub fn length(duration: Option<prost_types::Duration>) -> Time {
    duration.map_or(0, |duration| duration.seconds * SECOND + Time::from(duration.nanos / 1000))
}
