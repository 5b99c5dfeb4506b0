//! The arena as a script runs it. Its own program stands in as the outside engine.

#![allow(clippy::unwrap_used)]

use std::process::Command;

use tempfile::TempDir;
use turnhall_domain::record;
use turnhall_domain::registry::Registry;

const ARENA: &str = env!("CARGO_BIN_EXE_turnhall-arena");

/// A folder with one file, named `input`.
struct Folder(TempDir);

impl Folder {
    fn with(input: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("input"), input).unwrap();
        Self(folder)
    }

    #[track_caller]
    fn reports(&self, arguments: &str, passages: &[&str]) {
        let report = self.run(arguments).unwrap();
        assert!(passages.iter().all(|passage| report.contains(passage)), "{report}");
    }

    fn run(&self, arguments: &str) -> Result<String, String> {
        let words = shlex::split(arguments).unwrap().into_iter();
        let words = words.map(|word| word.replace("ARENA", &shlex::try_quote(ARENA).unwrap()));
        let mut command = Command::new(ARENA);
        let output = command.args(words).args(["--nodes", "2000"]).current_dir(self.0.path()).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        if output.status.success() { Ok(stdout) } else { Err(stderr) }
    }

    fn saved_games(&self) -> Vec<record::Record> {
        let bytes = std::fs::read(self.0.path().join("saved")).unwrap();
        record::read(&bytes, &Registry::standard()).unwrap().into_iter().map(Result::unwrap).collect()
    }
}

#[test]
fn each_opening_is_played_with_both_colours_and_saved() {
    let folder = Folder::with("\u{feff}7,7 7,6\r\n\r\n# A comment\r\nh8 i9\r\n");
    let arguments = "match gomoku hard 'gomocup:ARENA gomocup --level easy --seed 1' --openings input --save saved";
    folder.reports(arguments, &["4 won, 0 drawn, 0 lost", "as o: 2 won", "Score: 100.0%", "[0, 0, 0, 0, 2]"]);
    let starts = folder.saved_games().into_iter().map(|game| (game.moves()[1].clone(), game.names[0] == "hard"));
    let expected = [("h7", true), ("h7", false), ("i9", true), ("i9", false)];
    assert_eq!(starts.collect::<Vec<_>>(), expected.map(|(second, is_first)| (second.to_owned(), is_first)));
}

#[test]
fn a_uci_engine_is_told_the_opening_and_its_options_are_checked() {
    let folder = Folder::with("f2f3 e7e5 g2g4");
    folder.reports("match chess hard 'uci:ARENA uci,Hash=1' --openings input", &["as black: 1 won", "checkmate 2"]);
    assert!(folder.run("match chess hard 'uci:ARENA uci,Wit=1'").unwrap_err().contains("no option Wit"));
    assert!(folder.run("match chess hard 'uci:ARENA uci,Hash=0'").unwrap_err().contains("does not fit"));
}

#[test]
fn a_seed_repeats_a_match_however_many_games_run_at_once() {
    let games = |flags| {
        let folder = Folder::with("");
        let arguments = format!("match mnk-4x4-3-3p easy easy --games 6 --random-moves 2 --save saved {flags}");
        folder.reports(&arguments, &["as y: "]);
        let mut games: Vec<_> = folder.saved_games().iter().map(record::Record::moves).collect();
        games.sort();
        games
    };
    assert_eq!(games("--jobs 1"), games("--jobs 3"));
    assert_ne!(games("--seed 1"), games("--seed 2"));
}

#[cfg(unix)]
#[test]
fn an_engine_that_misbehaves_forfeits_in_plain_sight() {
    for (misdeed, grace, cause) in
        [("exit", "1m", "it exited"), ("echo 7,7", "1m", "already taken"), (":", "0s", "no answer in 1ms")]
    {
        let folder = Folder::with(&format!(
            "while read -r line; do case $line in START*) echo OK;; BEGIN|DONE|TURN*) {misdeed};; END) exit;; esac; done"
        ));
        let arguments = format!("match gomoku easy 'gomocup:sh input' --time 1ms --grace {grace}");
        folder.reports(&arguments, &["FORFEITS: 2", cause, "Without forfeits: 0 won, 0 drawn, 0 lost"]);
    }
}

