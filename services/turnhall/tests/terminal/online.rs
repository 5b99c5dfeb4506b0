use crate::rig::{Hall, Running};
use crate::{program, run, turnhall};

/// Two players in a room that has just filled, the host first, and what leads to their game.
fn room(hall: &Hall, flags: &str) -> (Running, Running, String) {
    let mut host = hall.start(&format!("--seats me,open {flags}"));
    let link = host.after(" --join ");
    let mut friend = hall.start(&format!("--join {link}"));
    host.sees(&["joins.", "(you) to move."]);
    friend.sees(&["with --profile 2.", "to move."]);
    (host, friend, link)
}

#[test]
fn a_rated_quick_match_is_played_to_its_result_while_a_third_watches() {
    let hall = Hall::open();
    let mut first = hall.start("chess --clock 90+2 --rated");
    first.sees(&["Looking for an opponent: Chess, 90+2, rated.", "Waiting for a player rated 1400 to 1600."]);
    let mut second = hall.start("chess --clock 90+2 --rated");
    let first_is_white = first.after("Chess, 90+2, rated: ").starts_with("White (you");
    second.sees(&["1500) vs Black (", "Clocks: White 1:30:00, Black 1:30:00."]);
    let (mut white, mut black) = if first_is_white { (first, second) } else { (second, first) };

    let mut watcher = hall.start("--watch");
    watcher.types("e4").ends_input().sees(&["You are watching this game"]);
    black.sees(&["1 watching."]).types("e5;Qh4").ends_input();
    white.types("hint;undo;e5;f3;g4").sees(&["no hints", "Undo and redo are for", "e5", "White (you) plays f3."]);
    white.sees(&["plays Qh4#.", "wins: checkmate.", "Ratings: White (you) 1480 (-20), Black (", "1520 (+20)."]);
    black.exits().sees(&["    h  g  f", "Black (you) wins: checkmate.", "Black (you) 1520 (+20)."]);
    watcher.exits().sees(&["plays f3.", "plays Qh4#.", "wins: checkmate.", "(+20)."]);
    white.types("history;save").ends_input().exits().sees(&["1. f3 e5 2. g4 Qh4#", "Saved as \"chess-1.pgn\"."]);
    run(&mut program(hall.folder(), &["replay", "chess-1.pgn"]), "").says(&["wins: checkmate."]);
}

#[test]
fn a_private_room_has_offers_chat_and_a_rematch() {
    let hall = Hall::open();
    let (mut host, mut friend, link) = room(&hall, "--private");
    let (id, _code) = link.split_once(':').unwrap();
    assert!(hall.script(&format!("--watch {id}"), "").stderr.contains("private"));
    let mut watcher = hall.start(&format!("--watch {link}"));
    watcher.sees(&["You are watching."]);

    host.types("say \u{1b}[2J\u{9b}31m\u{7};say \\e[31m ^[[2J \u{202e}olleh;say good luck");
    friend.sees(&["] good luck"]).types("accept").sees(&["There is no offer to answer."]);
    host.sees(&["[you] good luck"]).types("a1;takeback");
    friend.sees(&["offers a takeback. Type accept or decline."]).types("accept");
    host.sees(&["Takeback agreed.", " 1  .  .  .\n"]).types("b2;pause");
    friend.sees(&["offers a pause."]).types("accept;resume");
    host.sees(&["The game is paused.", "offers to resume."]).types("resume").sees(&["Resume agreed."]);
    friend.sees(&["Resume agreed."]).types("a1;abort;draw").sees(&["too late to abort"]);
    host.sees(&["offers a draw."]).types("decline;draw");
    friend.sees(&["declines the draw offer.", "offers a draw."]).types("draw;rematch");
    host.sees(&["Draw: agreement.", "offers a rematch."]).types("accept").sees(&["Rematch agreed.", "vs o (you"]);
    friend.sees(&[": x (you"]).types("c3;abort").ends_input().exits().sees(&["No result: aborted."]);
    watcher.sees(&["Rematch agreed.", "plays c3."]).ends_input().exits();
    for output in [&host.output, &friend.output, &watcher.output] {
        assert!(!output.contains(['\u{1b}', '\u{9b}', '\u{7}', '\u{202e}']), "{output:?}");
    }
}

#[test]
fn a_bot_game_has_undo_and_hints_and_is_there_to_come_back_to() {
    let hall = Hall::open();
    hall.script("--bot easy", "b2;b2;undo;history;redo;hint;moves").says(&[
        "vs o (easy bot).",
        "o (easy bot) plays",
        "b2 is already taken by x",
        "Undone.",
        "No moves yet.",
        "Redone.",
        "Hint: ",
        "Legal moves: ",
        "The game goes on.",
    ]);
    hall.script("--resume", "history;resign;new").says(&["1. b2 ", "wins: resignation.", "x (you) to move."]);
}

#[test]
fn a_bot_steps_in_when_nobody_comes_and_the_queue_can_be_left() {
    let hall = Hall::open();
    hall.script("gomoku", "quit").says(&["Looking for an opponent", "You left the queue."]);
    hall.script("--bot-after 1s --bot easy", "resign").says(&["a bot plays you", "(easy bot) wins: resignation."]);
}

