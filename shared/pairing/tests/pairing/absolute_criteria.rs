//! Simulated Swiss events, with forfeits, withdrawals and late entries, as FIDE's checker judges them.

use std::process::Command;

use turnhall_pairing::trf;

use crate::*;

/// Fails on a round that breaks an absolute criterion, unless every pairing would. Returns how many rounds are legal.
fn check_with_gacrux(events: &[Tournament]) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let files: Vec<_> = (0..events.len()).map(|index| folder.path().join(format!("{index}.trf"))).collect();
    for (file, event) in files.iter().zip(events) {
        let names: Vec<_> = (0..event.entrants.len()).map(|seed| format!("Player {seed}")).collect();
        std::fs::write(file, trf(event, "Open", &names)).unwrap();
    }
    let output = Command::new("python3")
        .args(["-c", include_str!("absolute_criteria.py")])
        .args(&files)
        .output()
        .expect("python3 should be on PATH: run tests/run");
    let (table, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "gacrux, which tests/run installs, said:\n{errors}");

    let rounds: Vec<Vec<_>> = table.lines().map(|line| line.split('\t').collect()).collect();
    assert_eq!(rounds.len(), events.iter().map(|event| event.rounds.len()).sum::<usize>());
    if let Some(round) = rounds.iter().find(|round| round[2] == "illegal") {
        panic!("round {} may not have {} in\n{}", round[1], round[3], std::fs::read_to_string(round[0]).unwrap());
    }
    rounds.iter().filter(|round| round[2] == "legal").count()
}

#[test]
fn no_round_breaks_an_absolute_criterion_that_could_be_kept() {
    let small = (4..=12).flat_map(|entrants| (0..12).map(move |seed| (entrants, seed)));
    let fields = small.chain([(15, 0), (21, 0), (33, 0), (64, 0), (131, 0)]);
    let events: Vec<_> = fields.map(|(entrants, seed)| random_event("swiss", entrants, seed, |_| {})).collect();
    let forfeits = events.iter().flat_map(boards).flat_map(|board| &board.games).filter(|game| game.forfeit).count();
    let legal = check_with_gacrux(&events);
    assert!(forfeits > 400 && legal > 600, "only {forfeits} forfeits and {legal} legal rounds");
}

#[test]
#[should_panic = "round 3 may not have [(4, 0)]"]
fn the_checker_objects_to_a_bye_after_a_win_by_forfeit() {
    check_with_gacrux(&[after(event("swiss", 5), &["A>C D+B E", "E=A B>D C", "A=B C=E D"])]);
}

#[test]
#[should_panic = "round 2 may not have [(3, 1), (4, 2)]"]
fn the_checker_objects_to_a_rematch() {
    check_with_gacrux(&[after(event("swiss", 4), &["A>C B>D", "C=A D=B"])]);
}

#[test]
#[should_panic = "round 3 may not have [(1, 6)]"]
fn the_checker_objects_to_one_side_three_times_running() {
    check_with_gacrux(&[after(event("swiss", 6), &["A=D B=E F=C", "A=E C=B D=F", "A=F B=D E=C"])]);
}
