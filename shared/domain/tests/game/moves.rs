use turnhall_domain::decide::{Action, Command};
use turnhall_domain::game::*;

use crate::table::{Table, setup};

fn numbered(number: usize, text: &str) -> Action {
    Action::Move { seat: None, number, text: text.into(), expected_sequence: None }
}

#[test]
fn a_request_id_repeats_only_the_same_players_same_action() {
    let mut table = Table::chess(Timing::default());
    let mut makes_event = |player: &str, action| {
        let before = table.log.len();
        table.send(&Command { player: player.into(), request_id: Some("request".into()), action }).unwrap();
        table.log.len() > before
    };
    assert!(makes_event("ada", numbered(1, "e4")) && makes_event("bob", numbered(2, "e5")));
    assert!(!makes_event("ada", numbered(3, "d4")));
    assert!(makes_event("ada", Action::Resign) && !makes_event("ada", Action::Resign));
}

#[test]
fn of_three_players_two_play_on_after_a_resignation() {
    let mut table = Table::new(setup("mnk-5x5-3-3p", "", "ada bob cy", Timing::default()));
    table.play("a1").act("bob", Action::Resign).unwrap();
    assert_eq!(table.act("bob", Action::Resign), Err(Refusal::NotSeated));
    assert_eq!(table.act("bob", numbered(2, "b1")), Err(Refusal::NotSeated));

    table.play("c1 a2").act("ada", Action::Resign).unwrap();
    assert_eq!(table.game.plies().iter().map(|ply| ply.seat).collect::<Vec<_>>(), [0, 2, 0]);
    assert_eq!(table.result(), "[0.0, 0.0, 1.0] resignation");
}

#[test]
fn a_side_that_left_before_the_start_has_no_share_in_the_result() {
    let mut table = Table::new(setup("mnk-3x3-3-3p", ".../.../x.. y -o", "ada bob cy", Timing::default()));
    table.act("cy", Action::Resign).unwrap();
    assert_eq!(table.result(), "[1.0, 0.0, 0.0] resignation");
}
