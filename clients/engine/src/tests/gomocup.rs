/// The engine's four on row 2 is open only at 4,2, and so is the opponent's on row 9 at 4,9.
const FOURS: &str = "BOARD;0,2,1;1,2,1;2,2,1;3,2,1;0,9,2;1,9,2;2,9,2;3,9,2;DONE";

/// `script` has its lines separated by `;`.
fn replies(flags: &str, script: &str) -> Vec<String> {
    let lines = super::replies(format!("gomocup --nodes 500 --seed 1 {flags}").trim(), script.replace(';', "\r\n"));
    lines.into_iter().filter(|line| !line.starts_with("MESSAGE ")).collect()
}

#[test]
fn it_wins_from_a_board_in_any_order() {
    assert_eq!(
        replies("", &format!("start 15;INFO max_memory 4000000;INFO folder x;{FOURS};END;ABOUT")),
        ["OK", "4,2"]
    );
}

#[test]
fn it_follows_turns_takebacks_and_forced_moves() {
    let script =
        format!("START 20;{FOURS};TAKEBACK 4,2;PLAY 19,19;TURN 4,9;TAKEBACK 4,9;TAKEBACK 3,2;PLAY 17,0;TURN 9,15");
    assert_eq!(replies("", &script), ["OK", "4,2", "OK", "19,19", "ERROR the game is over", "OK", "OK", "17,0", "4,9"]);
}

#[test]
fn it_plays_rectangles_and_other_lines() {
    let lines =
        replies("--line-length 3", "RECTSTART 5,3;BOARD;4,0,1;0,0,2;4,1,1;0,1,2;DONE;RESTART;PLAY 4,2;PLAY 2,4");
    assert_eq!(lines, ["OK", "4,2", "OK", "4,2", "ERROR 2,4 is off the board, which ends at 4,2"]);
}

#[test]
fn its_own_move_stays_on_the_board() {
    let first = &replies("", "START 15;BEGIN")[1];
    assert_eq!(replies("", &format!("START 15;BEGIN;TURN {first}"))[2], format!("ERROR {first} is already taken"));
}

#[test]
fn a_bad_command_gets_one_reply_with_the_cause() {
    for (script, cause) in [
        ("BEGIN", "ERROR there is no board yet"),
        ("BOARD;1,1,2;DONE", "ERROR there is no board yet"),
        ("START", "ERROR expected the board's size"),
        ("START 99", "a grid has 3 to 25 columns"),
        ("START 4", "a line on that board is 2 to 4"),
        ("START 15;TURN -1,3", "ERROR expected two whole numbers"),
        ("START 15;TAKEBACK 1,1", "ERROR 1,1 is empty"),
        ("START 15;BOARD;1,1,3;2,2,2;DONE", "ERROR expected X,Y,1"),
        ("START 15;BOARD;1,1,2;2,2,2;DONE", "with 0 stones to the opponent's 2"),
        ("START 15;INFO rule 4;BEGIN", "ERROR rule 4 is not supported"),
        ("SWAP2BOARD", "UNKNOWN "),
    ] {
        let mut lines = replies("", &format!("{script};ABOUT"));
        lines.retain(|line| line != "OK");
        assert!(lines[0].contains(cause) && lines[1].starts_with("name=\"Turnhall\""), "{script}: {lines:?}");
    }
}

#[test]
fn a_refused_command_leaves_the_board_as_it_was() {
    let lines = replies("", "START 15;PLAY 1,1;BOARD;2,2,1;DONE;TAKEBACK 2,2;TAKEBACK 1,1");
    assert_eq!(lines[3..], ["ERROR 2,2 is empty", "OK"]);
}

#[test]
fn the_end_of_input_cuts_no_move_short_and_names_an_unfinished_board() {
    assert_eq!(replies("", &format!("START 15;{FOURS}")), ["OK", "4,2"]);
    assert_eq!(replies("", "START 15;BOARD;1,1,2"), ["OK", "ERROR the input ended before BOARD's DONE"]);
}
