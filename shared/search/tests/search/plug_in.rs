//! Games that the search knows nothing about.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use turnhall_domain::bot_level::BotLevel::{self, Advanced, Easy, Hard, Medium, Novice};
use turnhall_domain::game_type::Position;
use turnhall_domain::registry::Registry;
use turnhall_domain::rules::{MoveError, Outcome, PositionError, Rules};
use turnhall_search::Searcher;

use crate::{connect_four, match_points, play_out, search, start, think};

/// Take one to three stones; whoever takes the last wins.
struct Nim {
    players: usize,
    /// Taking this many earns another move.
    moves_again_on: Option<u8>,
}

impl Rules for Nim {
    /// The stones left and the seat to move, which stays on the winner.
    type State = (u8, usize);
    type Move = u8;

    fn name(&self) -> String {
        "nim".into()
    }
    fn title(&self) -> String {
        "Nim".into()
    }
    fn sides(&self) -> Vec<String> {
        (0..self.players).map(|seat| seat.to_string()).collect()
    }
    fn start(&self) -> (u8, usize) {
        (21, 0)
    }
    fn parse_position(&self, text: &str) -> Result<(u8, usize), PositionError> {
        Ok((text.parse().map_err(|_| PositionError::new("write the stones left"))?, 0))
    }
    fn format_position(&self, (stones, _): &(u8, usize)) -> String {
        stones.to_string()
    }
    fn turn(&self, &(_, turn): &(u8, usize)) -> usize {
        turn
    }
    fn legal_moves(&self, &(stones, _): &(u8, usize)) -> Vec<u8> {
        (1..=stones.min(3)).collect()
    }
    fn parse_move(&self, _: &(u8, usize), text: &str) -> Result<u8, MoveError> {
        text.parse().map_err(|_| MoveError::Malformed("write how many stones to take".into()))
    }
    fn format_move(&self, taken: &u8) -> String {
        taken.to_string()
    }
    fn play(&self, (stones, turn): &mut (u8, usize), &taken: &u8) {
        *stones -= taken;
        if *stones > 0 && self.moves_again_on != Some(taken) {
            *turn = (*turn + 1) % self.players;
        }
    }
    fn outcome(&self, &(stones, turn): &(u8, usize)) -> Option<Outcome> {
        (stones == 0).then(|| Outcome::win(self.players, turn, "last-stone"))
    }
}

fn heap(players: usize, moves_again_on: Option<u8>, stones: u8) -> Position {
    let mut registry = Registry::standard();
    registry.register(Nim { players, moves_again_on }).unwrap();
    registry.resolve("nim").unwrap().position(&stones.to_string()).unwrap()
}

#[test]
fn hard_plays_nim_perfectly() {
    for stones in 1..=21 {
        let answer =
            Searcher::default().search(&heap(2, None, stones), Hard, 0, &mut |nodes| nodes > 5_000_000).unwrap();
        let rounds = i32::from(stones / 4);
        match stones % 4 {
            0 => assert_eq!(answer.win_in, Some(-rounds), "{stones}"),
            spare => assert_eq!((answer.best_move, answer.win_in), (spare.to_string(), Some(rounds + 1))),
        }
    }
    assert_eq!(play_out(heap(2, None, 21), &[Hard, Easy], 1, 100_000), [1.0, 0.0]);
}

#[test]
fn a_side_may_move_several_times_running() {
    for level in [Medium, Hard] {
        let answer = think(&heap(2, Some(3), 8), level, 0, 1000);
        assert_eq!((answer.line.join(" ").as_str(), answer.win_in), ("3 3 2", Some(3)));
    }
}

#[test]
fn with_three_players_only_a_win_is_called_forced() {
    assert_eq!(think(&heap(3, None, 3), Hard, 0, 0).win_in, Some(1));
    for (players, stones) in (4..=12).flat_map(|stones| [(3, stones), (11, stones)]) {
        assert_eq!(think(&heap(players, None, stones), Hard, 0, u64::MAX).win_in, None, "{players} {stones}");
    }
    assert_eq!(think(&heap(3, Some(3), 5), Hard, 0, u64::MAX).win_in, Some(2));
}

