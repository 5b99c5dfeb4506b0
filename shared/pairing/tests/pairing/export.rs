use std::process::Command;

use turnhall_pairing::{TieBreak, trf};

use crate::*;

fn player_lines(event: &Tournament, names: &[&str]) -> Vec<String> {
    let names: Vec<_> = names.iter().map(|&name| name.into()).collect();
    let report = trf(event, "Open\n001 forged", &names);
    assert!(report.is_ascii());
    report.lines().filter(|line| line.starts_with("001")).map(String::from).collect()
}

#[test]
fn fields_keep_their_columns_whatever_the_names() {
    let open = after(event("swiss", 3), &["A>B C", "C+A B"]);
    let lines = player_lines(&open, &["Zoë 王\r\n001 x", &"long".repeat(20)]);
    let fields: Vec<_> =
        lines.iter().map(|line| [&line[4..8], line[14..47].trim(), &line[48..52], &line[80..]]).collect();
    assert_eq!(
        fields,
        [
            ["   1", "Zoe Wang  001 x", "2400", " 1.0    2     2 w 1     3 b -"],
            ["   2", "longlonglonglonglonglonglonglongl", "2399", " 1.0    2     1 b 0  0000 - U"],
            ["   3", "", "2398", " 2.0    1  0000 - U     1 w +"],
        ]
    );
}

#[test]
fn names_are_transliterated_and_then_cut() {
    let names = ["Søren", "Сергей Карякин", "Анна Музычук", "Łukasz Straße", "Γιώργος", &"Щ".repeat(33)];
    let lines = player_lines(&event("swiss", names.len()), &names);
    let written: Vec<_> = lines.iter().map(|line| line[14..47].trim()).collect();
    let cut = &"Shch".repeat(9)[..33];
    assert_eq!(written, ["Soren", "Sergey Karyakin", "Anna Muzychuk", "Lukasz Strasse", "Giorgos", cut]);
    assert!(lines.iter().all(|line| line[47..].starts_with(" 2") && line.len() == 89));
}

#[test]
fn a_replay_has_its_own_column_with_the_sides_swapped() {
    let mut cup = after(event("knockout", 3), &["A B=C", "A?C"]);
    cup.rounds[0].boards[1].games.push(LOSS);
    let results: Vec<_> = player_lines(&cup, &[]).iter().map(|line| line[91..].to_owned()).collect();
    assert_eq!(results, ["0000 - Z  0000 - Z", "   3 w =     3 b 0  0000 - Z", "   2 b =     2 w 1"]);
}

fn fide_code(tie_break: &TieBreak) -> &'static str {
    match tie_break {
        TieBreak::CutBuchholz => "BH/C1",
        TieBreak::Buchholz => "BH",
        TieBreak::SonnebornBerger => "SB",
        TieBreak::DirectEncounter => "DE",
        TieBreak::Wins => "WIN",
    }
}

fn check_with_gacrux(event: &Tournament) {
    let names: Vec<_> = (0..event.entrants.len()).map(|seed| format!("Joueur n° {seed}")).collect();
    let report = trf(event, "Open", &names);
    let file = tempfile::NamedTempFile::with_suffix(".trf").unwrap();
    std::fs::write(&file, &report).unwrap();
    let system = if event.rules.format == "swiss" { "--swiss" } else { "--pre-determined" };
    let output = Command::new("python3")
        .args(["-m", "gacrux.tiebreakchecker", system, "--delimiter", "T", "--input-file"])
        .arg(file.path())
        .args(["--tiebreak", "PTS"])
        .args(event.rules.tie_breaks.iter().map(fide_code))
        .output()
        .expect("python3 should be on PATH: run tests/run");
    let (table, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(table.starts_with("StartNo"), "gacrux, which tests/run installs, said:\n{table}{errors}\n{report}");

    let rows = rows(&table);
    assert_eq!(rows.len(), event.entrants.len());
    for (standing, row) in by_seed(event).into_iter().zip(rows) {
        let mut theirs = numbers(&row[1..]);
        let mut ours = [vec![standing.rank as f64, standing.points], standing.tie_breaks].concat();
        // Gacrux shows direct encounter as a place within the tie, so the ranks alone vouch for it.
        if let Some(index) = event.rules.tie_breaks.iter().position(|&each| each == TieBreak::DirectEncounter) {
            theirs.remove(index + 2);
            ours.remove(index + 2);
        }
        assert_eq!(ours, theirs, "player {} of\n{report}\n{table}", row[0]);
    }
}

#[test]
fn fides_checker_agrees_with_our_tie_breaks() {
    for format in ["swiss", "round-robin"] {
        for (seed, entrants) in [5, 6, 7, 8, 9, 12, 15, 20, 33, 64].into_iter().enumerate() {
            let mut event = random_event(format, entrants, seed as u64, |_| {});
            event.rules.tie_breaks = TieBreak::ALL.to_vec();
            event.rules.tie_breaks.rotate_left(if seed % 2 == 0 { 3 } else { seed % 5 });
            check_with_gacrux(&event);
        }
    }
}