#[test]
fn a_resignation_is_a_draw_against_a_side_that_could_never_win() {
    let hall = Hall::open();
    let flags = ["play", "chess", "--seats", "me,me", "--position", "4k3/8/8/8/8/8/8/3QK3 w - - 0 1"];
    for more in [&[][..], &["--server", &hall.url()]] {
        run(&mut program(hall.folder(), &[&flags[..], more].concat()), "Qd2\nKf7\nresign\n")
            .says(&["resigns.", "Draw: resignation, but the other side could never have won."]);
    }
}

#[test]
fn a_rated_game_in_which_a_seat_never_moved_says_that_no_rating_changes() {
    let hall = Hall::open();
    let (mut host, mut friend, _) = room(&hall, "--rated");
    host.types("a1");
    friend.sees(&["plays a1."]).types("resign");
    host.sees(&["x (you) wins: resignation.", "No rating changes, since not everyone moved."]);
}

#[test]
fn one_who_quits_out_of_turn_is_told_that_their_absence_counts_from_their_turn() {
    let hall = Hall::open();
    let (_host, mut friend, _) = room(&hall, "");
    friend.types("quit").exits().sees(&["Once it is your turn you have 5:00 to come back:"]);
}

#[test]
fn a_draw_is_claimed_on_a_practice_board() {
    let script = "claim;Nf3;Nf6;Ng1;Ng8;Nf3;Nf6;Ng1;claim Ng8";
    Hall::open().script("chess --seats me,me", script).says(&["no claim of a draw", "Draw: threefold repetition."]);
}

#[test]
fn the_lobby_shows_rooms_and_invitations_until_they_close() {
    let hall = Hall::open();
    let my_id = hall.start("--lobby --profile ada").exits().after("--invite ");
    let mut host = hall.start("chess --host --clock 1d/move");
    let room = host.after(" --join ");
    let mut inviter = hall.start(&format!("gomoku --invite {my_id}"));
    let invitation = inviter.after(" --join ");
    let listed = ["Invitations", "Gomoku", &invitation, "Open rooms:", "Chess, 1day/move, casual", &room];
    hall.script("--lobby --profile ada", "").says(&listed);

    hall.script(&format!("--decline {invitation} --profile ada"), "").says(&["Declined."]);
    inviter.sees(&["No result: declined."]);
    host.types("quit").exits().sees(&["You left the room."]);
    hall.script("--lobby --profile ada", "").says(&["No room is open."]);
}

#[test]
fn a_game_outlasts_a_crash_of_the_server_and_a_player_who_quits() {
    let mut hall = Hall::open();
    let (mut host, mut friend, _) = room(&hall, "");
    host.types("a1");
    friend.sees(&["plays a1."]);
    hall.crash();
    friend.sees(&["The connection is lost."]).types("b1;say still here");
    hall.serve("data");
    friend.sees(&["[you] still here"]);
    host.sees(&["Connected again.", "plays b1."]).types("a2").sees(&["plays a2."]);
    friend.sees(&["plays a2."]).types("quit").exits().sees(&["Come back within 5:00", "--profile 2\n"]);
    hall.script("--profile 2", "b2").says(&["in the middle of a game", "o (you) plays b2."]);
    host.types("a3").sees(&["x (you) wins: completed a line."]);
}

#[test]
fn the_guest_is_kept_privately_and_replaced_once_unknown() {
    let mut hall = Hall::open();
    let guest = |hall: &Hall| hall.start("--lobby").exits().after("--invite ");
    let first = guest(&hall);
    assert_eq!(guest(&hall), first);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&hall.session_file("default").metadata().unwrap()) & 0o777, 0o600);

    hall.crash();
    hall.serve("other-data");
    hall.script("--lobby", "").says(&["so you are a new guest"]);
    let second = guest(&hall);
    std::fs::write(hall.session_file("default"), "{").unwrap();
    assert!(second != first && guest(&hall) != second);
}

#[test]
fn a_bad_address_and_a_server_that_is_down_are_explained() {
    let down = Hall::closed().script("", "");
    assert!(down.code == Some(1) && down.stderr.contains("cannot be reached: http://127.0.0.1:"), "{}", down.stderr);
    let bad = turnhall(&["play", "--server", "not a url"], "");
    assert!(bad.code == Some(1) && bad.stderr.contains("\"not a url\" is not an address"), "{}", bad.stderr);
}

#[test]
fn flags_that_do_not_go_together_are_named() {
    let hall = Hall::open();
    for (flags, causes) in [
        ("--load game.pgn", ["--server", "--load"]),
        ("--watch --clock 5+2", ["--watch", "--clock"]),
        ("--join 1 --resume", ["--join", "--resume"]),
        ("--host --bot-after 5s", ["--host", "--bot-after"]),
        ("--bot hard --rated", ["--bot", "--rated"]),
        ("--position x", ["--position", "--host"]),
        ("--host --seats me,me", ["--host", "--seats"]),
        ("--clock fast", ["--clock", "5+2"]),
        ("--profile ../up", ["--profile", "letters"]),
    ] {
        let run = hall.script(flags, "");
        assert!(run.code != Some(0) && causes.iter().all(|cause| run.stderr.contains(cause)), "{}", run.stderr);
    }
    assert!(turnhall(&["play", "--rated"], "").stderr.contains("--server"));
}

#[test]
fn a_deal_of_hearts_is_played_on_a_server() {
    let run = Hall::open().script("hearts --bot easy", &crate::every_card_again_and_again());
    run.says(&[
        "Hearts, no clock, casual",
        "Hand: ",
        "North (you) passes ",
        "plays 2C.",
        "Last trick: ",
        "Points: North (you) ",
    ]);
}
