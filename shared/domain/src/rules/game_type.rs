use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::Value;

use super::erased::{ErasedRules, GeneralAdapter, SimpleAdapter};
use super::{GeneralRules, Position, PositionError, Random, Rules, options};
use crate::sampling::InformationSet;

/// A game's rules for one number of seats, with their types erased. Cheap to clone.
#[derive(Clone)]
pub struct GameType(Arc<Seated>);

struct Seated {
    name: String,
    sides: Vec<String>,
    family: Arc<Family>,
}

/// What a game has for any number of seats.
struct Family {
    name: String,
    title: String,
    version: u32,
    seats: RangeInclusive<usize>,
    is_general: bool,
    has_secrets: bool,
    options_schema: Option<Value>,
    rules: Box<dyn ErasedRules>,
}

impl GameType {
    pub(super) fn simple(rules: impl Rules) -> Self {
        let seats = rules.sides().len();
        Self::for_fewest(Family {
            name: rules.name(),
            title: rules.title(),
            version: rules.version(),
            seats: seats..=seats,
            is_general: false,
            has_secrets: false,
            options_schema: None,
            rules: Box::new(SimpleAdapter(Arc::new(rules))),
        })
    }

    pub(super) fn general(rules: impl GeneralRules) -> Self {
        Self::for_fewest(Family {
            name: rules.name(),
            title: rules.title(),
            version: rules.version(),
            seats: rules.seats(),
            is_general: true,
            has_secrets: rules.has_secrets(),
            options_schema: rules.options_schema(),
            rules: Box::new(GeneralAdapter(Arc::new(rules))),
        })
    }

    fn for_fewest(family: Family) -> Self {
        let sides = family.rules.sides(*family.seats.start());
        Self(Arc::new(Seated { name: family.name.clone(), sides, family: Arc::new(family) }))
    }

    /// The same game for so many seats, if it allows that.
    pub(super) fn with_seats(&self, seats: usize) -> Option<Self> {
        let family = self.0.family.clone();
        let name =
            if seats == *family.seats.start() { family.name.clone() } else { format!("{}-{seats}p", family.name) };
        family.seats.contains(&seats).then(|| Self(Arc::new(Seated { name, sides: family.rules.sides(seats), family })))
    }

    /// The canonical name: the short one, where there is one.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The name that people read.
    pub fn title(&self) -> &str {
        &self.0.family.title
    }

    /// See [`Rules::version`].
    pub fn rules_version(&self) -> u32 {
        self.0.family.version
    }

    /// The names of the sides, in seat order.
    pub fn sides(&self) -> &[String] {
        &self.0.sides
    }

    /// The numbers of seats that the game's name may ask for.
    pub fn seat_range(&self) -> RangeInclusive<usize> {
        self.0.family.seats.clone()
    }

    /// Whether it has [`GeneralRules`]. A position of such a game cannot be read from text, or found from its moves.
    pub fn is_general(&self) -> bool {
        self.0.family.is_general
    }

    /// See [`GeneralRules::has_secrets`].
    pub fn has_secrets(&self) -> bool {
        self.0.family.has_secrets
    }

    /// See [`GeneralRules::options_schema`].
    pub fn options_schema(&self) -> Option<&Value> {
        self.0.family.options_schema.as_ref()
    }

    /// An object of options with the schema's defaults filled in. Equal options then have equal text.
    pub fn with_default_options(&self, options: Value) -> Value {
        options::with_defaults(self.options_schema(), options)
    }

    /// The options of a game that is created without any.
    pub fn default_options(&self) -> Value {
        self.with_default_options(Value::Null)
    }

    /// The standard start. A general game has none, and so this is an empty position until it is [set up](Self::set_up).
    pub fn start(&self) -> Position {
        match self.is_general() {
            true => Position::new(self.clone(), None),
            false => self.set_up(&Value::Null, &mut Random::system()),
        }
    }

    /// The position in which play begins.
    pub fn set_up(&self, options: &Value, random: &mut Random) -> Position {
        Position::new(self.clone(), Some(self.0.family.rules.set_up(self.sides().len(), options, random)))
    }

    /// Reads and validates a position, which may be a finished one.
    pub fn position(&self, text: &str) -> Result<Position, PositionError> {
        Ok(Position::new(self.clone(), Some(self.0.family.rules.parse(text)?)))
    }

    pub(crate) fn information_set(&self, view: &str, seat: usize) -> Option<Box<dyn InformationSet>> {
        self.0.family.rules.information_set(view, seat)
    }
}

impl fmt::Debug for GameType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GameType").field(&self.name()).finish()
    }
}
