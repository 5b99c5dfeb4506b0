use turnhall_domain::game_type::Position;
use turnhall_domain::registry::Registry;

/// A pawn moves this often, to keep clear of the 75-move rule. It is odd, so that the sides take turns at it.
const PAWN_SPACING: usize = 121;

/// The moves of a game that goes on for `length` of them, up to 4,000. It is chess, since no grid has enough cells.
pub fn long_chess_game(length: usize) -> Vec<String> {
    let (mut position, mut rng) = (Registry::standard().resolve("chess").unwrap().start(), fastrand::Rng::with_seed(1));
    let play = |number| {
        let mut moves = position.legal_moves();
        rng.shuffle(&mut moves);
        let harm = |text: &String| harm(position.clone(), text, number % PAWN_SPACING == 0);
        let text = moves.into_iter().min_by_key(harm).unwrap();
        position.play(&text).unwrap();
        text
    };
    (1..=length).map(play).collect()
}

/// The ways in which a move would shorten the game, worst first.
fn harm(mut position: Position, text: &str, is_pawns_turn: bool) -> [bool; 4] {
    let details = position.play(text).unwrap().details;
    [
        position.outcome().is_some(),
        details.check,
        (details.piece == "pawn") != is_pawns_turn,
        !details.captured.is_empty(),
    ]
}
