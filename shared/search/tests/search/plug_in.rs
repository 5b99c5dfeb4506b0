//! A game that the search knows nothing about.

use turnhall_domain::bot_level::BotLevel::{Easy, Hard, Medium};
use turnhall_domain::rules::{MoveError, Outcome, Position, PositionError, Registry, Rules};

use crate::{play_out, think};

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
    for stones in 1..=17 {
        let answer = think(&heap(2, None, stones), Hard, 0, 1_000_000);
        let rounds = i32::from(stones / 4);
        match stones % 4 {
            0 => assert_eq!(answer.win_in, Some(-rounds), "{stones}"),
            spare => assert_eq!((answer.best_move, answer.win_in), (spare.to_string(), Some(rounds + 1))),
        }
    }
    assert_eq!(play_out(heap(2, None, 17), &[Hard, Easy], 1, 1_000_000), [1.0, 0.0]);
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
    assert_eq!(think(&heap(3, None, 5), Hard, 0, 1000).win_in, None);
}
