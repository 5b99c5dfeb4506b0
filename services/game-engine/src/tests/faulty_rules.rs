//! A plugged-in game that panics, or that a replica lacks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use turnhall_domain::registry::Registry;
use turnhall_domain::rules::{MoveError, Outcome, PositionError, Rules};
use turnhall_runtime::Clock;
use turnhall_store::live::Live;
use turnhall_testkit::{Stores, on_both_back_ends};

use super::rig::Replica;
use crate::MIGRATIONS;

const CLOCK: Duration = Duration::from_secs(10);

/// Panics when a flag falls and, once broken, whenever a game is shown or played.
#[derive(Clone, Default)]
struct Faulty {
    broken: Arc<AtomicBool>,
}

impl Faulty {
    fn check(&self) {
        assert!(!self.broken.load(Relaxed), "a fault in the rules");
    }

    async fn replica(&self, stores: &Stores, live: Live, clock: &Clock) -> Replica {
        let mut registry = Registry::standard();
        registry.register(self.clone()).unwrap();
        Replica::with_registry(stores.migrated(&MIGRATIONS).await, live, clock, registry).await
    }
}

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
        self.check();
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
        self.check();
        *played += 1;
    }
    fn outcome(&self, _: &usize) -> Option<Outcome> {
        None
    }
    fn can_win(&self, _: &usize, _: usize) -> bool {
        panic!("a fault in the rules")
    }
}

on_both_back_ends!(
    the_sweep_passes_over_a_game_whose_rules_panic,
    the_lobby_and_lists_pass_over_a_game_whose_rules_are_missing_or_panic,
    a_removal_passes_over_an_unreadable_game_and_is_retried_there,
    a_panic_in_the_rules_does_not_reach_whoever_brings_a_hint,
);

async fn the_sweep_passes_over_a_game_whose_rules_panic(stores: Stores) {
    let clock = Clock::manual();
    let replica = Faulty::default().replica(&stores, Live::in_process(), &clock).await;
    let faulty = replica.start_timed_of("faulty", CLOCK.as_secs(), 0).await;
    let sound = replica.start_timed(CLOCK.as_secs(), 0).await;
    clock.advance(CLOCK);
    replica.sweep().await;
    assert!(replica.has_ended(&sound).await);
    assert!(!replica.has_ended(&faulty).await);
}

async fn the_lobby_and_lists_pass_over_a_game_whose_rules_are_missing_or_panic(stores: Stores) {
    let [lacking] = Replica::unlinked(&stores).await;
    let rules = Faulty::default();
    let panicking = rules.replica(&stores, Live::in_process(), &lacking.clock).await;
    let sound = panicking.open_room("gomoku").await;
    panicking.open_room("faulty").await;
    rules.broken.store(true, Relaxed);
    for replica in [lacking, panicking] {
        assert_eq!(replica.lobby().await, [sound.as_str()]);
        let listed: Vec<String> = replica.list().await.unwrap().into_iter().map(|game| game.id).collect();
        assert_eq!(listed, [sound.as_str()]);
    }
}

async fn a_removal_passes_over_an_unreadable_game_and_is_retried_there(stores: Stores) {
    let [lacking] = Replica::unlinked(&stores).await;
    let knowing = Faulty::default().replica(&stores, Live::in_process(), &lacking.clock).await;
    let (unreadable, sound) = (knowing.start_game("faulty").await, knowing.start_game("gomoku").await);
    lacking.ban("ann").await;
    assert_eq!(lacking.retry_removals().await, 1);
    assert!(lacking.has_ended(&sound).await);
    assert!(!lacking.has_ended(&unreadable).await);

    for due in [1, 0] {
        knowing.clock.advance(Duration::from_secs(8));
        knowing.pulse().await;
        assert_eq!(knowing.retry_removals().await, due);
        assert!(knowing.has_ended(&unreadable).await);
    }
}

async fn a_panic_in_the_rules_does_not_reach_whoever_brings_a_hint(stores: Stores) {
    let (rules, live, clock) = (Faulty::default(), Live::in_process(), Clock::manual());
    let playing = Faulty::default().replica(&stores, live.clone(), &clock).await;
    let watching = rules.replica(&stores, live, &clock).await;
    let id = playing.start_game("faulty").await;
    let mut watcher = watching.watch(&id, Some(1), "").await;
    rules.broken.store(true, Relaxed);
    // In one process, an announcement is brought by whoever announces it.
    playing.play(&id, 1, "0").await;

    rules.broken.store(false, Relaxed);
    watching.check_watched().await;
    watcher.check_events([2]).await;
}
