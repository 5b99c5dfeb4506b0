//! A plugged-in game that panics.

use std::time::Duration;

use turnhall_domain::rules::{MoveError, Outcome, PositionError, Registry, Rules};
use turnhall_runtime::Clock;
use turnhall_store::live::Live;
use turnhall_testkit::{Stores, on_both_back_ends};

use super::rig::Replica;
use crate::MIGRATIONS;

const CLOCK: Duration = Duration::from_secs(10);

/// Panics when a flag falls.
struct Faulty;

impl Rules for Faulty {
    type State = usize;
    type Move = u8;

    fn name(&self) -> String {
        "faulty".into()
    }
    fn title(&self) -> String {
        self.name()
    }
    fn sides(&self) -> Vec<String> {
        vec!["first".into(), "second".into()]
    }
    fn start(&self) -> usize {
        0
    }
    fn parse_position(&self, text: &str) -> Result<usize, PositionError> {
        Ok(text.parse().unwrap())
    }
    fn format_position(&self, played: &usize) -> String {
        played.to_string()
    }
    fn turn(&self, played: &usize) -> usize {
        played % 2
    }
    fn legal_moves(&self, _: &usize) -> Vec<u8> {
        vec![0]
    }
    fn parse_move(&self, _: &usize, text: &str) -> Result<u8, MoveError> {
        Ok(text.parse().unwrap())
    }
    fn format_move(&self, digit: &u8) -> String {
        digit.to_string()
    }
    fn play(&self, played: &mut usize, _: &u8) {
        *played += 1;
    }
    fn outcome(&self, _: &usize) -> Option<Outcome> {
        None
    }
    fn can_win(&self, _: &usize, _: usize) -> bool {
        panic!("a fault in the rules")
    }
}

on_both_back_ends!(the_sweep_passes_over_a_game_whose_rules_panic);

async fn the_sweep_passes_over_a_game_whose_rules_panic(stores: Stores) {
    let mut registry = Registry::standard();
    registry.register(Faulty).unwrap();
    let (database, clock) = (stores.migrated(&MIGRATIONS).await, Clock::manual());
    let replica = Replica::with_registry(database, Live::in_process(), &clock, registry).await;
    let faulty = replica.start_timed_of("faulty", CLOCK.as_secs(), 0).await;
    let sound = replica.start_timed(CLOCK.as_secs(), 0).await;
    clock.advance(CLOCK);
    replica.sweep().await;
    assert!(replica.has_ended(&sound).await);
    assert!(!replica.has_ended(&faulty).await);
}
