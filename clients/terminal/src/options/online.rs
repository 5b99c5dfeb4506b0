//! The flags of `turnhall play --server`.

use std::fmt;
use std::time::Duration;

use clap::ArgGroup;
use turnhall_sdk::v1;

use crate::time;

/// What describes a new game, and so cannot go with one that exists.
const NEW_GAME: [&str; 9] = ["seats", "position", "clock", "rated", "bot", "bot_after", "host", "private", "invite"];

#[derive(clap::Args)]
#[command(next_help_heading = "On a server")]
#[command(group(ArgGroup::new("online").multiple(true).requires("server").args([
    "clock", "rated", "bot", "bot_after", "host", "private", "invite", "lobby", "join", "decline", "watch", "resume",
    "profile",
])))]
pub struct Flags {
    /// Play on this server, such as http://127.0.0.1:8080. With no other flag it finds you an opponent
    #[arg(long, value_name = "URL", conflicts_with_all = ["load", "think", "seed"])]
    pub server: Option<String>,
    /// Minutes and the seconds added for each move, as in 5+2; or a time for each move, as in 30s/move [default: none]
    #[arg(long, value_parser = time::parse_control)]
    pub clock: Option<v1::TimeControl>,
    /// Play for rating points
    #[arg(long, conflicts_with = "position")]
    pub rated: bool,
    /// Play a bot of this level: easy, novice, medium, advanced, hard, or a number such as 1400. With --bot-after, the level of that bot
    #[arg(long, value_name = "LEVEL", conflicts_with_all = ["seats", "host", "invite"])]
    pub bot: Option<String>,
    /// Play a bot, unrated, if nobody has come after this long, such as 30s
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    #[arg(conflicts_with_all = ["seats", "position", "host", "private", "invite"])]
    pub bot_after: Option<Duration>,
    /// Open a room, and wait for someone to join it
    #[arg(long)]
    pub host: bool,
    /// Open a room, or start a game, that only those who have its code can join or watch
    #[arg(long)]
    pub private: bool,
    /// Open a room with a seat kept for the player of this id, which their --lobby shows
    #[arg(long, value_name = "PLAYER")]
    pub invite: Option<String>,
    /// List your games and invitations, the open rooms, and games to watch
    #[arg(long, conflicts_with_all = NEW_GAME, conflicts_with_all = ["join", "decline", "watch", "resume"])]
    pub lobby: bool,
    /// Take a seat in a room, or accept an invitation
    #[arg(long, value_name = "GAME", value_parser = GameLink::parse, conflicts_with_all = NEW_GAME)]
    #[arg(conflicts_with_all = ["game", "game_type", "decline", "watch", "resume"])]
    pub join: Option<GameLink>,
    /// Decline an invitation
    #[arg(long, value_name = "GAME", value_parser = GameLink::parse, conflicts_with_all = NEW_GAME)]
    #[arg(conflicts_with_all = ["game", "game_type", "watch", "resume"])]
    pub decline: Option<GameLink>,
    /// Watch a game [default: the newest that is being played]
    #[arg(long, value_name = "GAME", value_parser = GameLink::parse, conflicts_with_all = NEW_GAME)]
    #[arg(conflicts_with_all = ["game", "game_type", "resume"])]
    pub watch: Option<Option<GameLink>>,
    /// Come back to a game of yours [default: the newest that is unfinished]
    #[arg(long, value_name = "GAME", value_parser = GameLink::parse, conflicts_with_all = NEW_GAME)]
    #[arg(conflicts_with_all = ["game", "game_type"])]
    pub resume: Option<Option<GameLink>>,
    /// Be a separate guest, kept under this name [env: TURNHALL_PROFILE]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
}

impl Flags {
    /// The variable is read here because clap would take it for the flag, and refuse to play offline.
    pub fn profile(&self) -> Option<String> {
        self.profile.clone().or_else(|| std::env::var("TURNHALL_PROFILE").ok().filter(|name| !name.is_empty()))
    }
}

/// One word that leads to a game: its id, and after a colon the code of a private one.
#[derive(Clone)]
pub struct GameLink {
    pub id: String,
    pub code: String,
}

impl GameLink {
    pub fn to(game: &v1::Game) -> Self {
        Self { id: game.id.clone(), code: game.invite_code.clone() }
    }

    pub fn read_request(&self) -> v1::GetGameRequest {
        v1::GetGameRequest { game_id: self.id.clone(), invite_code: self.code.clone(), ..Default::default() }
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        let (id, code) = text.trim().split_once(':').unwrap_or((text.trim(), ""));
        let link = Self { id: id.into(), code: code.into() };
        if id.is_empty() { Err("give a game's id, or ID:CODE for a private game") } else { Ok(link) }
    }
}

impl fmt::Display for GameLink {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}{}", self.id, if self.code.is_empty() { "" } else { ":" }, self.code)
    }
}
