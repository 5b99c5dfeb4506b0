use std::io::{self, BufRead, BufReader, Write};

use super::{replies, serve};

const MATE_IN_ONE: &str = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";

/// The last `info` line and the best move.
fn conclusion(input: &str) -> (String, String) {
    let lines = replies("uci", input);
    let [.., info, best] = &lines[..] else { panic!("{lines:?}") };
    (info.clone(), best.strip_prefix("bestmove ").unwrap().split(' ').next().unwrap().into())
}

fn number(info: &str, name: &str) -> u64 {
    info.split(' ').skip_while(|&word| word != name).nth(1).unwrap().parse().unwrap()
}

#[test]
fn it_introduces_itself_and_skips_unknown_words() {
    let lines = replies("uci --level medium", "joho uci\nstop\nponderhit\ndebug on\nwhat\nisready\nquit\nisready");
    assert!(lines[0].starts_with("id name Turnhall "));
    assert!(lines[2].starts_with("option name Level type combo default medium var easy var novice"));
    assert_eq!(lines[lines.len() - 2..], ["uciok", "readyok"]);
}

#[test]
fn every_kind_of_limit_finds_a_mate() {
    for limit in ["nodes 5000", "depth 2", "mate 1", "movetime 0", "wtime -1 btime 9", "infinite", "ponder"] {
        let (info, best) = conclusion(&format!("{MATE_IN_ONE}\ngo {limit}"));
        assert!(info.contains(" score mate 1 ") && info.ends_with(" pv a1a8") && best == "a1a8", "{limit}: {info}");
    }
}

#[test]
fn nodes_and_depth_end_a_search() {
    let out_of_book = |limit| conclusion(&format!("position startpos moves a2a3 h7h5 h2h3 a7a5\ngo {limit}")).0;
    assert!((5000..7000).contains(&number(&out_of_book("nodes 5000"), "nodes")));
    assert!((4..8).contains(&number(&out_of_book("depth 4"), "depth")));
}

#[test]
fn searchmoves_narrows_the_choice() {
    assert_eq!(conclusion(&format!("{MATE_IN_ONE}\ngo searchmoves e1e2 nodes 2000")).1, "e1e2");
    assert_eq!(conclusion(&format!("{MATE_IN_ONE}\ngo nodes 2000 searchmoves e1e2 a1a8 a1a2")).1, "a1a8");
    let fools = "position startpos moves f2f3 e7e5\ngo nodes 5000 searchmoves g2g4";
    assert!(conclusion(fools).0.contains(" score mate -1 "));
    assert_eq!(conclusion(&format!("{fools} b1c3")).1, "b1c3");
}

#[test]
fn a_finished_position_has_no_move() {
    let mated = replies("uci", "position startpos moves f2f3 e7e5 g2g4 d8h4\ngo nodes 1");
    assert_eq!(mated, ["info depth 0 score mate 0", "bestmove 0000"]);
    let stalemated = replies("uci", "position fen 7k/5Q2/6K1/8/8/8/8/8 b - -\ngo nodes 1");
    assert_eq!(stalemated, ["info depth 0 score cp 0", "bestmove 0000"]);
}

#[test]
fn a_bad_position_is_explained_and_never_searched() {
    for (position, cause) in [
        ("fen 8/8/8/8/8/8/8/K7 w - - 0 1", "black has no king"),
        ("startpos moves e2e4 e2e4", "move 2 of the list: \"e2e4\" is not a legal move"),
        ("", "begins with startpos"),
    ] {
        let lines = replies("uci", format!("position {position}\ngo nodes 1\n{MATE_IN_ONE}\ngo nodes 1"));
        assert!(lines[0].starts_with("info string ") && lines[0].contains(cause), "{lines:?}");
        assert_eq!([&lines[2], &lines[4]], ["bestmove 0000", "bestmove a1a8"]);
    }
}

