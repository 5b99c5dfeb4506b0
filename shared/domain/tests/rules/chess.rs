use turnhall_domain::chess::ChessState;
use turnhall_domain::game_type::Position;

use crate::{check_reading, check_refused, played, standing};

fn at(fen: &str) -> Position {
    played("chess", fen, "")
}

#[track_caller]
fn check(from: &str, moves: &str, expected: &str) {
    assert_eq!(standing(&played("chess", from, moves)), expected);
}

#[test]
fn mate_stalemate_and_material_end_the_game() {
    check("", "f3 e5 g4 Qh4", "0-1 checkmate");
    check("7k/5K2/8/8/8/8/8/1Q6 w - - 0 1", "Qg6", "0.5-0.5 stalemate");
    check("4k3/8/8/8/8/8/4r3/4KN2 w - - 0 1", "Kxe2", "0.5-0.5 insufficient-material");
    check("2b1k3/8/8/8/8/8/8/4KB2 w - - 0 1", "", "0.5-0.5 insufficient-material");
    check("4kb2/8/8/8/8/8/8/4KB2 w - - 0 1", "", "open");
    check("4kn2/8/8/8/8/8/8/4KN2 w - - 0 1", "", "open");
}

#[test]
fn repetition_counts_positions_with_the_same_possible_moves() {
    let (shuffle, threefold) = ("Nf3 Nf6 Ng1 Ng8 ", "claim threefold-repetition");
    check("", shuffle, "open");
    check("", &shuffle.repeat(2), threefold);
    check("", &shuffle.repeat(3), threefold);
    check("", &shuffle.repeat(4), "0.5-0.5 fivefold-repetition");
    // The pawn on e5 is pinned, so taking en passant was never legal.
    check("", "e4 c5 e5 Qb6 Nf3 Qe6 Ng1 d5 Nf3 Nc6 Ng1 Nb8 Nf3 Nc6 Ng1 Nb8", threefold);
    check("", &format!("e4 a6 e5 d5 {}", shuffle.repeat(2)), "open");
    check("4k3/8/8/8/8/8/8/4K2R w K - 0 1", &"Rh2 Kd8 Rh1 Ke8 ".repeat(2), "open");
    check("4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1", &format!("O-O {}", "Kd8 Kh1 Ke8 Kg1 ".repeat(2)), threefold);
}

