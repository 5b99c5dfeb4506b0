use crate::{check_reading, check_refused, game, played, standing};

/// Checks how the game stands after the last of the moves, and the line that it made.
#[track_caller]
fn check(name: &str, moves: &str, expected: &str, line: &str) {
    let (earlier, last) = moves.rsplit_once(' ').unwrap();
    let mut position = played(name, "", earlier);
    assert_eq!(position.play(last).unwrap().details.winning_line.join(" "), line);
    assert_eq!(standing(&position), expected);
    assert_eq!(position.legal_moves().is_empty(), expected != "open");
}

#[test]
fn a_line_wins_even_on_the_last_free_cell() {
    check("tic-tac-toe", "a1 b1 c1 a2 b2 c2 b3 a3 c3", "1-0 line", "a1 b2 c3");
    check("tic-tac-toe", "a1 b2 c3 b1 b3 a3 c1 c2 a2", "0.5-0.5 board-full", "");
    check("tic-tac-toe", "a1 a3 b1 c1 c3 b2", "0-1 line", "a3 b2 c1");
    check("mnk-4x4-2-3p", "a1 d1 a4 c2 d3 b4", "0-0-1 line", "a4 b4");
}

#[test]
fn a_filled_gap_wins_but_lines_do_not_wrap() {
    check("gomoku", "a8 a1 b8 c1 c8 e1 e8 g1 f8 i1 d8", "1-0 line", "a8 b8 c8 d8 e8 f8");
    check("gomoku", "m8 a1 n8 c1 o8 e1 a9 g1 b9", "open", "");
    check("gomoku", "m8 a1 n8 c1 o8 e1 a7 g1 b7", "open", "");
}

#[test]
fn cells_count_from_the_bottom_left() {
    assert_eq!(played("tic-tac-toe", "", "b2 c3").text(), "..o/.x./... x");
    assert_eq!(played("mnk-4x3-3", "", "d1").text(), "..../..../...x o");
    assert_eq!(game("mnk-25x25-5").start().legal_moves().last().unwrap(), "y25");

    let position = played("tic-tac-toe", "", "b2");
    check_reading(&position, &["a1", " A1 ", "a 1"], "a1");
    check_reading(&position, &["b2", "d1", "a4", "a0", "a99999999999999999999999"], "illegal");
    check_reading(&position, &["", "a", "1a", "a-1", "a+1", "é1", "a1b2"], "malformed");
    check_reading(&played("tic-tac-toe", "oo./.../xxx o", ""), &["c3"], "illegal");
}

#[test]
fn a_bad_position_is_refused_with_the_cause() {
    for (position, cause) in [
        (".../.../...", "the side to move"),
        (".../... x", "needs 3 rows"),
        (".../..../... x", "row 2 needs 3 cells"),
        (".../.y./... x", "\"y\" is not a mark"),
        (".../.../... y", "cannot be the side to move"),
        (".../.x./... x", "do not fit the side to move"),
        (".../.o./... x", "do not fit the side to move"),
        ("ooo/.../xxx x", "two winners"),
        ("oo./o../xxx x", "last to move"),
        (".../.../... x -o", "at least two sides"),
    ] {
        check_refused("tic-tac-toe", position, cause);
    }
    check_refused("mnk-5x4-3", "xxx../o.o.o/o...o/xxx.. o", "no single move");
}

#[test]
fn a_withdrawn_seat_is_skipped_and_loses_a_draw() {
    let mut position = played("mnk-3x3-3-3p", "", "a1");
    assert!(position.withdraw(1));
    assert_eq!(position.text(), ".../.../x.. y -o");
    assert!(!position.can_win(1));
    assert!(!position.withdraw(0), "one player cannot play alone");
    assert!(!position.withdraw(7));
    assert_eq!(standing(&played("mnk-3x3-3-3p", &position.text(), "b2 c3 b1 b3 a3 c1 c2 a2")), "0.5-0-0.5 board-full");
    assert!(!game("tic-tac-toe").start().withdraw(0));
    assert!(!game("chess").start().withdraw(0));
}
