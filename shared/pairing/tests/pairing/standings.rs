use turnhall_pairing::TieBreak::{self, *};

use crate::*;

fn values(mut event: Tournament, tie_break: TieBreak) -> Vec<f64> {
    event.rules.tie_breaks = vec![tie_break];
    by_seed(&event).iter().map(|standing| standing.tie_breaks[0]).collect()
}

#[test]
fn full_ties_share_a_rank() {
    assert_eq!(ranks(&after(event("round-robin", 4), &["A>D B=C", "D<C A>B", "B>D C<A"])), [1, 2, 2, 4]);
}

#[test]
fn tie_breaks_apply_in_the_order_given() {
    // B beat A, while A won more games.
    let mut league = after(event("round-robin", 4), &["A>D B=C", "D=C A<B", "B=D C<A"]);
    assert_eq!(ranks(&league)[..2], [2, 1]);
    league.rules.tie_breaks = vec![Wins, DirectEncounter];
    assert_eq!(ranks(&league)[..2], [1, 2]);
}

#[test]
fn an_unplayed_round_is_against_a_dummy_with_a_capped_score() {
    // A's forfeit win is capped by B's 1 point, and B's bye counts B's own 1 point.
    let open = after(event("swiss", 3), &["A+B C", "C<A B"]);
    assert_eq!(values(open, Buchholz), [2.0, 2.0, 3.0]);
}

#[test]
fn rounds_after_a_withdrawal_count_as_draws_for_opponents() {
    let open = after(event("swiss", 4), &["A>D B>C", "A>B C", "C<A B"]);
    assert_eq!(values(open.clone(), Buchholz)[0], 1.0 + 2.0 + 1.0);
    assert_eq!(values(open, CutBuchholz)[0], 2.0 + 1.0);
}

#[test]
fn a_game_in_progress_counts_for_nothing() {
    let open = after(event("swiss", 4), &["A>C D<B", "B?A C>D"]);
    assert_eq!(values(open, Buchholz), [1.0, 0.0, 1.0, 2.0]);
}