#[test]
fn earlier_boards_are_given_back_as_far_as_they_could_repeat() {
    let count = |from, moves| played("chess", from, moves).state::<ChessState>().unwrap().repeatable_boards().count();
    assert_eq!(count("", "Nf3 Nf6 Ng1"), 3);
    assert_eq!(count("", "Nf3 Nf6 e4 Nc6"), 1);
    assert_eq!(count("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "Rh2 Kd8 Rh1"), 2);
    assert_eq!(count("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "O-O Kd8"), 1);
}

#[test]
fn mate_comes_before_the_move_count_rules() {
    check("7k/8/6K1/8/8/8/8/R7 w - - 149 120", "Ra8", "1-0 checkmate");
    check("7k/8/6K1/8/8/8/8/R7 w - - 149 120", "Ra2", "0.5-0.5 seventy-five-moves");
    check("7k/8/6K1/8/8/8/8/R7 w - - 99 120", "Ra8", "1-0 checkmate");
    check("7k/8/6K1/8/8/8/8/R7 w - - 99 120", "Ra2", "claim fifty-moves");
    check("7k/8/6K1/8/8/8/8/R7 w - - 98 120", "Ra2", "open");
}

#[test]
fn a_record_plays_on_past_an_automatic_draw_without_overflowing() {
    let position = played("chess", "4k3/8/8/8/8/8/8/4K3 w - - 9990 9990", &"Kd1 Kd8 Ke1 Ke8 ".repeat(100));
    assert_eq!(position.text(), "4k3/8/8/8/8/8/8/4K3 w - - 9999 9999");
}

#[test]
fn only_a_side_that_could_mate_wins_on_time() {
    for (pieces, expected) in [
        ("4k3/8/8/8/8/8/8/3QK3", [true, false]),
        ("4kn2/8/8/8/8/8/P7/4K3", [true, true]),
        ("4kn2/8/8/8/8/8/8/3QK3", [true, false]),
        ("4kn2/8/8/8/8/8/8/R3K3", [true, true]),
        ("4kb2/8/8/8/8/8/8/R3K3", [true, false]),
        ("4kb2/8/8/8/8/8/8/1N2K3", [true, true]),
        ("1n2kn2/8/8/8/8/8/8/4K3", [false, true]),
    ] {
        let position = at(&format!("{pieces} w - - 0 1"));
        assert_eq!([position.can_win(0), position.can_win(1)], expected, "{pieces}");
    }
}

#[test]
fn promotion_defaults_to_a_queen() {
    let position = at("8/P6k/8/8/8/8/8/K7 w - - 0 1");
    check_reading(&position, &["a7a8n", "a8=N", "a8N", "A7A8N"], "a7a8n");
    check_reading(&position, &["a7a8", "a8", "a8Q", "a8=q+", "a7-a8=Q"], "a7a8q");
    check_reading(&position, &["a7a8k", "a8=P", "a1a2q"], "illegal");
    check_reading(&position, &["a7a8x", "a8=", "a8QQ"], "malformed");
    assert_eq!(played("chess", &position.text(), "a7a8n").text(), "N7/7k/8/8/8/8/8/K7 b - - 0 1");
}

#[test]
fn castling_is_recorded_as_the_kings_move() {
    let position = at("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1");
    check_reading(&position, &["e1g1", "e1h1", "O-O", "0-0", "o-o+"], "e1g1");
    check_reading(&position, &["e1c1", "e1a1", "O-O-O", "0-0-0"], "e1c1");
    check_reading(&position, &["e8g8", "Kg1", "Kh1"], "illegal");
    check_reading(&at("4kr2/8/8/8/8/8/8/4K2R w K - 0 1"), &["e1g1", "e1h1", "O-O"], "illegal");
}

#[test]
fn spelling_is_forgiven_where_it_is_unambiguous() {
    check_reading(&at(""), &["g1f3", " G1F3\n", "Nf3", "nf3", "NF3!?", "Ngf3", "Ng1-f3", "g1 f3"], "g1f3");
    check_reading(&at(""), &["e5", "e2e5", "e7e5", "Ke2", "exd3", "e2e2", "Bg1f3"], "illegal");
    check_reading(&at(""), &["", "e", "e9", "i2i4", "0000", "--", "hello", "é4", "Né4", "N", "Nx"], "malformed");

    let both = at("4k3/8/8/8/8/2p5/1P1B4/4K3 w - - 0 1");
    check_reading(&both, &["bxc3", "bc3", "b2c3", "B2C3"], "b2c3");
    check_reading(&both, &["Bxc3", "Bc3", "B2c3"], "d2c3");
    check_reading(&both, &["be3", "BE3"], "d2e3");
    check_reading(&both, &["BXC3", "b2e3", "c3"], "illegal");
    check_reading(&at("4k3/8/8/8/8/2p5/1P6/4K3 w - - 0 1"), &["Bxc3"], "illegal");

    let twins = at("4k3/8/8/8/8/8/8/1N2KN2 w - - 0 1");
    assert_eq!(twins.canonical("Nd2").unwrap_err().to_string(), "\"Nd2\" is ambiguous; write Nbd2 or Nfd2");
}

#[test]
fn details_say_what_a_move_did() {
    for (before, mv, notation, piece, captured, check) in [
        ("", "g1f3", "Nf3", "knight", "", false),
        ("e4 a6 e5 d5", "exd6 e.p.", "exd6", "pawn", "pawn", false),
        ("e4 e5 Bc4 a6", "c4f7", "Bxf7+", "bishop", "pawn", true),
        ("f3 e5 g4", "d8h4", "Qh4#", "queen", "", true),
        ("e4 e5 Bc4 a6 Nf3 a5", "e1h1", "O-O", "king", "", false),
    ] {
        let details = played("chess", "", before).play(mv).unwrap().details;
        assert_eq!([details.notation, details.piece, details.captured], [notation, piece, captured]);
        assert_eq!((details.check, details.winning_line.len()), (check, 0));
    }
}

#[test]
fn fen_names_an_en_passant_square_only_for_a_legal_capture() {
    assert!(played("chess", "", "e4").text().ends_with(" b KQkq - 0 1"));
    assert!(played("chess", "", "e4 a6 e5 d5").text().ends_with(" w KQkq d6 0 3"));
    assert_eq!(at(" 4k3/8/8/8/4P3/8/8/4K3  b - e3 ").text(), "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1");
    // Both pawns would leave the rank, and the rook would give check.
    let pinned = at("4k3/8/8/K2pP2r/8/8/8/8 w - d6 0 1");
    assert_eq!(pinned.text(), "4k3/8/8/K2pP2r/8/8/8/8 w - - 0 1");
    check_reading(&pinned, &["e5d6"], "illegal");
}

#[test]
fn a_bad_fen_is_refused_with_the_cause() {
    for (fen, cause) in [
        ("4k3/8/8/8/8/8/8/K3K3 w - - 0 1", "white has more than one king"),
        ("8/8/8/8/8/8/8/4K3 w - - 0 1", "black has no king"),
        ("P3k3/8/8/8/8/8/8/4K3 w - - 0 1", "pawn on a8 stands on a back rank"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - - 0 1", "black is in check, but it is white's move"),
        ("4k3/8/3N1N2/8/8/8/4R3/4K3 b - - 0 1", "more than two pieces"),
        ("4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w - - 0 1", "promoted pieces"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 65535 1", "half-move clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 99999999999999999999", "move number"),
        ("4k3/8/8/8/8/8/8/4K3 w K - 0 1", "castling rights K need"),
        ("4k3/8/8/8/8/8/8/4K3 w X - 0 1", "some of KQkq"),
        ("4k3/8/8/8/8/8/8/4K3 w - e6 0 1", "en-passant square e6"),
        ("4k3/4p3/8/3Pp3/8/8/8/4K3 w - e6 0 1", "en-passant square e6"),
        ("4k3/8/8/8/8/8/8/4K3 white - - 0 1", "w or b"),
        ("4k3/8/8/8/8/8/4K3 w - - 0 1", "8 ranks"),
        ("4k3/8/8/8/8/8/8/4K3", "is FEN"),
    ] {
        check_refused("chess", fen, cause);
    }
}
