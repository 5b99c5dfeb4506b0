//! Any game with its types erased, as the server handles it: a [`GameType`] and its [`Position`]s, with moves and
//! positions as text.

mod delta;
mod erased;
mod observation;
mod position;
pub(crate) mod stored_state;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use erased::{ErasedRules, GeneralAdapter, ScriptAdapter, SimpleAdapter};
pub use observation::Observation;
pub use position::{Position, perft};
use serde_json::Value;

use crate::rules::{GeneralRules, Rules, options};
use crate::script::{Interpreter, Manifest};

/// A game's rules for one number of seats, with their types erased. Cheap to clone.
#[derive(Clone)]
pub struct GameType(Arc<Seated>);

/// The ways of writing a game. Two games with the same name and version are the same only if their kind is too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RulesKind {
    Simple,
    General,
    Script,
}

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
    kind: RulesKind,
    has_secrets: bool,
    options_schema: Option<Value>,
    default_options: OnceLock<Arc<Value>>,
    rules: Box<dyn ErasedRules>,
    script: Option<(Manifest, Arc<dyn Interpreter>)>,
}

impl GameType {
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
}

// For Turnhall's own crates.
#[doc(hidden)]
impl GameType {
    pub(crate) fn simple(rules: impl Rules) -> Self {
        let seats = rules.sides().len();
        Self::for_fewest(Family {
            name: rules.name(),
            title: rules.title(),
            version: rules.version(),
            seats: seats..=seats,
            kind: RulesKind::Simple,
            has_secrets: false,
            options_schema: None,
            default_options: OnceLock::new(),
            rules: Box::new(SimpleAdapter(Arc::new(rules))),
            script: None,
        })
    }

    pub(crate) fn general(rules: impl GeneralRules) -> Self {
        Self::for_fewest(Family {
            name: rules.name(),
            title: rules.title(),
            version: rules.version(),
            seats: rules.seats(),
            kind: RulesKind::General,
            has_secrets: rules.has_secrets(),
            options_schema: rules.options_schema(),
            default_options: OnceLock::new(),
            rules: Box::new(GeneralAdapter(Arc::new(rules))),
            script: None,
        })
    }

    pub fn script(manifest: Manifest, version: u32, interpreter: Arc<dyn Interpreter>) -> Self {
        Self::for_fewest(Family {
            name: manifest.name.clone(),
            title: manifest.title.clone(),
            version,
            seats: manifest.min_seats..=manifest.max_seats,
            kind: RulesKind::Script,
            has_secrets: manifest.has_secrets,
            options_schema: manifest.options_schema.clone(),
            default_options: OnceLock::new(),
            rules: Box::new(ScriptAdapter(interpreter.clone())),
            script: Some((manifest, interpreter)),
        })
    }

    fn for_fewest(family: Family) -> Self {
        let sides = family.rules.sides(*family.seats.start());
        Self(Arc::new(Seated { name: family.name.clone(), sides, family: Arc::new(family) }))
    }

    /// The same game for so many seats, if it allows that.
    pub fn with_seats(&self, seats: usize) -> Option<Self> {
        let family = self.0.family.clone();
        let name =
            if seats == *family.seats.start() { family.name.clone() } else { format!("{}-{seats}p", family.name) };
        family.seats.contains(&seats).then(|| Self(Arc::new(Seated { name, sides: family.rules.sides(seats), family })))
    }

    /// The numbers of seats that the game's name may ask for.
    pub fn seat_range(&self) -> RangeInclusive<usize> {
        self.0.family.seats.clone()
    }

    pub fn kind(&self) -> RulesKind {
        self.0.family.kind
    }

    /// Whether it has [`GeneralRules`] or is a script. Its positions cannot be read from text, or found from its moves.
    pub fn is_general(&self) -> bool {
        self.kind() != RulesKind::Simple
    }

    /// Absent unless it is a script.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.0.family.script.as_ref().map(|(manifest, _)| manifest)
    }

    /// Whether its moves cannot be listed, so that no bot can play it.
    pub fn has_free_form_moves(&self) -> bool {
        self.manifest().is_some_and(|manifest| manifest.free_form_moves)
    }

    fn interpreter(&self) -> Option<&Arc<dyn Interpreter>> {
        self.0.family.script.as_ref().map(|(_, interpreter)| interpreter)
    }

    /// Whether anything else holds these rules, for any number of seats.
    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1 || Arc::strong_count(&self.0.family) > 1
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
    pub fn default_options(&self) -> Arc<Value> {
        self.0.family.default_options.get_or_init(|| self.with_default_options(Value::Null).into()).clone()
    }

    fn rules(&self) -> &dyn ErasedRules {
        &*self.0.family.rules
    }
}

impl fmt::Debug for GameType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GameType").field(&self.name()).finish()
    }
}
