//! Between a game and what a file holds: a simple game's [`Record`], or a general game's transcript.

use super::imported::{Imported, ImportedEntry};
use super::{Game, Occupant, Ply, Setup};
use crate::record::{Entry, Record};
use crate::rules::{Transcript, TranscriptStep};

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
    /// A simple game as a file would hold it. `name_of` names a person by their id.
    pub fn record(&self, name_of: impl Fn(&str) -> String) -> Option<Record> {
        if self.game_type().is_general() {
            return None;
        }
        let mut record = Record::new(self.history.start().clone());
        for done in 0..=self.plies().len() {
            record.entries.extend(self.history.withdrawn_after(done).map(|seat| Entry::Withdrawal { seat }));
            record.entries.extend(
                self.plies().get(done).map(|ply| Entry::Move { text: ply.text().to_owned(), clock: ply.clock }),
            );
        }
        record.result = self.ending.as_ref().map(|ending| ending.outcome.clone());
        if let Some(Imported { entries, names, tags, time_control, result }) = self.setup.imported.clone() {
            let entry = |entry| match entry {
                ImportedEntry::Move(text, clock) => Entry::Move { text, clock },
                ImportedEntry::Withdrawal(seat) => Entry::Withdrawal { seat },
            };
            let entries = entries.into_iter().map(entry).collect();
            let original = Record { entries, result, ..Record::new(record.start.clone()) };
            return Some(Record { names, tags, time_control, ..record }.without_outdated_tags(&original));
        }
        let event = if self.setup.rated { "Rated game" } else { "Casual game" };
        Some(Record {
            names: self.seat_names(name_of),
            tags: vec![("Event".to_owned(), event.to_owned())],
            time_control: self.setup.timing.control,
            date: Some(self.create_time),
            ..record
        })
    }

    /// A general game with every secret and every draw, for an admin.
    pub fn whole_transcript(&self, name_of: impl Fn(&str) -> String) -> String {
        let step = |ply: &Ply| TranscriptStep::Move {
            seat: ply.seat,
            text: ply.text().to_owned(),
            draws: ply.draws().to_vec(),
        };
        Transcript { draws: Some(self.history.start_draws().to_vec()), ..self.transcript(name_of, step) }.text()
    }

    /// The public parts of a general game's file, with its moves as `step` shows them.
    pub(super) fn transcript(
        &self,
        name_of: impl Fn(&str) -> String,
        step: impl Fn(&Ply) -> TranscriptStep,
    ) -> Transcript {
        let mut steps = Vec::new();
        for done in 0..=self.plies().len() {
            steps.extend(self.history.withdrawn_after(done).map(|withdrawn| TranscriptStep::Withdrawal { withdrawn }));
            steps.extend(self.plies().get(done).map(|ply| step(ply)));
        }
        Transcript {
            game_type: self.setup.game_type.clone(),
            rules_version: self.setup.rules_version,
            players: self.seat_names(name_of),
            options: self.setup.options.as_deref().cloned().unwrap_or_default(),
            steps,
            result: self.ending.as_ref().map(|ending| ending.outcome.clone()),
            ..Transcript::default()
        }
    }

    fn seat_names(&self, name_of: impl Fn(&str) -> String) -> Vec<String> {
        let name = |seat: &super::Seat| match &seat.occupant {
            Occupant::Player(id) | Occupant::Invited(id) => name_of(id),
            Occupant::Bot(level) => format!("Turnhall bot ({level})"),
            Occupant::Open => String::new(),
        };
        self.seats.iter().map(name).collect()
    }
}
