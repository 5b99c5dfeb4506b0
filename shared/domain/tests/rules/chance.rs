//! Dice and shuffles are fair.

use std::collections::HashMap;
use std::hash::Hash;

use turnhall_domain::hearts::{Card, Hearts};
use turnhall_domain::rules::{GeneralRules, Random};

const EXPECTED: usize = 500;

/// Pearson's test of `cells` equally likely results. A fair source fails it once in a billion runs.
#[track_caller]
fn is_uniform<T: Hash + Eq>(cells: usize, mut draw: impl FnMut() -> T) -> bool {
    let mut counts = HashMap::new();
    (0..cells * EXPECTED).for_each(|_| *counts.entry(draw()).or_insert(0_usize) += 1);
    let chi_squared: f64 = counts.values().map(|count| count.abs_diff(EXPECTED).pow(2) as f64 / EXPECTED as f64).sum();
    // Wilson and Hilferty's approximation, at six standard deviations.
    let (freedom, variance) = (cells as f64 - 1.0, 2.0 / (9.0 * (cells as f64 - 1.0)));
    counts.len() == cells && chi_squared < freedom * (1.0 - variance + 6.0 * variance.sqrt()).powi(3)
}

#[test]
fn dice_shuffles_and_deals_pass_a_chi_squared_test() {
    for mut random in [Random::seeded(1), Random::system()] {
        assert!(is_uniform(36, || [random.die(6), random.die(6)]));
        assert!(is_uniform(3, || random.below(3 << 30) >> 30));
        assert!(is_uniform(120, || {
            let mut items = [1, 2, 3, 4, 5];
            random.shuffle(&mut items);
            items
        }));
        assert!(is_uniform(4, || {
            let deal = Hearts.set_up(4, &Default::default(), &mut random);
            (0..4).find(|&seat| Hearts.view(&deal, Some(seat)).hand.contains(Card::QUEEN_OF_SPADES))
        }));
    }
}

#[test]
fn the_test_catches_the_usual_wrong_shuffle() {
    let mut random = Random::seeded(1);
    assert!(!is_uniform(120, || {
        let mut items = [1, 2, 3, 4, 5];
        (0..5).for_each(|index| items.swap(index, random.below(5)));
        items
    }));
}
