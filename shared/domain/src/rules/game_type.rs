use std::fmt;
use std::sync::Arc;

use super::erased::ErasedRules;
use super::{Position, PositionError, Rules};

/// A game's [`Rules`] with their types erased. Cheap to clone.
#[derive(Clone)]
pub struct GameType(Arc<Description>);

struct Description {
    name: String,
    title: String,
    version: u32,
    sides: Vec<String>,
    rules: Arc<dyn ErasedRules>,
}

impl GameType {
    pub(super) fn new(rules: impl Rules) -> Self {
        Self(Arc::new(Description {
            name: rules.name(),
            title: rules.title(),
            version: rules.version(),
            sides: rules.sides(),
            rules: Arc::new(rules),
        }))
    }

    /// The canonical name: the short one, where there is one.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The name that people read.
    pub fn title(&self) -> &str {
        &self.0.title
    }

    /// See [`Rules::version`].
    pub fn rules_version(&self) -> u32 {
        self.0.version
    }

    /// The names of the sides, in seat order.
    pub fn sides(&self) -> &[String] {
        &self.0.sides
    }

    /// The standard start.
    pub fn start(&self) -> Position {
        Position::new(self.clone(), Arc::clone(&self.0.rules).start())
    }

    /// Reads and validates a position, which may be a finished one.
    pub fn position(&self, text: &str) -> Result<Position, PositionError> {
        Ok(Position::new(self.clone(), Arc::clone(&self.0.rules).parse(text)?))
    }
}

impl fmt::Debug for GameType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GameType").field(&self.name()).finish()
    }
}
