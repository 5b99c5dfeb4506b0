use std::collections::HashSet;
use std::sync::Arc;

use super::{GameType, RegisterError, Rules, UnknownGameType, quote};
use crate::chess::Chess;
use crate::grid::{self, Grid};

const LONGEST_NAME: usize = 64;

/// The games that a server offers. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Registry {
    listed: Arc<Vec<GameType>>,
    /// Earlier versions of listed games, which only replay the games that began under them.
    superseded: Arc<Vec<GameType>>,
}

impl Registry {
    /// Chess and every m,n,k grid.
    pub fn standard() -> Self {
        let listed = vec![GameType::new(Grid::TIC_TAC_TOE), GameType::new(Grid::GOMOKU), GameType::new(Chess)];
        Self { listed: Arc::new(listed), superseded: Arc::default() }
    }

    /// Adds a game under its [`Rules::name`]. Clones made earlier do not get it.
    ///
    /// Register the [versions](Rules::version) of one game oldest first: new games use the last.
    pub fn register(&mut self, rules: impl Rules) -> Result<(), RegisterError> {
        let game_type = GameType::new(rules);
        let (name, sides) = (game_type.name(), game_type.sides());
        if name.len() > LONGEST_NAME || !is_kebab_case(name) {
            return Err(RegisterError::InvalidName(name.into()));
        }
        let supersedes = |earlier: &GameType| earlier.rules_version() < game_type.rules_version();
        let built_in = name.starts_with(grid::NAME_PREFIX) || Self::standard().find(name).is_some();
        if built_in || !self.find(name).is_none_or(supersedes) {
            return Err(RegisterError::NameTaken(name.into()));
        }
        if sides.len() < 2 || sides.iter().collect::<HashSet<_>>().len() < sides.len() {
            return Err(RegisterError::InvalidSides(name.into()));
        }
        let listed = Arc::make_mut(&mut self.listed);
        match listed.iter_mut().find(|earlier| earlier.name() == name) {
            Some(earlier) => Arc::make_mut(&mut self.superseded).push(std::mem::replace(earlier, game_type)),
            None => listed.push(game_type),
        }
        Ok(())
    }

    /// Finds a game by any of its names: `mnk-3x3-3` gives the type named `tic-tac-toe`.
    pub fn resolve(&self, name: &str) -> Result<GameType, UnknownGameType> {
        if let Some(game_type) = self.find(name) {
            return Ok(game_type.clone());
        }
        let advice = match name.strip_prefix(grid::NAME_PREFIX).map(Grid::from_dimensions) {
            Some(Ok(grid)) => return Ok(GameType::new(grid)),
            Some(Err(advice)) => advice,
            None => {
                let names: Vec<_> = self.listed.iter().map(GameType::name).collect();
                format!("use {}, or a grid such as mnk-7x6-4", names.join(", "))
            }
        };
        Err(UnknownGameType(format!("there is no game type {}; {advice}", quote(name))))
    }

    /// Finds the rules that a stored game names.
    pub fn resolve_version(&self, name: &str, version: u32) -> Option<GameType> {
        let mut versions = self.resolve(name).into_iter().chain(self.superseded.iter().cloned());
        versions.find(|game_type| game_type.name() == name && game_type.rules_version() == version)
    }

    /// Every registered version of a game that [`resolve`](Self::resolve) gave, oldest first.
    pub(crate) fn versions(&self, latest: &GameType) -> Vec<GameType> {
        self.superseded.iter().filter(|earlier| earlier.name() == latest.name()).chain([latest]).cloned().collect()
    }

    /// Tic-tac-toe, gomoku and chess, then the registered games in order. The other grids are too many to list.
    pub fn list(&self) -> Vec<GameType> {
        self.listed.to_vec()
    }

    fn find(&self, name: &str) -> Option<&GameType> {
        self.listed.iter().find(|game_type| game_type.name() == name)
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::standard()
    }
}

pub(super) fn is_kebab_case(name: &str) -> bool {
    name.split('-').all(|word| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9')))
}
