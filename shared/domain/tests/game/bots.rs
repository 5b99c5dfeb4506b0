use turnhall_domain::decide::BotAction;
use turnhall_domain::game::*;
use turnhall_domain::time_control::TimeControl;
use turnhall_domain::{clocks, decide};

use crate::table::{Table, fischer, ms, setup};

const ACCEPT: BotAction = BotAction::AnswerDraw { accept: true };
const DECLINE: BotAction = BotAction::AnswerDraw { accept: false };

fn against_a_bot(timing: Timing) -> Table {
    Table::new(setup("chess", "", "ada bot", timing))
}

/// The seat that is awaited, and whether for an answer to a draw.
fn duty(table: &Table) -> Option<(usize, bool)> {
    table.game.bot_duty().map(|duty| (duty.seat, duty.draw_offer.is_some()))
}

/// Out of a second.
fn time(table: &Table) -> u128 {
    clocks::bot_time(&table.game, table.game.bot_duty().unwrap(), ms(1000), table.now).as_millis()
}

#[test]
fn a_bot_budgets_from_whatever_would_cost_it_the_game() {
    let per_move = Timing { control: Some(TimeControl::PerMove(ms(1000))), ..Timing::default() };
    for (timing, expected) in [
        (Timing::default(), 1000),
        (fischer(60_000, 0), 1000),
        (fischer(5000, 0), 200),
        (fischer(5000, 1000), 700),
        (fischer(1000, 5000), 500),
        (per_move, 500),
        (Timing { first_move: Some(ms(600)), ..Timing::default() }, 300),
    ] {
        assert_eq!(time(against_a_bot(timing).play("e4")), expected, "{timing:?}");
    }
}

#[test]
fn a_bot_that_is_asked_again_has_what_is_left_of_its_turn_and_all_of_its_clock() {
    let mut table = against_a_bot(Timing::default());
    table.play("e4").wait(100).offer("ada", OfferKind::Draw).unwrap();
    assert_eq!(time(&table), 250);
    table.wait(200).bot(DECLINE).unwrap();
    assert_eq!((time(&table), time(table.wait(3000))), (700, 250));
    assert_eq!(time(against_a_bot(fischer(5000, 0)).play("e4").wait(4000)), 200);
}

#[test]
fn a_bot_is_charged_for_its_search_up_to_its_budget_and_not_for_its_wait() {
    for (search, left) in [(150, 4850), (60_000, 4800)] {
        let mut table = against_a_bot(fischer(5000, 0));
        assert_eq!(table.play("e4").wait(3_600_000).result(), "");
        let game = clocks::as_of_search(&table.game, ms(search), table.now).unwrap();
        table.commit(decide::bot_action(&game, 2, &BotAction::Move("e5".into()), table.now).unwrap());
        assert_eq!((table.clocks(), table.log.len()), (vec![5000, left], 3));
        assert_eq!(table.refolded(), table.game);
    }
}

#[test]
fn a_bot_that_never_answers_forfeits_after_a_day() {
    let mut table = against_a_bot(fischer(5000, 0));
    assert_eq!(table.play("e4").wait(86_400_000 + 4999).result(), "");
    assert_eq!(table.wait(1).result(), "[1.0, 0.0] timeout");
}

#[test]
fn a_bot_answers_a_draw_before_it_moves_on_either_turn_and_in_a_pause() {
    let mut table = against_a_bot(Timing::default());
    table.offer("ada", OfferKind::Draw).unwrap();
    assert_eq!((duty(&table), duty(table.play("e4"))), (Some((1, true)), Some((1, true))));
    assert!(table.play("e5").game.plies().len() == 1 && table.bot(DECLINE).is_ok());
    assert_eq!((duty(&table), table.game.offers()), (Some((1, false)), &[][..]));
    table.bot(ACCEPT).unwrap();
    assert_eq!(table.result(), "");

    table.offer("ada", OfferKind::Pause).unwrap();
    assert_eq!(duty(&table), None);
    table.offer("ada", OfferKind::Draw).unwrap();
    table.bot(ACCEPT).unwrap();
    assert_eq!((table.result(), duty(&table)), ("[0.5, 0.5] agreement".into(), None));
    assert_eq!(table.refolded(), table.game);
}

#[test]
fn each_bot_at_a_table_has_its_say_on_a_draw() {
    let mut table = Table::new(setup("mnk-5x5-4-4p", "", "ada bot bob bot", Timing::default()));
    table.offer("ada", OfferKind::Draw).unwrap();
    for seat in [1, 3] {
        assert_eq!(duty(&table), Some((seat, true)));
        table.bot(ACCEPT).unwrap();
    }
    assert_eq!((duty(&table), table.result()), (None, String::new()));
    table.answer("bob", true).unwrap();
    assert_eq!(table.result(), "[0.5, 0.5, 0.5, 0.5] agreement");
}

#[test]
fn a_bot_claims_only_what_the_rules_allow() {
    let claim = |with_move: Option<&str>| BotAction::ClaimDraw { with_move: with_move.map(str::to_owned) };
    for (more, with_move) in [("", Some("Ng8")), (" Ng8 Nf3", None)] {
        let mut table = against_a_bot(Timing::default());
        assert_eq!(table.play("Nf3").bot(claim(None)), Err(Refusal::NoDrawToClaim));
        table.play(&format!("Nf6 Ng1 Ng8 Nf3 Nf6 Ng1{more}")).bot(claim(with_move)).unwrap();
        assert_eq!(table.result(), "[0.5, 0.5] threefold-repetition");
    }
}