#[test]
fn tactics_lists_its_misses() {
    let position = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
    let folder = Folder::with(&format!("{position} bm Ra7 Ra8#; id \"a\";\n{position} 0 1 id \"b\"; bm Ke2;"));
    folder.reports("tactics input", &["Missed b: played a1a8, not e1e2\nSolved 1 of 2"]);
}

#[test]
fn mcts_plays_a_built_in_game_by_its_own_search() {
    let moves = |player| {
        let folder = Folder::with("");
        let arguments = format!("match mnk-7x7-4 {player} easy --games 2 --save saved");
        folder.reports(&arguments, &[player, "2 won, 0 drawn, 0 lost"]);
        folder.saved_games().iter().map(record::Record::moves).collect::<Vec<_>>()
    };
    assert_ne!(moves("mcts"), moves("hard"));
}

#[test]
fn puzzles_are_played_out() {
    let folder = Folder::with("moves\tid\n5,5 0,0 6,5 0,2 7,5 0,4\topen\n5,5\tearly\n");
    folder.reports("puzzles input --defender hard --most-moves 3", &["Missed early", "Won 1 of 2"]);
}

#[test]
fn boards_are_held_to_their_values() {
    let folder = Folder::with("m\tn\tk\tfirst_player\n3\t3\t3\tdraw\n15\t15\t5\twin\n");
    let opponent = "--opponent 'gomocup:ARENA gomocup --line-length {k} --nodes 99999 --seed 1'";
    folder.reports(&format!("boards input --repeats 1 {opponent}"), &["value in 0 of 2 games"]);
    folder.reports("boards input --player easy --opponent hard", &["WORSE"]);
}

#[test]
fn bad_input_is_refused_with_its_place_and_cause() {
    for (arguments, input, cause) in [
        ("match gomoku hard easy --openings input", "7,7\n\n7,7 15,0", "input, line 3: 15,0 is off the board"),
        ("match chess hard easy --openings input", "f3 e5 g4 Qh4", "line 1: the game is already over"),
        ("match chess hard easy --games 3", "", "a multiple of 2"),
        ("match chess hard best", "", "no bot level \"best\""),
        ("match chess hard uci:./absent", "", "cannot start absent"),
        ("match tic-tac-toe hard gomocup:./absent", "", "five in a row"),
        ("tactics input", "\n", "input has nothing to play"),
        ("tactics input", "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Qa8;", "line 1: \"Qa8\" is not a legal move"),
        ("puzzles input --defender easy", "id,moves", "no column id"),
        ("boards input --opponent easy", "m\tn\tk\tfirst_player\n3\t3", "line 2: the row has nothing in the column k"),
        ("boards input --opponent easy", "m\tn\tk\tfirst_player\n#N/A\t3\t3\twin", "line 2: there is no game type"),
        ("puzzles input --defender easy", "id\tmoves\nTotal\t\n", "line 2: the row has nothing in the column moves"),
    ] {
        let error = Folder::with(input).run(arguments).unwrap_err();
        assert!(error.contains(cause), "{arguments}: {error}");
    }
}

#[test]
fn in_hearts_a_level_that_searches_takes_fewer_points_than_chance() {
    let report = Folder::with("").run("hearts easy --level medium --deals 20").unwrap();
    let least_lead = report.split_once("95% interval: ").unwrap().1.split(' ').next().unwrap();
    assert!(report.contains("In 20 deals") && least_lead.parse::<f64>().unwrap() > 0.0, "{report}");
}

#[test]
#[ignore = "slow: needs OpenSpiel, which tests/run --full installs"]
fn openspiel_agrees_on_the_rules_of_hearts_and_plays_every_seat() {
    let referee = format!("python3 {}/hearts.py", env!("CARGO_MANIFEST_DIR"));
    Folder::with("").reports(&format!("hearts '{referee}' --rules --deals 10000"), &["agrees on all 10000 deals"]);
    Folder::with("").reports(&format!("hearts '{referee}' --deals 4 --time 1ms"), &["In 4 deals"]);
}
