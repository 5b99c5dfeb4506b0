//! The board's result comes before the file's claim.

use crate::only_game;

#[test]
fn a_claim_stands_unless_the_board_contradicts_it() {
    let fivefold = "Nf3 Nf6 Ng1 Ng8 ".repeat(4);
    let stalemate = "[FEN \"k7/8/1Q6/8/8/8/8/K7 b - -\"]";
    for (file, expected) in [
        ("1. e4 e5", None),
        ("[Result \"*\"] 1. e4 *", None),
        ("[Result \"1-1\"] 1. e4", None),
        ("[Termination \"Abandoned\"] 1. e4 *", None),
        ("1. e4 0-1", Some((vec![0.0, 1.0], "recorded"))),
        ("1. e4 ½ – ½", Some((vec![0.5, 0.5], "recorded"))),
        ("[Result \"1-0\"] 1. e4 0-1", Some((vec![1.0, 0.0], "recorded"))),
        ("[Result \"*\"] 1. e4 1:0", Some((vec![1.0, 0.0], "recorded"))),
        ("[EndReason \"resignation\"] 1. e4 1-0", Some((vec![1.0, 0.0], "resignation"))),
        ("[EndReason \"checkmate\"] 1. e4 1-0", Some((vec![1.0, 0.0], "recorded"))),
        ("[EndReason \"<b>\"] 1. e4 1-0", Some((vec![1.0, 0.0], "recorded"))),
        ("1. f3 e5 2. g4 Qh4 1-0", Some((vec![0.0, 1.0], "checkmate"))),
        (&format!("{stalemate} 1-0"), Some((vec![0.5, 0.5], "stalemate"))),
        (&fivefold, Some((vec![0.5, 0.5], "fivefold-repetition"))),
        (&format!("{fivefold} 0-1"), Some((vec![0.0, 1.0], "recorded"))),
        (&format!("{fivefold} e4"), None),
        ("[GameType \"tic-tac-toe\"] a1 b1 a2 b2 a3 0-1", Some((vec![1.0, 0.0], "line"))),
        ("[GameType \"mnk-4x4-3-3p\"] a1 1/2-0-1/2", Some((vec![0.5, 0.0, 0.5], "recorded"))),
        ("[GameType \"mnk-4x4-3-3p\"] a1 1-0", None),
    ] {
        let result = only_game(file).result;
        assert_eq!(result.as_ref().map(|result| (result.scores.clone(), &*result.reason)), expected, "{file}");
    }
}
