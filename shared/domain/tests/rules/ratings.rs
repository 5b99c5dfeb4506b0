use turnhall_domain::elo::{Finish, Rating, after_game};

#[track_caller]
fn check((value, games): (f64, u32), opponent: f64, score: f64, expected: f64) {
    let rating = after_game(Rating { value, games }, &[(Rating { value: opponent, games: 100 }, score)]);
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

#[test]
fn a_game_of_two_is_plain_elo_to_the_last_bit() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        let [own, other] = [(); 2].map(|()| Rating { value: random.f64() * 3000.0, games: 50 });
        let score = f64::from(random.u8(..3)) / 2.0;
        let ratings = [own, other].map(|it| skillratings::elo::EloRating { rating: it.value });
        let expected = skillratings::elo::expected_score(&ratings[0], &ratings[1]).0;
        assert_eq!(after_game(own, &[(other, score)]).value, own.value + 20.0 * (score - expected));
    }
}

#[test]
fn a_game_of_any_size_creates_no_points_and_moves_no_rating_by_more_than_k() {
    let mut random = fastrand::Rng::with_seed(2);
    for seats in (2..=8).cycle().take(700) {
        let finish = |random: &mut fastrand::Rng| Finish { stayed: random.bool(), score: random.u8(..3).into() };
        let player = |_| (Rating { value: random.f64() * 3000.0, games: 50 }, finish(&mut random));
        let players: Vec<_> = (0..seats).map(player).collect();
        let change = |&(own, finish): &(Rating, Finish)| {
            let others = players.iter().filter(|(other, _)| *other != own);
            let scores: Vec<_> = others.map(|&(other, theirs)| (other, finish.against(theirs))).collect();
            after_game(own, &scores).value - own.value
        };
        assert!(players.iter().map(change).sum::<f64>().abs() < 1e-9, "{players:?}");
        assert!(players.iter().map(change).all(|change| change.abs() <= 20.0), "{players:?}");
    }
}
