use std::collections::HashSet;
use std::sync::Arc;

use super::{AnyRules, GameType, RegisterError, UnknownGameType, quote};
use crate::chess::Chess;
use crate::grid::{self, Grid};
use crate::hearts::Hearts;

const LONGEST_NAME: usize = 64;
/// Of a general game.
pub(crate) const MOST_SEATS: usize = 32;
/// A plug-in may be older than a built-in game of its name, and then replaces it. None is older than these.
const FIRST_BUILT_INS: [&str; 3] = ["tic-tac-toe", "gomoku", "chess"];

/// The games that a server offers. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Registry {
    built_in: Arc<Vec<GameType>>,
    /// Oldest first. The earlier versions of a game only replay the games that began under them.
    registered: Arc<Vec<GameType>>,
}

impl Registry {
    /// Chess, Hearts and every m,n,k grid.
    pub fn standard() -> Self {
        let grids = [Grid::TIC_TAC_TOE, Grid::GOMOKU].map(GameType::simple);
        let built_in = grids.into_iter().chain([GameType::simple(Chess), GameType::general(Hearts)]).collect();
        Self { built_in: Arc::new(built_in), registered: Arc::default() }
    }

    /// Adds a game under its name. Clones made earlier do not get it.
    ///
    /// Register the [versions](super::Rules::version) of one game oldest first: new games use the last.
    pub fn register<Kind>(&mut self, rules: impl AnyRules<Kind>) -> Result<(), RegisterError> {
        let game_type = rules.into_game_type();
        let name = game_type.name();
        let is_like_a_seat_count = game_type.is_general() && split_seats(name).is_some();
        if name.len() > LONGEST_NAME || !is_kebab_case(name) || is_like_a_seat_count {
            return Err(RegisterError::InvalidName(name.into()));
        }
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

    /// Finds a game by any of its names: `mnk-3x3-3` gives the type named `tic-tac-toe`.
    pub fn resolve(&self, name: &str) -> Result<GameType, UnknownGameType> {
        if let Some(game_type) = self.newest(name) {
            return Ok(game_type.clone());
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
    pub fn resolve_version(&self, name: &str, version: u32, is_general: bool) -> Option<GameType> {
        let (stem, seats) = split_seats(name).filter(|_| is_general).unzip();
        let fits = |game_type: &GameType| {
            game_type.name() == stem.unwrap_or(name)
                && game_type.rules_version() == version
                && game_type.is_general() == is_general
        };
        let found =
            self.newest_first().find(|it| fits(it)).cloned().or_else(|| self.resolve(name).ok().filter(fits))?;
        seats.map_or(Some(found.clone()), |seats| found.with_seats(seats))
    }

    /// Every version of a simple game that [`resolve`](Self::resolve) gave, oldest first.
    pub(crate) fn versions(&self, latest: &GameType) -> Vec<GameType> {
        let is_earlier = |it: &&GameType| {
            it.name() == latest.name() && it.rules_version() < latest.rules_version() && !it.is_general()
        };
        self.registered.iter().filter(is_earlier).chain([latest]).cloned().collect()
    }

    /// The built-in games and then the registered ones, in order. The other grids are too many to list.
    pub fn list(&self) -> Vec<GameType> {
        let mut seen = HashSet::new();
        let names = self.built_in.iter().chain(self.registered.iter()).map(GameType::name);
        names.filter(|&name| seen.insert(name)).filter_map(|name| self.newest(name)).cloned().collect()
    }

    fn newest(&self, name: &str) -> Option<&GameType> {
        self.newest_first().find(|game_type| game_type.name() == name)
    }

    fn newest_first(&self) -> impl Iterator<Item = &GameType> {
        self.registered.iter().rev().chain(self.built_in.iter())
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::standard()
    }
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

pub(super) fn is_kebab_case(name: &str) -> bool {
    name.split('-').all(|word| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9')))
}
