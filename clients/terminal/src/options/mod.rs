//! The flags of `turnhall play`, and choosing a game.

mod online;

use std::path::PathBuf;
use std::time::Duration;

pub use online::GameLink;
use turnhall_domain::game_type::GameType;
use turnhall_domain::registry::Registry;

use crate::error::{Result, refused};
use crate::input;
use crate::screen::Screen;

#[derive(clap::Args)]
pub struct Options {
    /// tic-tac-toe, gomoku, chess, hearts, or a grid such as mnk-7x6-4 [default: ask; tic-tac-toe when piped]
    #[arg(value_name = "GAME_TYPE", conflicts_with = "game_type")]
    game: Option<String>,
    /// The same as GAME_TYPE
    #[arg(long)]
    game_type: Option<String>,
    /// Who plays each side, in order: me, easy, novice, medium, advanced or hard; on a server also open
    /// [default: me, then medium bots]
    #[arg(long, value_delimiter = ',', value_name = "SEAT,SEAT")]
    pub(crate) seats: Vec<String>,
    /// Start from this position, such as a FEN
    #[arg(long)]
    pub(crate) position: Option<String>,
    /// Go on with the first game of this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "game_type", "position"])]
    pub(crate) load: Option<PathBuf>,
    /// The longest that a bot or a hint thinks
    #[arg(long, default_value = "1s", value_name = "TIME", value_parser = humantime::parse_duration)]
    pub(crate) think: Duration,
    /// Make the bots choose between equal moves in the same way each time
    #[arg(long)]
    pub(crate) seed: Option<u64>,
    #[command(flatten)]
    pub(crate) online: online::Flags,
}

impl Options {
    /// The game type that the flags name, spelled as a server knows it.
    pub(crate) fn named_game(&self) -> Option<String> {
        self.game.as_deref().or(self.game_type.as_deref()).map(short_name)
    }

    /// The game that the flags name or imply, or else the one that the person picks. `None` if they leave.
    pub(crate) fn choose_game(&self, registry: &Registry, screen: &mut Screen) -> Result<Option<GameType>> {
        if let Some(name) = self.named_game() {
            return resolve(&name, registry).map(Some);
        }
        let listed = registry.list();
        if let Some(position) = &self.position {
            let fitting = listed.into_iter().find(|game_type| game_type.position(position).is_ok());
            let advice = "name the game that the position belongs to, as in \"turnhall play chess --position ...\"";
            return fitting.map(Some).ok_or_else(|| refused(advice));
        }
        if !input::is_interactive(screen) {
            return Ok(listed.into_iter().next());
        }
        screen.line("Which game? Type its number, or a grid such as mnk-7x6-4 (7 by 6, 4 in a row).")?;
        for (game_type, number) in listed.iter().zip(1..) {
            screen.line(format_args!("  {number}  {}", game_type.title()))?;
        }
        while let Some(answer) =
            input::ask(screen, "game [1]")?.filter(|answer| !["q", "quit", "exit"].contains(&&**answer))
        {
            let index = if answer.is_empty() {
                Some(0)
            } else {
                answer.parse().ok().and_then(|number: usize| number.checked_sub(1))
            };
            match index
                .and_then(|index| listed.get(index))
                .map_or_else(|| resolve(&answer, registry), |found| Ok(found.clone()))
            {
                Ok(game_type) => return Ok(Some(game_type)),
                Err(error) => screen.refusal(&error.to_string())?,
            }
        }
        Ok(None)
    }
}

/// Finds a game type by a name as a person types it: `Tic tac toe`.
pub fn resolve(name: &str, registry: &Registry) -> Result<GameType> {
    registry.resolve(&short_name(name)).map_err(refused)
}

fn short_name(typed: &str) -> String {
    typed.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-")
}
