//! Between a game and the [`Record`] that a file holds.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Game, Occupant, Setup};
use crate::record::{Entry, Record};
use crate::rules::Outcome;
use crate::time::as_optional_millis;
use crate::time_control::TimeControl;

/// What a file said about a game. Its moves were refereed; the rest are its claims. Part of the [stored format](super::Event).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    pub(super) entries: Vec<ImportedEntry>,
    /// One for each seat.
    pub names: Vec<String>,
    tags: Vec<(String, String)>,
    /// Only kept to be exported again: play goes on untimed.
    time_control: Option<TimeControl>,
    pub(super) result: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum ImportedEntry {
    Move(String, #[serde(with = "as_optional_millis")] Option<Duration>),
    Withdrawal(usize),
}

impl Setup {
    /// A game that begins with everything that a record holds.
    pub fn importing(record: Record, seats: Vec<Occupant>) -> Self {
        let entry = |entry| match entry {
            Entry::Move { text, clock } => ImportedEntry::Move(text, clock),
            Entry::Withdrawal { seat } => ImportedEntry::Withdrawal(seat),
        };
        let Record { start, entries, names, result, time_control, tags, .. } = record;
        let imported =
            Imported { entries: entries.into_iter().map(entry).collect(), names, tags, time_control, result };
        Self { imported: Some(imported), ..Self::new(&start, seats) }
    }
}

impl Game {
    /// The game as a file would hold it. `name_of` names a person by their id.
    pub fn record(&self, name_of: impl Fn(&str) -> String) -> Record {
        let mut record = Record::new(self.history.start().clone());
        for done in 0..=self.plies().len() {
            record.entries.extend(self.history.withdrawn_after(done).map(|seat| Entry::Withdrawal { seat }));
            record
                .entries
                .extend(self.plies().get(done).map(|ply| Entry::Move { text: ply.text.clone(), clock: ply.clock }));
        }
        record.result = self.ending.as_ref().map(|ending| ending.outcome.clone());
        if let Some(Imported { entries, names, tags, time_control, result }) = self.setup.imported.clone() {
            let entry = |entry| match entry {
                ImportedEntry::Move(text, clock) => Entry::Move { text, clock },
                ImportedEntry::Withdrawal(seat) => Entry::Withdrawal { seat },
            };
            let entries = entries.into_iter().map(entry).collect();
            let original = Record { entries, result, ..Record::new(record.start.clone()) };
            return Record { names, tags, time_control, ..record }.without_outdated_tags(&original);
        }
        let name = |seat: &super::Seat| match &seat.occupant {
            Occupant::Player(id) | Occupant::Invited(id) => name_of(id),
            Occupant::Bot(level) => format!("Turnhall bot ({level})"),
            Occupant::Open => String::new(),
        };
        let event = if self.setup.rated { "Rated game" } else { "Casual game" };
        Record {
            names: self.seats.iter().map(name).collect(),
            tags: vec![("Event".to_owned(), event.to_owned())],
            time_control: self.setup.timing.control,
            date: Some(self.create_time),
            ..record
        }
    }
}
