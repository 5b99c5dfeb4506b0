use turnhall_domain::decide::Action;
use turnhall_domain::game::*;

use crate::table::{Table, position, setup};

#[test]
fn undo_and_redo_restore_every_position_of_a_long_game() {
    let mut table = Table::new(setup("chess", "", "ada ada", Timing::default()));
    let mut rng = fastrand::Rng::with_seed(1);
    let mut positions = vec![position(&table.game).text()];
    for _ in 0..100 {
        let text = rng.choice(position(&table.game).legal_moves()).unwrap();
        positions.push(position(&table.play(&text).game).text());
    }
    for steps in 1..=100 {
        table.act("ada", Action::Undo { steps }).unwrap();
        assert_eq!(position(&table.game).text(), positions[100 - steps]);
        table.act("ada", Action::Redo { steps }).unwrap();
        assert_eq!(position(&table.game).text(), positions[100]);
    }
}

#[test]
fn undo_restores_the_count_of_repetitions() {
    let mut table = Table::new(setup("chess", "", "ada ada", Timing::default()));
    table.play("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 e4").act("ada", Action::Undo { steps: 1 }).unwrap();
    assert_eq!(table.game.claimable_draw().as_deref(), Some("threefold-repetition"));
}

#[test]
fn against_a_bot_a_step_is_a_move_and_its_reply() {
    let mut table = Table::new(setup("gomoku", "", "bot ada", Timing::default()));
    table.play("a1 b1 c1 d1 e1");
    assert_eq!(table.act("ada", Action::Undo { steps: 3 }), Err(Refusal::NothingToUndo(2)));
    table.act("ada", Action::Undo { steps: 2 }).unwrap();
    table.act("ada", Action::Redo { steps: 1 }).unwrap();
    assert_eq!((table.game.plies().len(), table.game.redoable_plies()), (3, 2));
    assert_eq!(table.play("h8").act("ada", Action::Redo { steps: 1 }), Err(Refusal::NothingToRedo(0)));
}

#[test]
fn a_game_takes_only_so_many_events_besides_its_moves_and_can_still_be_finished() {
    let mut table = Table::new(setup("tic-tac-toe", "", "ada ada", Timing::default()));
    table.play("a1");
    for _ in 0..1000 {
        table.act("ada", Action::Undo { steps: 1 }).unwrap();
        table.act("ada", Action::Redo { steps: 1 }).unwrap();
    }
    assert_eq!(table.act("ada", Action::Undo { steps: 1 }), Err(Refusal::TooManyNonMoveEvents));
    assert_eq!(table.play("b1 a2 b2 a3").result(), "[1.0, 0.0] line");
}
