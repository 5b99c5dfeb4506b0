//! Between a game and what a file holds: a simple game's [`Record`], or a general game's transcript.

use super::imported::{Imported, ImportedEntry};
use super::{Game, Occupant, Ply};
use crate::record::{Entry, Record};
use crate::rules::{Transcript, TranscriptStep};

/// A simple game as a file would hold it. `name_of` names a person by their id.
pub fn record(game: &Game, name_of: impl Fn(&str) -> String) -> Option<Record> {
    if game.game_type().is_general() {
        return None;
    }
    let mut record = Record::new(game.history.start().clone());
    for done in 0..=game.plies().len() {
        record.entries.extend(game.history.withdrawn_after(done).map(|seat| Entry::Withdrawal { seat }));
        record
            .entries
            .extend(game.plies().get(done).map(|ply| Entry::Move { text: ply.text().to_owned(), clock: ply.clock }));
    }
    record.result = game.ending.as_ref().map(|ending| ending.outcome.clone());
    if let Some(Imported { entries, names, tags, time_control, result }) = game.setup.imported.clone() {
        let entry = |entry| match entry {
            ImportedEntry::Move(text, clock) => Entry::Move { text, clock },
            ImportedEntry::Withdrawal(seat) => Entry::Withdrawal { seat },
        };
        let entries = entries.into_iter().map(entry).collect();
        let original = Record { entries, result, ..Record::new(record.start.clone()) };
        return Some(Record { names, tags, time_control, ..record }.without_outdated_tags(&original));
    }
    let event = if game.setup.rated { "Rated game" } else { "Casual game" };
    Some(Record {
        names: seat_names(game, name_of),
        tags: vec![("Event".to_owned(), event.to_owned())],
        time_control: game.setup.timing.control,
        date: Some(game.create_time),
        ..record
    })
}

/// A general game with every secret and every draw, for an admin.
pub fn whole_transcript(game: &Game, name_of: impl Fn(&str) -> String) -> String {
    let step =
        |ply: &Ply| TranscriptStep::Move { seat: ply.seat, text: ply.text().to_owned(), draws: ply.draws().to_vec() };
    Transcript { draws: Some(game.history.start_draws().to_vec()), ..transcript(game, name_of, step) }.text()
}

/// The public parts of a general game's file, with its moves as `step` shows them.
pub(super) fn transcript(
    game: &Game,
    name_of: impl Fn(&str) -> String,
    step: impl Fn(&Ply) -> TranscriptStep,
) -> Transcript {
    let mut steps = Vec::new();
    for done in 0..=game.plies().len() {
        steps.extend(game.history.withdrawn_after(done).map(|withdrawn| TranscriptStep::Withdrawal { withdrawn }));
        steps.extend(game.plies().get(done).map(|ply| step(ply)));
    }
    Transcript {
        game_type: game.setup.game_type.clone(),
        rules_version: game.setup.rules_version,
        players: seat_names(game, name_of),
        options: game.setup.options.as_deref().cloned().unwrap_or_default(),
        steps,
        result: game.ending.as_ref().map(|ending| ending.outcome.clone()),
        ..Transcript::default()
    }
}

fn seat_names(game: &Game, name_of: impl Fn(&str) -> String) -> Vec<String> {
    let name = |seat: &super::Seat| match &seat.occupant {
        Occupant::Player(id) | Occupant::Invited(id) => name_of(id),
        Occupant::Bot(level) => format!("Turnhall bot ({level})"),
        Occupant::Open => String::new(),
    };
    game.seats.iter().map(name).collect()
}
