//! Bots search a script's game from what their seat knows.

use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::GameType;
use turnhall_domain::rules::Random;
use turnhall_script::Script;
use turnhall_search::{Answer, search_observation};

use crate::{LIARS_DICE, counting, game_type};

fn first_answer(game_type: &GameType) -> Answer {
    let start = game_type.set_up(&game_type.default_options(), &mut Random::seeded(0)).unwrap();
    search_observation(&start.observation(0), BotLevel::Medium, 1, &mut |_| false).unwrap()
}

#[test]
fn a_bot_that_searches_beats_one_that_does_not_at_liars_dice() {
    let game_type = game_type(&Script::new(LIARS_DICE, "").unwrap());
    let score = |seed: u64| {
        let mut position = game_type.set_up(&game_type.default_options(), &mut Random::seeded(seed)).unwrap();
        let strong = seed as usize % 2;
        while position.outcome().is_none() {
            let level = if position.turn() == strong { BotLevel::Advanced } else { BotLevel::Easy };
            let answer = search_observation(&position.observation(position.turn()), level, seed, &mut |_| false);
            position.play(&answer.unwrap().best_move).unwrap();
        }
        position.outcome().unwrap().scores[strong]
    };
    let wins: f64 = (0..30).map(score).sum();
    assert!(wins >= 24.0, "{wins} of 30");
}

#[test]
fn an_open_game_needs_no_sample_and_a_bot_that_cannot_search_still_moves() {
    let rules = "legalMoves: () => ['lose', 'win', 'draw'], play(s, { move }) { s.move = move; }, \
                 outcome: ({ move }) => move && { scores: [{ lose: 0, win: 1, draw: 0.5 }[move], 0], reason: 'done' },";
    let open = first_answer(&game_type(&counting("", rules)));
    assert_eq!((&*open.best_move, open.nodes), ("win", 100));
    for secrets in
        ["view: () => ({})", "view: () => ({}), sample() { throw 1; }", "view: () => ({}), sample() { for (;;); }"]
    {
        let answer = first_answer(&game_type(&counting("", &format!("{rules} {secrets}"))));
        assert!(answer.nodes == 0 && ["lose", "win", "draw"].contains(&&*answer.best_move), "{secrets}");
    }
}

#[test]
fn a_search_leaves_the_scripts_constants_alone() {
    let play = "play(s) { if (DECK.length < 2) throw 1; if (s.count++ == 0) s.deck = DECK; else s.deck.pop(); }";
    let script = counting("const DECK = [1, 2];", &format!("legalMoves: () => ['a', 'b'], {play}"));
    assert_eq!(first_answer(&game_type(&script)).nodes, 100);
}
