//! Losing by something other than a move.

use turnhall_domain::decide;
use turnhall_domain::decide::Action;
use turnhall_domain::game::*;

use crate::table::{Table, fischer, ms, setup};

const LEAVE: Action = Action::Leave { abort_only: false };

#[test]
fn every_forfeit_is_a_draw_against_a_side_that_can_never_mate() {
    for (position, moves, scores) in [
        ("4k3/8/8/8/8/8/8/3QK3 w - - 0 1", "Qd2 Kf7", "[0.5, 0.5]"),
        ("8/3k4/8/p1p1p1p1/P1P1P1P1/8/3K4/8 w - - 0 1", "Kd3 Kd6", "[0.5, 0.5]"),
        ("8/8/8/8/8/5k2/7K/6q1 w - - 0 1", "Kh3 Qg5 Kh2 Qg4 Kh1 Qg1+", "[0.5, 0.5]"),
        ("4kn2/8/8/8/8/8/P7/4K3 w - - 0 1", "Kd1 Kd8", "[0.0, 1.0]"),
    ] {
        let table = || {
            let timing = Timing { away: Some(ms(500)), ..fischer(1000, 0) };
            let mut table = Table::new(setup("chess", position, "ada bob", timing));
            table.play(moves);
            table
        };
        for (action, reason) in [(Action::Resign, "resignation"), (LEAVE, "abandonment")] {
            let mut table = table();
            table.act("ada", action).unwrap();
            assert_eq!(table.result(), format!("{scores} {reason}"), "{position}");
        }
        assert_eq!(table().wait(1000).result(), format!("{scores} timeout"), "{position}");
        let left = table().now;
        assert_eq!(table().wait(500).without("ada", left).result(), format!("{scores} abandonment"), "{position}");
    }
}

#[test]
fn absence_counts_only_on_a_players_own_turn() {
    let mut table = Table::chess(Timing { away: Some(ms(20_000)), ..Timing::default() });
    let left = table.play("e4 e5").now;
    assert_eq!(table.wait(600_000).without("bob", left).result(), "");
    assert_eq!(table.play("Nf3").wait(19_999).without("bob", left).result(), "");
    assert_eq!(table.wait(1).without("bob", left).result(), "[1.0, 0.0] abandonment");
}

#[test]
fn a_hold_runs_from_the_last_sighting_and_starts_again_after_an_outage() {
    let mut table = Table::chess(Timing { away: Some(ms(20_000)), ..Timing::default() });
    let left = table.play("e4").wait(1000).now;
    assert_eq!(table.wait(19_999).without("bob", left).result(), "");
    assert_eq!(table.outage(5000).wait(10_000 + 19_999).without("bob", left).result(), "");
    assert_eq!(table.wait(1).without("bob", left).result(), "[1.0, 0.0] abandonment");
}

#[test]
fn a_removed_player_takes_back_their_offer_of_a_rematch() {
    let mut table = Table::chess(Timing::default());
    table.play("e4 e5").act("ada", Action::Resign).unwrap();
    table.offer("ada", OfferKind::Rematch).unwrap();
    table.commit(decide::remove_player(&table.game, "ada", table.now).unwrap());
    assert_eq!(table.answer("bob", true), Err(Refusal::NoSuchOffer));
    assert!(decide::remove_player(&table.game, "ada", table.now).unwrap().is_none());
}

#[test]
fn a_short_outage_lengthens_a_hold_and_does_not_start_it_again() {
    let mut table = Table::chess(Timing { away: Some(ms(20_000)), ..Timing::default() });
    let left = table.play("e4").now;
    assert_eq!(table.wait(19_000).outage(500).wait(500 + 999).without("bob", left).result(), "");
    assert_eq!(table.wait(1).without("bob", left).result(), "[1.0, 0.0] abandonment");
}
