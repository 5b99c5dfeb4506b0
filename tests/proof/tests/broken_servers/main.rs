//! Shows that the fault test can fail: it is run on a server that is broken on purpose, in one way at a time, both
//! alone and as a cluster.

#![cfg(test)]

mod copy;
mod defects;

use std::path::Path;
use std::process::Command;

use defects::{DEFECTS, SWITCH};

#[test]
fn the_defects_still_fit_the_source() {
    let broken: String = copy::changes().into_values().collect();
    assert!(DEFECTS.iter().all(|defect| broken.contains(defect.name)));
}

#[test]
#[ignore = "slow: builds the server again, and plays ten runs"]
fn each_defect_fails_the_checker_and_the_same_build_passes_without() {
    let folder = tempfile::tempdir().unwrap();
    let program = copy::broken_server(folder.path());
    // Only the death of an engine can lose a move, so the victim is not left to the seed.
    let (alone, cluster) = (["--only", "kill -9: server"], ["--cluster", "--only", "kill -9: game-engine"]);
    for (mode, flags) in [("as a cluster", &cluster[..]), ("alone", &alone[..])] {
        for defect in DEFECTS {
            let (passed, report) = run(&program, flags, defect.name);
            let is_named = report.contains(&format!("VIOLATED {}:", defect.violates));
            assert!(!passed && is_named, "{mode}, a server that {} was not caught as {}", defect.name, defect.violates);
        }
        assert!(run(&program, flags, "has no defect").0, "{mode}, the build fails even with no defect switched on");
    }
}

/// A full outage and two rounds of kills. Returns whether it passed, and its report.
fn run(program: &Path, flags: &[&str], defect: &str) -> (bool, String) {
    let mut faults = Command::new(env!("CARGO_BIN_EXE_turnhall-proof"));
    faults.args(flags).args(["--rounds", "2", "--moves", "500", "--without-full-disk"]);
    faults.arg("--binary").arg(program).arg("--evidence").arg(program.with_extension("evidence"));
    let output = faults.env(SWITCH, defect).output().unwrap();
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    println!("A server that {defect}, run with {flags:?}:\n{report}");
    (output.status.success(), report)
}
