use turnhall_pairing::{FORMATS, Refusal, TieBreak, standings, trf};

use crate::*;

#[test]
fn unknown_names_are_refused_with_the_choices() {
    let refusal = format("ladder").err().unwrap().to_string();
    assert_eq!(refusal, r#"there is no format "ladder"; choose one of knockout, round-robin, swiss"#);
    let refusal = "luck".parse::<TieBreak>().unwrap_err().to_string();
    for tie_break in TieBreak::ALL {
        assert!(refusal.contains(tie_break.name()));
        assert_eq!(tie_break.name().parse(), Ok(tie_break));
    }
}

#[test]
fn a_refusal_quotes_only_the_start_of_a_long_name() {
    let name = "é".repeat(30_000);
    for refusal in [format(&name).err().unwrap(), name.parse::<TieBreak>().unwrap_err()] {
        assert!(refusal.to_string().len() < 300);
    }
}

#[test]
fn a_field_of_the_wrong_size_is_refused() {
    for format in FORMATS {
        let (rules, most) = (event(format.name(), 2).rules, format.most_entrants());
        assert_eq!(format.check(&rules, 1), Err(Refusal::TooFewEntrants(2)));
        assert_eq!(format.check(&rules, most), Ok(()));
        assert_eq!(format.check(&rules, most + 1), Err(Refusal::TooManyEntrants(most)));
    }
}

#[test]
fn a_swiss_has_no_more_rounds_than_the_field_allows() {
    let check = |rounds, entrants| format("swiss").unwrap().check(&Rules { rounds, ..Rules::default() }, entrants);
    assert_eq!([check(3, 4), check(5, 5)], [Ok(()), Ok(())]);
    assert_eq!([check(4, 4), check(6, 5)], [Err(Refusal::TooManyRounds(3)), Err(Refusal::TooManyRounds(5))]);
}

#[test]
fn rules_out_of_range_are_refused() {
    let valid = event("", 8).rules;
    for (name, rules) in [
        ("swiss", Rules { rounds: 0, ..valid.clone() }),
        ("swiss", Rules { rounds: 100, ..valid.clone() }),
        ("swiss", Rules { tie_breaks: vec![TieBreak::Wins; 2], ..valid.clone() }),
        ("round-robin", Rules { cycles: 3, ..valid.clone() }),
        ("knockout", Rules { replays: 11, ..valid.clone() }),
    ] {
        assert!(matches!(format(name).unwrap().check(&rules, 8), Err(Refusal::InvalidRules(_))), "{rules:?}");
    }
}

#[test]
fn nonsense_is_survived() {
    let mut rng = Rng::with_seed(1);
    let count = |rng: &mut Rng| [0, 1, 2, 5, usize::MAX][rng.usize(..5)];
    let game = |rng: &mut Rng| Played {
        scores: [(); 2].map(|()| [0.0, 0.5, 1.0, -3.0, f64::NAN, f64::INFINITY][rng.usize(..6)]),
        forfeit: rng.bool(),
    };
    let board = |rng: &mut Rng| Board {
        seats: [(); 2].map(|()| (rng.u8(..5) > 0).then(|| count(rng))),
        games: (0..rng.u8(..3)).map(|_| game(rng)).collect(),
    };
    for _ in 0..3000 {
        let mut event = event(["knockout", "round-robin", "swiss", "ladder"][rng.usize(..4)], rng.usize(..7));
        [event.rules.rounds, event.rules.cycles, event.rules.replays] = [(); 3].map(|()| count(&mut rng));
        event.rules.tie_breaks = TieBreak::ALL.to_vec();
        for entrant in &mut event.entrants {
            *entrant = Entrant { rating: rng.i32(..), first_round: count(&mut rng), withdrawn: rng.u8(..5) == 0 };
        }
        for _ in 0..rng.u8(..4) {
            let boards = (0..rng.u8(..4)).map(|_| board(&mut rng)).collect();
            event.rounds.push(Round { boards, has_rematch: false });
        }
        for format in FORMATS {
            assert!(format.pair(&event).is_none_or(|round| !round.boards.is_empty()));
        }
        let table = standings(&event);
        assert_eq!(table.len(), event.entrants.len());
        assert!(table.iter().flat_map(|standing| &standing.tie_breaks).all(|value| value.is_finite()));
        assert_eq!(trf(&event, "", &[]).matches("\n001").count(), event.entrants.len());
    }
}
