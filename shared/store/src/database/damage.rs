//! Remembers damage that any statement has met, so that the server can stop being ready.

use tokio::sync::watch;

use super::Database;
use crate::StoreError;

/// The first damage that was met. A later success does not clear it, since most statements never read the bad page.
#[derive(Clone, Default)]
pub(super) struct Damage(watch::Sender<Option<StoreError>>);

impl Damage {
    pub fn note(&self, error: &StoreError) {
        if matches!(error, StoreError::Damaged(_)) && self.0.borrow().is_none() {
            self.0.send_replace(Some(error.clone()));
        }
    }

    pub fn forget(&self) {
        self.0.send_if_modified(|damage| damage.take().is_some());
    }
}

impl Database {
    /// The damage that this process has met since a handle was last [pinned](Self::pinned), as after a restore.
    pub fn watch_damage(&self) -> watch::Receiver<Option<StoreError>> {
        self.damage.0.subscribe()
    }
}
