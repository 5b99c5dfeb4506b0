use turnhall_domain::decide;
use turnhall_domain::decide::{Action, Command};
use turnhall_domain::game::*;
use turnhall_domain::time_control::TimeControl;

use crate::table::{Table, fischer, ms, setup};

#[test]
fn a_move_is_charged_its_time_less_the_lag_allowance_and_earns_the_increment() {
    let mut table = Table::chess(Timing { lag_allowance: ms(100), ..fischer(60_000, 2000) });
    table.wait(5000).play("e4").wait(40).play("e5");
    assert_eq!(table.clocks(), [57_100, 62_000]);
}

#[test]
fn a_move_is_in_time_until_the_deadline_and_no_increment_rescues_it() {
    for (waited, moved, result) in [(10_099, true, ""), (10_100, false, "[0.0, 1.0] timeout")] {
        let mut table = Table::chess(Timing { lag_allowance: ms(100), ..fischer(10_000, 5000) });
        assert_eq!((table.wait(waited).try_move("e4").is_ok(), table.result().as_str()), (moved, result));
    }
}

#[test]
fn a_late_move_is_never_played_even_before_its_flag_can_be_judged() {
    let table = Table::chess(fischer(1000, 0));
    let late = table.now + ms(1001);
    assert!(
        decide::due(&table.game, &table.uptime(), late).unwrap().is_none(),
        "what follows the last pulse may be an outage"
    );
    let action = Action::Move { seat: None, number: 1, text: "e4".into(), expected_sequence: None };
    let command = Command { player: "ada".into(), request_id: None, action };
    assert_eq!(decide::command(&table.game, &command, late).unwrap_err(), Refusal::Overdue);
}

#[test]
fn time_for_each_move_does_not_carry_over() {
    let mut table = Table::chess(Timing { control: Some(TimeControl::PerMove(ms(10_000))), ..Timing::default() });
    table.wait(1000).play("e4").wait(9999).play("e5");
    assert_eq!(table.clocks(), [10_000, 10_000]);
    assert_eq!(table.wait(10_000).result(), "[0.0, 1.0] timeout");
}

#[test]
fn first_moves_are_off_the_clock_and_missing_one_aborts() {
    let timing = Timing { first_move: Some(ms(20_000)), ..fischer(1000, 500) };
    let mut table = Table::chess(timing);
    table.wait(19_999).play("e4").wait(19_999).play("e5");
    assert_eq!(table.clocks(), [1000, 1000]);
    assert_eq!(Table::chess(timing).play("e4").wait(20_000).result(), "[] no-first-move");
}

#[test]
fn a_flag_among_three_skips_the_seat_and_starts_the_next_clock() {
    let mut table = Table::new(setup("mnk-5x5-4-3p", "", "ada bob cy", fischer(1000, 0)));
    assert_eq!(table.wait(1000).result(), "");
    table.wait(300).play("a1").wait(200).play("b1");
    assert_eq!((table.game.turn(), table.clocks()), (1, vec![0, 700, 800]));
    assert_eq!(table.wait(700).result(), "[0.0, 0.0, 1.0] timeout");
}

#[test]
fn an_outage_and_the_time_to_reconnect_are_credited_once() {
    let mut table = Table::chess(fischer(5000, 0));
    assert_eq!(table.wait(1000).outage(60_000).result(), "");
    assert_eq!((table.log.len(), table.clocks()), (2, vec![4000, 5000]));
    // The opponent has to reconnect too.
    table.wait(2000).play("e4").wait(8000 + 4999).play("e5");
    assert_eq!((table.log.len(), table.clocks()), (4, vec![4000, 1]));
}

#[test]
fn outages_that_overlap_or_follow_are_credited_together() {
    let mut table = Table::chess(fischer(5000, 0));
    table.outage(3000).wait(4000).outage(3000).wait(10_000 + 2000).outage(3000).wait(10_000 + 500).play("e4");
    assert_eq!((table.log.len(), table.clocks()), (3, vec![2500, 5000]));
}

#[test]
fn an_outage_does_not_undo_a_flag_that_fell_before_it() {
    assert_eq!(Table::chess(fischer(5000, 0)).wait(5000).outage(60_000).result(), "[0.0, 1.0] timeout");
}

#[test]
fn a_pause_stops_the_clock_and_ends_by_itself_after_a_day() {
    const DAY: u64 = 86_400_000;
    let mut table = Table::chess(fischer(5000, 0));
    table.wait(1000).agree(OfferKind::Pause).wait(DAY - 1);
    assert_eq!((table.try_move("e4"), table.clocks()), (Err(Refusal::Paused), vec![4000, 5000]));
    table.wait(1).sweep();
    assert_eq!(table.wait(500).play("e4").clocks(), [3500, 5000]);
}

#[test]
fn a_move_is_charged_up_to_its_arrival_and_the_next_turn_begins_when_it_is_decided() {
    let mut table = Table::chess(fischer(5000, 0));
    let action = Action::Move { seat: None, number: 1, text: "e4".into(), expected_sequence: None };
    table.wait(4999).send_waiting(&Command { player: "ada".into(), request_id: None, action }, 8000).unwrap();
    assert_eq!(table.wait(300).play("e5").clocks(), [1, 4700]);
    assert_eq!(table.refolded(), table.game);
}

#[test]
fn short_outages_are_not_charged_and_make_an_event_only_when_they_put_off_a_flag() {
    let mut table = Table::chess(fischer(5000, 0));
    // Each is followed by as long again in which to repeat a call.
    table.wait(100).outage(1500).wait(50).outage(400).wait(1050 + 200).play("e4");
    assert_eq!((table.log.len(), table.clocks()), (2, vec![4700, 5000]));
    assert_eq!(table.refolded(), table.game);

    table.wait(1000).outage(500).wait(500 + 3999);
    assert_eq!((table.result().as_str(), table.log.len()), ("", 3));
    assert_eq!(table.wait(1).result(), "[1.0, 0.0] timeout");
}

#[test]
fn an_outage_that_goes_on_growing_is_announced_once_in_ten_seconds() {
    let mut table = Table::chess(fischer(5000, 0));
    table.wait(1000).outage(3000).sweep();
    for _ in 0..99 {
        table.outages[0].end = table.wait(100).now;
        table.sweep();
    }
    assert_eq!((table.play("e4").log.len(), table.clocks()), (3, vec![4000, 5000]));
}

#[test]
fn a_game_that_was_dated_or_credited_into_the_future_is_rewound() {
    const DAY: u64 = 86_400_000;
    for is_dated in [true, false] {
        let mut table = Table::chess(fischer(5000, 0));
        let today = table.wait(1000).now;
        let tomorrow = table.outage(DAY).now;
        table.now = if is_dated { tomorrow } else { today };
        table.sweep();
        (table.now, table.outages) = (today, Vec::new());
        table.commit(decide::rewind(&table.game, today).unwrap());
        assert!(decide::rewind(&table.game, today).unwrap().is_none());
        assert_eq!(table.wait(500).play("e4").clocks(), [3500, 5000]);
        assert_eq!(table.wait(5000).result(), "[1.0, 0.0] timeout");
        assert_eq!(table.refolded(), table.game);
    }
}
