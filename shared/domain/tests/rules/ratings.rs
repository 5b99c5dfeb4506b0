use turnhall_domain::elo::{Rating, after_game};

#[track_caller]
fn check((value, games): (f64, u32), opponent: f64, score: f64, expected: f64) {
    let rating = after_game(Rating { value, games }, Rating { value: opponent, games: 100 }, score);
    assert!((rating.value - expected).abs() < 0.01, "{rating:?}");
    assert_eq!(rating.games, games + 1);
}

#[test]
fn k_halves_after_thirty_games() {
    check((1500.0, 0), 1500.0, 1.0, 1520.0);
    check((1500.0, 29), 1500.0, 0.0, 1480.0);
    check((1500.0, 30), 1500.0, 0.0, 1490.0);
}

#[test]
fn a_surprise_moves_the_rating_most() {
    check((1500.0, 0), 1500.0, 0.5, 1500.0);
    // 400 points ahead, a player is expected to score 10 in 11.
    check((1900.0, 50), 1500.0, 1.0, 1901.82);
    check((1900.0, 50), 1500.0, 0.5, 1891.82);
    check((1500.0, 0), 1900.0, 1.0, 1536.36);
}
