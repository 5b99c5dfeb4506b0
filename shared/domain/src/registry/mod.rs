//! The game types that a server offers, by name.

mod any_rules;
mod check;
mod error;
mod published;

use std::collections::HashSet;
use std::sync::Arc;

pub use any_rules::AnyRules;
pub use check::check;
pub use error::{RegisterError, UnknownGameType};
pub use published::Published;

use crate::chess::Chess;
use crate::game_type::{GameType, RulesKind};
use crate::grid::{self, Grid};
use crate::hearts::Hearts;
use crate::rules::conformance::is_kebab_case;
use crate::rules::{MOST_SEATS, quote};

const LONGEST_NAME: usize = 64;
/// The names that no plug-in may take. One may replace a later built-in game, since it may have had that name first.
const FIRST_BUILT_INS: [&str; 3] = ["tic-tac-toe", "gomoku", "chess"];

/// The games that a server offers. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Registry {
    built_in: Arc<Vec<GameType>>,
    /// Oldest first. The earlier versions of a game only replay the games that began under them.
    registered: Arc<Vec<GameType>>,
    scripts: Published,
}

impl Registry {
    /// Chess, Hearts and every m,n,k grid.
    pub fn standard() -> Self {
        let grids = [Grid::TIC_TAC_TOE, Grid::GOMOKU].map(GameType::simple);
        let built_in = grids.into_iter().chain([GameType::simple(Chess), GameType::general(Hearts)]).collect();
        Self { built_in: Arc::new(built_in), registered: Arc::default(), scripts: Published::default() }
    }

    /// Adds a game under its name. Clones made earlier do not get it.
    ///
    /// Register the [versions](crate::rules::Rules::version) of one game oldest first: new games use the last.
    pub fn register<Kind>(&mut self, rules: impl AnyRules<Kind>) -> Result<(), RegisterError> {
        let game_type = rules.into_game_type();
        let name = game_type.name();
        check_name(name, game_type.is_general())?;
        let supersedes = |earlier: &GameType| earlier.rules_version() < game_type.rules_version();
        let is_reserved = name.starts_with(grid::NAME_PREFIX) || FIRST_BUILT_INS.contains(&name);
        if is_reserved || !self.registered.iter().rfind(|earlier| earlier.name() == name).is_none_or(supersedes) {
            return Err(RegisterError::NameTaken(name.into()));
        }
        if !has_sound_sides(&game_type) {
            return Err(RegisterError::InvalidSides(name.into()));
        }
        Arc::make_mut(&mut self.registered).push(game_type);
        Ok(())
    }

    /// Finds the rules for a new game by any of their names: `mnk-3x3-3` gives the type named `tic-tac-toe`.
    pub fn resolve(&self, name: &str) -> Result<GameType, UnknownGameType> {
        let game_type = self.resolve_even_retired(name)?;
        match self.is_retired(&game_type) {
            true => Err(UnknownGameType::Name(format!("the game type {name} is retired, and takes no new games"))),
            false => Ok(game_type),
        }
    }

    /// The built-in games, the registered ones, and the scripts that are not retired. Other grids are too many to list.
    pub fn list(&self) -> Vec<GameType> {
        let (mut seen, scripts) = (HashSet::new(), self.scripts.names());
        let names = self.built_in.iter().chain(self.registered.iter()).map(GameType::name);
        let names = names.chain(scripts.iter().map(String::as_str)).filter(|&name| seen.insert(name));
        names.filter_map(|name| self.newest(name)).filter(|game_type| !self.is_retired(game_type)).collect()
    }
}

// For Turnhall's own crates.
#[doc(hidden)]
impl Registry {
    /// Every clone of the registry has the same.
    pub fn scripts(&self) -> &Published {
        &self.scripts
    }

    /// Says why a script cannot be published under a name. A script that had the name before a built-in game did keeps
    /// it.
    pub fn check_script_name(&self, name: &str) -> Result<(), RegisterError> {
        check_name(name, true)?;
        let is_taken = self.newest(name).is_some_and(|holder| holder.kind() != RulesKind::Script);
        if is_taken || name.starts_with(grid::NAME_PREFIX) {
            Err(RegisterError::NameTaken(name.into()))
        } else {
            Ok(())
        }
    }

