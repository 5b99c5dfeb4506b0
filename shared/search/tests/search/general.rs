//! Games with chance and secrets.

use std::ops::RangeInclusive;

use serde_json::Value;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::Position;
use turnhall_domain::registry::Registry;
use turnhall_domain::rules::{GeneralRules, MoveError, Outcome, Random};

use crate::{play_out, think};

/// The first seat takes a sure score of 0.6, or rolls a die and then guesses whether it was even.
struct Wager {
    shows_the_die: bool,
    samples: bool,
}

/// The die, once rolled, and the first seat's score.
type State = (Option<usize>, Option<f64>);

impl GeneralRules for Wager {
    type State = State;
    type Move = String;
    type View = State;

    fn name(&self) -> String {
        "wager".into()
    }
    fn title(&self) -> String {
        "Wager".into()
    }
    fn seats(&self) -> RangeInclusive<usize> {
        2..=2
    }
    fn set_up(&self, _: usize, _: &Value, _: &mut Random) -> State {
        (None, None)
    }
    fn movers(&self, _: &State) -> Vec<usize> {
        vec![0]
    }
    fn legal_moves(&self, (die, _): &State, _: usize) -> Vec<String> {
        if die.is_some() { ["even", "odd"] } else { ["take", "roll"] }.map(String::from).into()
    }
    fn parse_move(&self, text: &str) -> Result<String, MoveError> {
        Ok(text.into())
    }
    fn format_move(&self, text: &String) -> String {
        text.clone()
    }
    fn play(&self, (die, score): &mut State, _: usize, text: &String, random: &mut Random) {
        match &**text {
            "take" => *score = Some(0.6),
            "roll" => *die = Some(random.die(6)),
            guess => *score = die.map(|die| f64::from(u8::from((guess == "even") == (die % 2 == 0)))),
        }
    }
    fn outcome(&self, (_, score): &State) -> Option<Outcome> {
        score.map(|score| Outcome::new(vec![score, 1.0 - score], "settled"))
    }
    fn view(&self, &(die, score): &State, _: Option<usize>) -> State {
        (die.map(|die| if self.shows_the_die { die } else { 0 }), score)
    }
    fn has_secrets(&self) -> bool {
        !self.shows_the_die
    }
    fn sample(&self, view: &State, _: usize, _: &mut Random) -> Option<State> {
        self.samples.then_some(*view)
    }
}

fn first_moves(rules: Wager) -> Vec<String> {
    let mut registry = Registry::standard();
    registry.register(rules).unwrap();
    let start = registry.resolve("wager").unwrap().set_up(&Value::Null, &mut Random::seeded(0)).unwrap();
    let mut moves: Vec<_> = (0..12).map(|seed| think(&start, BotLevel::Hard, seed, 5000).best_move).collect();
    moves.sort();
    moves.dedup();
    moves
}

#[test]
fn a_bot_plans_on_a_roll_only_if_it_will_see_it() {
    assert_eq!(first_moves(Wager { shows_the_die: true, samples: true }), ["roll"]);
    assert_eq!(first_moves(Wager { shows_the_die: false, samples: true }), ["take"]);
}

#[test]
fn without_samples_a_bot_plays_at_random() {
    assert_eq!(first_moves(Wager { shows_the_die: true, samples: false }), ["roll", "take"]);
}

fn deal(seed: u64) -> Position {
    Registry::standard().resolve("hearts").unwrap().set_up(&Value::Null, &mut Random::seeded(seed)).unwrap()
}

#[test]
fn every_level_plays_a_deal_of_hearts_to_its_end() {
    for level in BotLevel::NAMED {
        assert_eq!(play_out(deal(1), &[level; 4], 1, 20).len(), 4);
    }
}

#[test]
fn a_bot_with_secrets_thinks_as_long_when_it_has_no_choice() {
    let mut position = deal(1);
    while position.legal_moves().len() > 1 {
        position.play(&position.legal_moves()[0]).unwrap();
    }
    let answer = think(&position, BotLevel::Hard, 1, 200);
    assert_eq!((&*answer.best_move, answer.nodes), ("2C", 200));
}
