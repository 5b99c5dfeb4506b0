use turnhall_domain::decide;
use turnhall_domain::decide::{Action, Command};
use turnhall_domain::game::*;

use crate::table::{Table, fischer, setup};

#[test]
fn a_draw_offer_outlasts_its_makers_move_but_not_the_reply() {
    let mut table = Table::chess(Timing::default());
    table.offer("ada", OfferKind::Draw).unwrap();
    assert_eq!(table.play("e4").game.offers().len(), 1);
    assert_eq!(table.play("e5").answer("bob", true), Err(Refusal::NoSuchOffer));
}

#[test]
fn nobody_accepts_their_own_offer() {
    let mut table = Table::chess(Timing::default());
    table.offer("ada", OfferKind::Draw).unwrap();
    table.offer("ada", OfferKind::Draw).unwrap();
    assert_eq!(
        (table.answer("ada", true), table.answer("eve", true)),
        (Err(Refusal::NoSuchOffer), Err(Refusal::NotSeated))
    );
    assert_eq!((table.log.len(), table.result()), (2, String::new()));
}

#[test]
fn everyone_still_playing_must_agree() {
    let mut table = Table::new(setup("mnk-5x5-4-4p", "", "ada bob cy di", Timing::default()));
    table.act("di", Action::Resign).unwrap();
    assert_eq!(table.agree(OfferKind::Draw).result(), "");
    table.offer("cy", OfferKind::Draw).unwrap();
    assert_eq!(table.result(), "[0.5, 0.5, 0.5, 0.0] agreement");
}

#[test]
fn an_offer_needs_a_move_before_it_is_repeated_and_three_are_the_most() {
    let mut table = Table::chess(Timing::default());
    for text in ["e4", "e5", "d4"] {
        table.offer("ada", OfferKind::Draw).unwrap();
        table.answer("bob", false).unwrap();
        assert!(matches!(table.offer("ada", OfferKind::Draw), Err(Refusal::Pestering(_))));
        table.play(text);
    }
    assert!(matches!(table.offer("ada", OfferKind::Draw), Err(Refusal::Pestering(_))));
    table.offer("bob", OfferKind::Draw).unwrap();
    table.offer("ada", OfferKind::Draw).unwrap();
    assert_eq!(table.result(), "[0.5, 0.5] agreement");
}

#[test]
fn a_takeback_goes_back_to_the_askers_turn_and_its_clocks() {
    let mut table = Table::chess(fischer(60_000, 0));
    table.wait(1000).play("e4").wait(2000).play("e5").wait(3000).play("d4").wait(4000).play("d5");
    table.agree(OfferKind::Takeback);
    assert_eq!((table.game.plies().len(), table.game.redoable_plies(), table.clocks()), (2, 0, vec![59_000, 58_000]));
}

#[test]
fn a_known_request_is_not_played_again_after_a_takeback() {
    let mut table = Table::chess(Timing::default());
    let action = Action::Move { seat: None, number: 1, text: "e4".into(), expected_sequence: None };
    let command = Command { player: "ada".into(), request_id: Some("1".into()), action };
    table.send(&command).unwrap();
    table.agree(OfferKind::Takeback).send(&command).unwrap();
    assert!(table.game.plies().is_empty());
}

#[test]
fn a_rematch_swaps_sides_and_is_made_once() {
    let mut table = Table::chess(fischer(60_000, 0));
    table.play("e4 e5").act("ada", Action::Resign).unwrap();
    for player in ["ada", "bob", "ada", "bob"] {
        table.offer(player, OfferKind::Rematch).unwrap();
    }
    assert_eq!((table.game.rematch_id(), table.log.len()), (Some("next"), 6));
    assert_eq!(
        *decide::rematch(&table.game, "first", table.game.game_type(), table.now).unwrap().game.setup(),
        Setup { rematch_of: Some("first".into()), ..setup("chess", "", "bob ada", fischer(60_000, 0)) }
    );
}
