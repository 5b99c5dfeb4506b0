use serde_json::json;

use crate::{Run, program, run, turnhall};

/// `script` has its lines separated by `;`.
fn play(flags: &str, script: &str) -> Run {
    turnhall(&Vec::from_iter(["play"].into_iter().chain(flags.split_whitespace())), script.replace(';', "\n"))
}

#[test]
fn with_no_flags_a_bot_answers_and_the_end_of_input_ends_it() {
    play("", "b2").says(&["Tic-tac-toe: x (you) vs o (medium bot).", "x (you) plays b2.", "o (medium bot) plays"]);
}

#[test]
fn two_people_play_to_a_marked_line_past_their_mistakes() {
    play("--seats me,me", " A 1 \r;a1;;hello;undo 2;b1;b2;c1;c3;a2;help;quit;new").says(&[
        "x plays a1.",
        "a1 is already taken by x",
        "\"hello\" is not a cell",
        "Type \"undo\" with nothing after it.",
        " 3  .  . [X]\n 2  .  X  .\n 1  X  o  o\n\nx wins: completed a line.",
        "The game is over",
        "undo, redo",
    ]);
}

#[test]
fn undo_takes_back_the_reply_too_and_a_new_move_clears_redo() {
    play("", "undo;b2;undo;history;redo;history;undo;a1;redo").says(&[
        "There is nothing to undo.",
        "Undone.",
        "No moves yet.",
        "Redone.",
        "1. b2 ",
        "plays a1.",
        "There is nothing to redo.",
    ]);
}

#[test]
fn a_hint_finds_the_mate_and_a_resignation_can_be_undone() {
    play("chess --seats me,me", "f3;e5;g4;hint;resign;undo;flip;qh4").says(&[
        "Hint: Qh4#, which wins in 1.",
        "White wins: resignation.",
        "    h  g  f  e  d  c  b  a\n",
        "Black wins: checkmate.",
    ]);
}

#[test]
fn a_draw_is_claimed_with_the_move_that_brings_it_about() {
    play("--game-type chess --seats me,me", "Nf3;Nf6;Ng1;Ng8;Nf3;Nf6;Ng1;draw;draw e5;claim draw Ng8;history").says(&[
        "There is no draw to claim here.\nThere is no draw to claim here.",
        "Draw: threefold repetition.",
        "4. Ng1 Ng8\n",
    ]);
}

#[test]
fn bots_play_each_other_to_the_end() {
    play("--seats hard,hard --think 1h", "").says(&["Draw: board full."]);
}

#[test]
fn the_others_play_on_when_one_of_three_resigns() {
    play("mnk-4x4-3-3p --seats me,me,me", "a1;resign;b1;resign;history").says(&[
        "o resigns.",
        "y plays b1.",
        "x resigns.",
        "y wins: resignation.",
        "1. a1 out:2 b1\n",
    ]);
}

#[test]
fn a_saved_game_is_resumed_with_its_seats_and_never_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let here = |arguments: &[&str], input| run(&mut program(folder.path(), arguments), input);
    here(&["play", "chess", "--seats", "me,me"], "f3\nsave\ne5\nsave\n").says(&["\"chess-1.pgn\"", "\"chess-1.pgn\""]);
    here(&["play"], "save chess-1.pgn\nload absent\nload chess-1.pgn 2\nload chess-1.pgn\ng4\nsave my game.pgn\n")
        .says(&[
            "\"chess-1.pgn\" exists",
            "Cannot read \"absent\"",
            "There is no game 2",
            "Chess: White vs Black.",
            "Saved as \"my game.pgn\".",
        ]);
    here(&["play", "--load", "my game.pgn"], "Qh4\nsave! chess-1.pgn\n").says(&["Black wins: checkmate.", "Saved"]);
    let game = here(&["replay", "--json", "chess-1.pgn"], "").json_lines().remove(0);
    assert_eq!(game["moves"], json!(["f2f3", "e7e5", "g2g4", "d8h4"]));
    assert_eq!(game["result"], json!({"scores": [0, 1], "reason": "checkmate"}));
}

#[test]
fn colour_appears_only_when_asked_for() {
    let has_colour = |variables: &[&str]| {
        let mut command = program(&std::env::temp_dir(), &["play"]);
        run(command.envs(variables.iter().map(|name| (name, "1"))), "").stdout.contains('\u{1b}')
    };
    assert_eq!([&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(has_colour), [false, true, false]);
}

#[test]
fn bytes_that_are_no_text_and_endless_lines_are_just_bad_moves() {
    let input = [&b"\xff\x1b[2J\n"[..], &[b'z'; 100_000], b"\nb2\n"].concat();
    let run = turnhall(&["play"], input);
    run.says(&["is not a cell", "is not a cell", "plays b2."]);
    assert!(!run.stdout.contains('\u{1b}') && run.stdout.len() < 1000);
}

#[test]
fn flags_that_do_not_fit_are_explained() {
    for (flags, cause) in
        [("go", "no game type \"go\""), ("--seats me", "a seat for each of x, o"), ("--seats me,pro", "a seat is")]
    {
        let run = play(flags, "");
        assert!(run.code != Some(0) && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn quitting_mentions_a_game_that_is_not_saved() {
    let mentions = |script| play("--seats me,me", script).stdout.contains("The game was not saved.");
    assert_eq!(["quit", "a1;quit", "a1;save;quit", "a1;save;b1;quit"].map(mentions), [false, true, false, true]);
}

#[test]
fn a_deal_of_hearts_is_played_against_bots_whose_passes_stay_hidden() {
    let run = crate::turnhall(
        &["play", "hearts", "--seed", "1"],
        format!("undo\nX\n{}", crate::every_card_again_and_again()),
    );
    run.says(&[
        "Hearts: North (you) vs East (medium bot)",
        "Hand: ",
        "no such command",
        "is not a card",
        "North (you) passes ",
    ]);
    run.says(&[
        "West (medium bot) passes a card.",
        "plays 2C.",
        "Received: ",
        "Last trick: ",
        " win",
        "Points: North (you) ",
    ]);
}
