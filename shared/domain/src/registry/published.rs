//! The scripts that a registry knows, which change while a server runs.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::game_type::GameType;

/// Clones share their contents.
#[derive(Clone, Debug, Default)]
pub struct Published(Arc<RwLock<Versions>>);

#[derive(Debug, Default)]
struct Versions {
    /// What new games get, by name, with whether it is retired.
    active: BTreeMap<String, (GameType, bool)>,
    /// Others that games are using, by name and version.
    earlier: BTreeMap<(String, u32), GameType>,
    are_awaited: bool,
}

impl Published {
    /// Says that there may be scripts, until [`Self::activate`] says which.
    pub fn await_list(&self) {
        self.write().are_awaited = true;
    }

    pub fn are_awaited(&self) -> bool {
        self.read().are_awaited
    }

    /// Replaces the active versions. Each comes with whether it is retired.
    pub fn activate(&self, active: impl IntoIterator<Item = (GameType, bool)>) {
        let (active, mut versions) =
            (active.into_iter().map(|it| (it.0.name().to_owned(), it)).collect(), self.write());
        versions.are_awaited = false;
        for (name, (replaced, _)) in std::mem::replace(&mut versions.active, active) {
            versions.earlier.insert((name, replaced.rules_version()), replaced);
        }
        // After a restore, a version number may mean another script. So drop any earlier copy with an active version's
        // number.
        let Versions { active, earlier, .. } = &mut *versions;
        for (name, (game_type, _)) in active {
            earlier.remove(&(name.clone(), game_type.rules_version()));
        }
    }

    /// Holds a version that is not active, for as long as something uses it. Returns the copy to use.
    pub fn hold(&self, game_type: GameType) -> GameType {
        let key = (game_type.name().to_owned(), game_type.rules_version());
        self.write().earlier.entry(key).or_insert(game_type).clone()
    }

    pub fn forget_unused(&self) {
        self.write().earlier.retain(|_, game_type| game_type.is_shared());
    }

    /// For when the database has been restored.
    pub fn forget_earlier(&self) {
        self.write().earlier.clear();
    }

    pub fn version(&self, name: &str, version: u32) -> Option<GameType> {
        let versions = self.read();
        let active = versions.active.get(name).map(|it| &it.0).filter(|active| active.rules_version() == version);
        active.or_else(|| versions.earlier.get(&(name.to_owned(), version))).cloned()
    }

    pub(super) fn active(&self, name: &str) -> Option<GameType> {
        self.read().active.get(name).map(|(game_type, _)| game_type.clone())
    }

    pub(super) fn is_retired(&self, name: &str) -> bool {
        self.read().active.get(name).is_some_and(|&(_, is_retired)| is_retired)
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.read().active.keys().cloned().collect()
    }

    fn read(&self) -> RwLockReadGuard<'_, Versions> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Versions> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}