    /// The same for what has begun already, such as a tournament, or for a filter of stored games.
    pub fn resolve_even_retired(&self, name: &str) -> Result<GameType, UnknownGameType> {
        if let Some(game_type) = self.newest(name) {
            return Ok(game_type);
        }
        if let Some((stem, seats)) = split_seats(name)
            && let Some(game_type) = self.newest(stem).filter(|game_type| game_type.is_general())
        {
            return game_type.with_seats(seats).ok_or_else(|| {
                let (fewest, most) = game_type.seat_range().into_inner();
                let range = if fewest == most { fewest.to_string() } else { format!("{fewest} to {most}") };
                UnknownGameType::SeatCount(format!("{stem} is for {range} players, and not for {seats}"))
            });
        }
        let advice = match name.strip_prefix(grid::NAME_PREFIX).map(Grid::from_dimensions) {
            Some(Ok(grid)) => return Ok(GameType::simple(grid)),
            Some(Err(advice)) => advice,
            None => {
                let listed = self.list();
                let names: Vec<_> = listed.iter().map(GameType::name).collect();
                format!("use {}, or a grid such as mnk-7x6-4", names.join(", "))
            }
        };
        Err(UnknownGameType::Name(format!("there is no game type {}; {advice}", quote(name))))
    }

    /// Finds the rules that a stored game names.
    pub fn resolve_version(&self, name: &str, version: u32, kind: RulesKind) -> Option<GameType> {
        let (stem, seats) = split_seats(name).filter(|_| kind != RulesKind::Simple).unzip();
        let stem = stem.unwrap_or(name);
        let fits = |it: &GameType| it.name() == stem && it.rules_version() == version && it.kind() == kind;
        let found = if kind == RulesKind::Script {
            self.scripts.version(stem, version)?
        } else {
            let listed = self.registered.iter().rev().chain(self.built_in.iter()).find(|it| fits(it)).cloned();
            listed.or_else(|| self.resolve(name).ok().filter(fits))?
        };
        seats.map_or(Some(found.clone()), |seats| found.with_seats(seats))
    }

    /// Every version of a simple game that [`resolve`](Self::resolve) gave, oldest first.
    pub(crate) fn versions(&self, latest: &GameType) -> Vec<GameType> {
        let is_earlier = |it: &&GameType| {
            it.name() == latest.name() && it.rules_version() < latest.rules_version() && !it.is_general()
        };
        self.registered.iter().filter(is_earlier).chain([latest]).cloned().collect()
    }

    pub fn is_retired(&self, game_type: &GameType) -> bool {
        game_type.manifest().is_some_and(|manifest| self.scripts.is_retired(&manifest.name))
    }

    fn newest(&self, name: &str) -> Option<GameType> {
        let among = |game_types: &[GameType]| game_types.iter().rfind(|game_type| game_type.name() == name).cloned();
        among(&self.registered).or_else(|| self.scripts.active(name)).or_else(|| among(&self.built_in))
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::standard()
    }
}

fn check_name(name: &str, is_general: bool) -> Result<(), RegisterError> {
    let is_sound = name.len() <= LONGEST_NAME && is_kebab_case(name) && !(is_general && split_seats(name).is_some());
    if is_sound { Ok(()) } else { Err(RegisterError::InvalidName(name.into())) }
}

/// A general game's own name, where `name` may be `NAME-4p`.
pub fn without_seats(name: &str) -> &str {
    split_seats(name).map_or(name, |(stem, _)| stem)
}

/// Reads `NAME-4p`.
fn split_seats(name: &str) -> Option<(&str, usize)> {
    let (stem, digits) = name.strip_suffix('p')?.rsplit_once('-')?;
    Some((stem, digits.parse().ok().filter(|_| !digits.starts_with('+'))?))
}

fn has_sound_sides(game_type: &GameType) -> bool {
    let range = game_type.seat_range();
    let all_differ = |seats| {
        let has_them = |it: GameType| it.sides().len() == seats && HashSet::<_>::from_iter(it.sides()).len() == seats;
        game_type.with_seats(seats).is_some_and(has_them)
    };
    let is_in_bounds = *range.start() >= 2 && (*range.end() <= MOST_SEATS || !game_type.is_general());
    is_in_bounds && !range.is_empty() && range.into_iter().all(all_differ)
}