#[test]
fn a_draw_is_proven_from_the_rules_alone() {
    let answer = Searcher::default().search_by_rules(&start("tic-tac-toe"), Hard, 0, &mut |_| false).unwrap();
    assert_eq!((answer.evaluation, answer.win_in, answer.line.len()), (0, None, 9));
}

#[test]
fn no_level_hands_over_a_win_even_when_stopped_early() {
    for level in [Novice, Medium, Advanced, Hard] {
        for nodes in 0..40 {
            assert_eq!(think(&heap(2, None, 3), level, nodes, nodes).best_move, "3");
            assert_eq!(think(&heap(2, None, 5), level, nodes, nodes).best_move, "1", "{level} {nodes}");
            assert_ne!(think(&heap(3, None, 6), level, nodes, nodes).best_move, "3", "{level} {nodes}");
        }
    }
}

#[test]
fn each_level_beats_the_one_beneath() {
    for pair in BotLevel::NAMED.windows(2) {
        let total = match_points(&connect_four::start(), pair, 12, 200_000);
        assert!(total >= 8.0, "{pair:?}: {total} of 12");
    }
}

#[test]
fn the_lower_levels_stop_by_themselves_and_the_seed_alone_varies_the_play() {
    for level in [Novice, Medium, Advanced] {
        let answer = |seed| think(&connect_four::start(), level, seed, u64::MAX);
        assert_eq!(answer(1), answer(1));
        // A good search opens in the middle whatever its seed, and varies later.
        assert!((0..8).map(|seed| answer(seed).line).collect::<HashSet<_>>().len() > 1, "{level}");
    }
    assert_eq!(think(&connect_four::start(), Medium, 0, u64::MAX).depth, 3);
}

/// Two sides pass for ever, in as many ways as they are given.
struct Endless {
    passes: u32,
    played: Arc<AtomicU64>,
}

impl Rules for Endless {
    type State = usize;
    type Move = u32;

    fn name(&self) -> String {
        "endless".into()
    }
    fn title(&self) -> String {
        "Endless".into()
    }
    fn sides(&self) -> Vec<String> {
        vec!["first".into(), "second".into()]
    }
    fn start(&self) -> usize {
        0
    }
    fn parse_position(&self, _: &str) -> Result<usize, PositionError> {
        Ok(0)
    }
    fn format_position(&self, turn: &usize) -> String {
        turn.to_string()
    }
    fn turn(&self, &turn: &usize) -> usize {
        turn
    }
    fn legal_moves(&self, _: &usize) -> Vec<u32> {
        (0..self.passes).collect()
    }
    fn parse_move(&self, _: &usize, text: &str) -> Result<u32, MoveError> {
        text.parse().map_err(|_| MoveError::Malformed("write a number".into()))
    }
    fn format_move(&self, pass: &u32) -> String {
        pass.to_string()
    }
    fn play(&self, turn: &mut usize, _: &u32) {
        self.played.fetch_add(1, Relaxed);
        *turn = 1 - *turn;
    }
    fn outcome(&self, _: &usize) -> Option<Outcome> {
        None
    }
}

fn endless(passes: u32) -> (Position, Arc<AtomicU64>) {
    let (mut registry, played) = (Registry::standard(), Arc::default());
    registry.register(Endless { passes, played: Arc::clone(&played) }).unwrap();
    (registry.resolve("endless").unwrap().start(), played)
}

#[test]
fn an_endless_game_is_answered_however_wide() {
    for (passes, level) in [1, 2, 30_000].into_iter().flat_map(|passes| [(passes, Medium), (passes, Hard)]) {
        let answer = search(&endless(passes).0, level, 0, 100_000).unwrap();
        assert_eq!((answer.evaluation, answer.win_in), (0, None), "{passes} {level}");
    }
}

#[test]
fn the_caller_is_asked_between_moves_since_they_may_be_slow() {
    for (passes, level) in [(5, Medium), (5, Hard), (50, Medium), (50, Hard)] {
        let (position, played) = endless(passes);
        let mut runs = Vec::new();
        let answer = Searcher::with_table_size(0).search(&position, level, 0, &mut |nodes| {
            runs.push(played.swap(0, Relaxed));
            nodes >= 20_000
        });
        // The floor comes before the first question.
        assert!(runs[1..].iter().all(|&run| run <= 1), "{passes} {level}");
        assert!(played.load(Relaxed) <= answer.unwrap().line.len() as u64);
    }
}
