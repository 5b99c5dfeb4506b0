//! The checker passes a sound history, and names what is wrong with each doctored one.

mod backend;
mod cards;
mod games;
mod outages;
mod own_time;
mod records;
mod sample;
mod stage;
mod voids;

use super::{Demands, check};
use crate::history::History;

const DEMANDS: Demands = Demands { moves: 10, outage: true };

/// Doctors the sample, and expects a violation of `property` whose evidence has these words.
#[track_caller]
fn caught(property: &str, words: &str, doctor: impl FnOnce(&mut History)) {
    let mut history = sample::history();
    doctor(&mut history);
    let report = check(&history, &DEMANDS);
    let found = report.violations.iter().any(|it| it.property == property && it.evidence.contains(words));
    assert!(found && !report.passed(), "no {property} with {words:?} in:\n{report}");
}

#[track_caller]
fn allowed(doctor: impl FnOnce(&mut History)) {
    let mut history = sample::history();
    doctor(&mut history);
    history.backend = backend::told_of(&history);
    let report = check(&history, &DEMANDS);
    assert!(report.passed(), "{report}");
}

#[test]
fn the_sample_passes_and_everything_in_it_is_counted() {
    use super::counts::*;
    let report = super::check(&sample::history(), &DEMANDS);
    assert!(report.passed(), "{report}");
    let counted = [GAMES, MOVES, BOT_MOVES, TAKEBACKS, RATED, MATCHED, RESUMED, CLOCKS_AT_STAKE, HOLDS_AT_STAKE];
    assert_eq!(counted.map(|what| report.count_of(what)), [5, 14, 2, 1, 2, 2, 1, 1, 1]);
}

#[test]
fn a_run_that_did_too_little_does_not_pass() {
    use super::property::TOO_LITTLE;
    caught(TOO_LITTLE, "moves in the final logs: 0", |history| *history = History::default());
    caught(TOO_LITTLE, "clocks at stake: 0", |history| history.faults[0].full_outage = false);
    caught(TOO_LITTLE, "seat holds at stake: 0", |history| history.faults.clear());
    caught(TOO_LITTLE, "hearing of their end: 0", |history| history.backend.lookups.clear());
    caught(TOO_LITTLE, "tournaments: 0", |history| history.reading.tournaments.clear());
    let long = check(&sample::history(), &Demands { moves: 1000, outage: false }).to_string();
    assert!(long.contains("VIOLATED too-little") && long.contains("moves raced from two devices: 0"), "{long}");
}

#[test]
fn a_saved_history_is_the_same_and_tells_its_stories() {
    let (history, file) = (sample::history(), tempfile::NamedTempFile::new().unwrap());
    history.save(file.path()).unwrap();
    assert_eq!(History::load(file.path()).unwrap(), history);

    let story = history.story("match");
    let told = [r#"MakeMove {"gameId":"match","moveNumber":1,"move":"b2""#, "FULL OUTAGE begins", "final log"];
    assert!(told.iter().all(|part| story.contains(part)) && !story.contains("room"), "{story}");

    std::fs::write(file.path(), "not a history").unwrap();
    assert!(History::load(file.path()).unwrap_err().to_string().starts_with("it is not a history"));
}