#[test]
fn options_take_effect_or_are_refused() {
    let random = |seed| conclusion(&format!("setoption name level value Easy\nsetoption name Seed value {seed}\ngo"));
    assert_eq!(number(&random(1).0, "depth"), 0);
    assert_eq!(random(1).1, random(1).1);
    assert!((2..6).any(|seed| random(seed).1 != random(1).1));
    let lines = replies("uci", "setoption name Hash value 0\nsetoption name Move Overhead value 5\nsetoption name Wit");
    assert_eq!(lines[0], "info string Hash is a whole number from 1 to 1024");
    assert!(lines.len() == 2 && lines[1].contains("no such option"));
}

#[test]
fn a_held_search_answers_isready_and_moves_only_when_released() {
    for (go, release) in [("infinite", "stop"), ("ponder movetime 0", "ponderhit"), ("ponder", "stop")] {
        let ((input, mut commands), (answers, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
        let engine = std::thread::spawn(|| serve("uci", BufReader::new(input), output));
        let mut answers = BufReader::new(answers).lines().map(Result::unwrap);
        writeln!(commands, "{MATE_IN_ONE}\ngo {go}").unwrap();
        assert!(answers.next().unwrap().starts_with("info "));
        let mut ask = |command| {
            writeln!(commands, "{command}").unwrap();
            answers.find(|line| !line.starts_with("info ")).unwrap()
        };
        assert_eq!(ask("isready"), "readyok");
        assert_eq!(ask(release), "bestmove a1a8");
        drop(commands);
        engine.join().unwrap().unwrap();
    }
}

#[test]
fn a_position_with_legal_moves_gets_one_whatever_the_rules_say_of_a_draw() {
    let fivefold = format!("startpos moves f2f3 e7e5 g2g4 {}", "b8c6 b1c3 c6b8 c3b1 ".repeat(4));
    for (position, moves) in [
        ("fen 6k1/5ppp/8/8/8/8/8/R5K1 w KQkq e6 0 1", "a1a8"),
        ("fen 6k1/5ppp/8/8/8/8/8/R3K3 w A - 0 1", "a1a8"),
        ("fen 7k/8/5K2/8/8/8/8/R7 w - - 160 120", "f6g6 f6f7"),
        (&fivefold, "d8h4"),
        ("fen 7k/8/8/8/8/8/8/K7 w - - 0 1", "a1a2 a1b1 a1b2"),
    ] {
        for limit in ["nodes 20000", "depth 4", "mate 2", "infinite"] {
            let (_, best) = conclusion(&format!("position {position}\ngo {limit}"));
            assert!(moves.contains(&best), "{position}, {limit}: {best}");
        }
    }
}

#[test]
fn a_search_goes_on_when_the_input_ends() {
    let mate_in_two = "position fen kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";
    for limit in ["mate 2", "", "infinite", "ponder", "ponder depth 9", "btime 1000", "searchmoves a1a6 a1a2"] {
        let (info, best) = conclusion(&format!("{mate_in_two}\ngo {limit}"));
        assert!(info.contains(" score mate 2 ") && best == "a1a6", "{limit}: {info}");
    }
}

#[test]
fn a_search_that_finds_no_mate_and_gets_no_stop_still_ends() {
    let quiet = |limit| conclusion(&format!("position startpos moves a2a3 h7h5 h2h3 a7a5\ngo {limit}")).0;
    assert!((6..10).contains(&number(&quiet("mate 1"), "depth")));
    assert!((500_000..510_000).contains(&number(&quiet("infinite"), "nodes")));
}

#[test]
fn a_limit_on_strength_plays_the_level_of_uci_elo() {
    let nodes = |options: &str| {
        let search = "position startpos moves a2a3 h7h5 h2h3 a7a5\ngo nodes 20000";
        number(&conclusion(&format!("setoption name UCI_Elo value 1000\n{options}\n{search}")).0, "nodes")
    };
    assert!(nodes("") >= 20_000 && nodes("setoption name UCI_LimitStrength value true") < 1000);
    assert!(replies("uci", "setoption name UCI_Elo value 100")[0].contains("from 400 to 3000"));
    let declared = replies("uci --level 900", "uci").join("\n");
    assert!(declared.contains("UCI_LimitStrength type check default true"));
    assert!(declared.contains("UCI_Elo type spin default 900 min 400 max 3000"));
}
