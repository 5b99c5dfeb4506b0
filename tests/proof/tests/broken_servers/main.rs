//! Shows that the fault test can fail: it is run on a server that is broken on purpose, in one way at a time.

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
#[ignore = "slow: builds the server again, and plays five runs"]
fn each_defect_fails_the_checker_and_the_same_build_passes_without() {
    let folder = tempfile::tempdir().unwrap();
    let program = copy::broken_server(folder.path());
    for defect in DEFECTS {
        let (passed, report) = run(&program, defect.name);
        let is_named = report.contains(&format!("VIOLATED {}:", defect.violates));
        assert!(!passed && is_named, "a server that {} was not caught as {}", defect.name, defect.violates);
    }
    assert!(run(&program, "has no defect").0, "the build fails even with no defect switched on");
}

/// A full outage and two rounds of kills. Returns whether it passed, and its report.
fn run(program: &Path, defect: &str) -> (bool, String) {
    let mut faults = Command::new(env!("CARGO_BIN_EXE_turnhall-proof"));
    faults.args(["--rounds", "2", "--only", "kill -9", "--moves", "500", "--without-full-disk"]);
    faults.arg("--binary").arg(program).arg("--evidence").arg(program.with_extension("evidence"));
    let output = faults.env(SWITCH, defect).output().unwrap();
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    println!("A server that {defect}:\n{report}");
    (output.status.success(), report)
}
