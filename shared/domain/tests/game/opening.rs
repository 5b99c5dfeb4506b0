//! Until every seat has moved.

use turnhall_domain::decide;
use turnhall_domain::decide::Action;
use turnhall_domain::game::*;

use crate::table::{Table, fischer, ms, setup};

const LEAVE: Action = Action::Leave { abort_only: false };
const HOUR: u64 = 3_600_000;

fn timing() -> Timing {
    Timing { first_move: Some(ms(15_000)), away: Some(ms(20_000)), room: Some(ms(HOUR)), ..fischer(60_000, 0) }
}

/// Bob fills a room that its host, Ada, has gone from.
fn without_host(seats: &str) -> Table {
    let mut table = Table::new(setup("chess", "", seats, timing()));
    table.act("bob", Action::Join { seat: None, invite_code: String::new(), away: vec!["ada".into()] }).unwrap();
    table
}

#[test]
fn a_seat_that_the_start_position_leaves_out_does_not_keep_a_game_abortable() {
    let mut table = Table::new(setup("mnk-3x3-3-3p", ".../.../x.. y -o", "ada bob cy", Timing::default()));
    table.play("b2 c3").act("cy", LEAVE).unwrap();
    assert_eq!(table.result(), "[1.0, 0.0, 0.0] abandonment");
}

#[test]
fn an_abort_never_turns_into_a_forfeit() {
    let abort = Action::Leave { abort_only: true };
    let mut table = Table::chess(timing());
    assert_eq!(table.play("e4 e5").act("ada", abort.clone()), Err(Refusal::CannotAbort));
    let mut table = Table::chess(timing());
    table.play("e4").act("ada", abort).unwrap();
    assert_eq!(table.result(), "[] aborted");
}

#[test]
fn a_game_counts_and_its_rematch_changes_seats_only_once_everyone_has_moved() {
    for (moves, action, played) in
        [("e4", LEAVE, false), ("e4", Action::Resign, false), ("e4 e5", LEAVE, true), ("e4 e5", Action::Resign, true)]
    {
        let mut table = Table::chess(timing());
        table.play(moves).act("bob", action).unwrap();
        let rematch = decide::rematch(&table.game, "first", table.game.game_type(), table.now).unwrap().game;
        assert_eq!(
            (table.game.was_played(), rematch.moving_players().next()),
            (played, Some(if played { "bob" } else { "ada" }))
        );
    }
}

#[test]
fn the_time_for_a_first_move_is_not_cut_short_by_the_hold() {
    let timing = Timing { first_move: Some(ms(600_000)), ..timing() };
    let mut table = Table::new(Setup { tournament_id: Some("cup".into()), ..setup("chess", "", "ada bob", timing) });
    let start = table.now;
    assert_eq!(table.wait(599_999).without("ada", start).result(), "");
    assert_eq!(table.play("e4").wait(599_999).without("bob", start).result(), "");
    assert!(matches!(table.offer("ada", OfferKind::Draw), Err(Refusal::CannotOffer(_))));
    assert_eq!(table.wait(1).result(), "[1.0, 0.0] no-show");
}

#[test]
fn a_host_who_was_away_has_as_long_as_their_room_had_and_the_friend_the_usual_time() {
    assert_eq!(without_host("ada open").wait(HOUR - 1).play("e4").wait(15_000).result(), "[] no-first-move");
    assert_eq!(without_host("ada open").wait(HOUR).result(), "[] no-first-move");
    assert_eq!(without_host("open ada").wait(15_000).result(), "[] no-first-move");
}

#[test]
fn a_friend_who_gave_up_waiting_for_a_late_host_loses_nothing() {
    for (waited, result) in [(14_999, "[0.0, 1.0] timeout"), (15_000, "[] no-first-move")] {
        let mut table = without_host("open ada");
        assert_eq!(table.play("e4").wait(waited).play("e5").wait(60_000).result(), result);
        assert_eq!(table.refolded(), table.game);
    }
}
