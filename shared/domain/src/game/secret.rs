use std::fmt;

use serde::{Deserialize, Serialize};

/// A value that is stored, and that code outside the state machine can neither read nor print.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secret<T>(pub(crate) T);

impl<T> Secret<Vec<T>> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> fmt::Debug for Secret<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("…")
    }
}
