use turnhall_domain::record::{self, BadFile, Problem};
use turnhall_domain::record::{DEEPEST_NESTING, LARGEST_FILE, LONGEST_VALUE, MOST_GAMES, MOST_MOVES, MOST_TAGS};
use turnhall_domain::registry::Registry;

use crate::{only_game, read};

#[test]
fn a_file_is_bounded_in_bytes_and_games() {
    let refusal = |bytes: &[u8]| record::read(bytes, &Registry::standard()).unwrap_err();
    assert_eq!(refusal(&vec![b' '; LARGEST_FILE + 1]), BadFile::TooLarge);
    assert_eq!(refusal("e4 *\n".repeat(MOST_GAMES + 1).as_bytes()), BadFile::TooManyGames);
}

#[test]
fn a_game_is_bounded_in_moves() {
    let longest = "Nf3 Nf6 Ng1 Ng8 ".repeat(MOST_MOVES / 4);
    assert_eq!(only_game(&longest).entries.len(), MOST_MOVES);
    assert_eq!(read(longest + "e4").remove(0).unwrap_err().problem, Problem::TooLong);
}

#[test]
fn variations_are_bounded_in_depth() {
    let nested = |depth| format!("1. e4 {}{} e5", "(1. d4 ".repeat(depth), ")".repeat(depth));
    assert_eq!(only_game(nested(DEEPEST_NESTING)).moves(), ["e2e4", "e7e5"]);
    assert_eq!(read(nested(DEEPEST_NESTING + 1)).remove(0).unwrap_err().problem, Problem::TooLong);
}

#[test]
fn surplus_tags_are_dropped_but_never_one_that_decides_the_game() {
    let surplus: String = (0..10 * MOST_TAGS).map(|number| format!("[Note{number} \"x\"]\n")).collect();
    let game = only_game(format!("{surplus}[White \"{}\"]\n[FEN \"k7/8/8/8/8/8/P7/K7 b - -\"]\n*", "é".repeat(999)));
    assert_eq!((game.tags.len(), game.names[0].chars().count()), (MOST_TAGS, LONGEST_VALUE));
    assert_eq!(game.start.turn(), 1);
}

/// A reader that looked ahead afresh from each of these pieces would not finish.
#[test]
fn long_runs_of_punctuation_cost_only_their_own_game() {
    for piece in ["{", "{\n", "[", "[a \"", "\"", "(", "1. {\n", "e4 {\n", "1-", "1 ", "N ", ". ", "$", "% \n", "= "] {
        for head in ["", "[Event \"first\"]\n"] {
            let games = read(format!("{head}{}\n\n[Event \"last\"]\n1. d4 *", piece.repeat(100_000)));
            assert_eq!(games.last().unwrap().as_ref().unwrap().moves(), ["d2d4"], "{piece}");
        }
    }
}
