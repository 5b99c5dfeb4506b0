//! Plays random games to see that a [`Rules`] keeps the promises which the server relies on.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::registry::is_kebab_case;
use super::{Registry, Rules, quote};

/// Games are begun until so many positions have been seen.
const POSITIONS: usize = 2000;
const MOST_MOVES: usize = 500;
/// Of a position's legal moves, so that a wide game takes no longer than a narrow one.
const MOVES_TRIED: usize = 12;
const RUBBISH: [&str; 9] = ["", "0", "-1", "/", "z", "é♞", "\0", "99999999999999999999", "a1 a1 a1 a1 a1 a1 a1"];

/// A promise of [`Rules`] that was broken. Its message says which, and how to get there.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Nonconformance(String);

/// As its message, which is then what a failed test prints.
impl fmt::Debug for Nonconformance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Checks a game's rules, for a test to call. It plays the same random games every time.
///
/// It finds names that the server would refuse, positions and moves that do not read back, a game that is stuck
/// without an outcome, play that differs when it is repeated, and parsers that panic on bad input. Whether these are
/// the right rules for your game is for your own tests.
pub fn check(rules: impl Rules) -> Result<(), Nonconformance> {
    check_play(&rules)?;
    Registry::standard().register(rules).map_err(|error| Nonconformance(error.to_string()))
}

fn check_play<R: Rules>(rules: &R) -> Result<(), Nonconformance> {
    let mut checker = Checker { rules, rng: Rng::with_seed(1), line: Vec::new(), input: None, seen: 0 };
    while checker.seen < POSITIONS {
        let outcome = catch_unwind(AssertUnwindSafe(|| checker.play_a_game()));
        if let Err(fault) = outcome.unwrap_or_else(|_| Err("the rules panicked".to_owned())) {
            let input = checker.input.map(|text| format!(", given {text:?}")).unwrap_or_default();
            return Err(Nonconformance(format!("{fault}, after the moves [{}]{input}", checker.line.join(" "))));
        }
    }
    Ok(())
}

struct Checker<'a, R> {
    rules: &'a R,
    rng: Rng,
    /// The moves of the game so far.
    line: Vec<String>,
    /// The bad input that is being tried.
    input: Option<String>,
    seen: usize,
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

impl<R: Rules> Checker<'_, R> {
    fn play_a_game(&mut self) -> Result<(), String> {
        let rules = self.rules;
        self.line.clear();
        let (mut state, mut replayed) = (rules.start(), rules.start());
        require(rules.outcome(&state).is_none(), || "the game is over at its start".to_owned())?;
        while self.line.len() < MOST_MOVES {
            self.seen += 1;
            let position = rules.format_position(&state);
            require(position == rules.format_position(&replayed), || "the same moves gave two positions".to_owned())?;
            self.check_state(&state)?;
            self.check_withdrawal(&state)?;
            self.try_bad_input(&state, &position)?;
            let Some(mv) = self.rng.choice(rules.legal_moves(&state)).filter(|_| rules.outcome(&state).is_none())
            else {
                break;
            };
            self.line.push(rules.format_move(&mv));
            let before = state.clone();
            rules.play(&mut state, &mv);
            rules.play(&mut replayed, &mv);
            rules.details(&before, &mv, &state);
        }
        Ok(())
    }

    fn check_state(&mut self, state: &R::State) -> Result<(), String> {
        let (rules, seats) = (self.rules, self.rules.sides().len());
        let position = rules.format_position(state);
        require(rules.turn(state) < seats, || "`turn` is no seat".to_owned())?;
        let read = rules.parse_position(position.trim());
        let read = read.map_err(|error| format!("`parse_position` refuses {position:?}: {error}"))?;
        let is_same = rules.format_position(&read) == position && rules.turn(&read) == rules.turn(state);
        require(is_same, || format!("{position:?} reads back as another position"))?;

        let outcome = rules.outcome(state);
        for reason in outcome.iter().map(|it| it.reason.clone()).chain(rules.claimable_draw(state)) {
            require(is_kebab_case(&reason), || format!("the reason {} is not kebab-case", quote(&reason)))?;
        }
        if let Some(outcome) = outcome {
            let are_scores = outcome.scores.iter().all(|score| [0.0, 0.5, 1.0].contains(score));
            let fault = || format!("the scores {:?} are not 0, 0.5 or 1 for each seat", outcome.scores);
            return require(are_scores && outcome.scores.len() == seats, fault);
        }

        let mut moves = rules.legal_moves(state);
        require(!moves.is_empty(), || "there is neither a legal move nor an outcome".to_owned())?;
        self.rng.shuffle(&mut moves);
        for mv in moves.iter().take(MOVES_TRIED) {
            let text = rules.format_move(mv);
            let is_word = !text.is_empty() && !text.contains(char::is_whitespace);
            require(is_word, || format!("the move {text:?} is not one word, as a saved game needs"))?;
            let reads_back = rules.parse_move(state, &text).is_ok_and(|read| read == *mv);
            require(reads_back, || format!("`parse_move` does not read {text:?} back"))?;
            require(rules.is_legal(state, mv), || format!("`is_legal` refuses the legal move {text:?}"))?;
            require(moves.iter().filter(|other| *other == mv).count() == 1, || format!("{text:?} is listed twice"))?;
        }
        Ok(())
    }

    fn check_withdrawal(&mut self, state: &R::State) -> Result<(), String> {
        let (rules, mut after) = (self.rules, state.clone());
        let seat = self.rng.usize(..rules.sides().len());
        rules.can_win(state, seat);
        if rules.outcome(state).is_some() {
            return Ok(());
        }
        if !rules.withdraw(&mut after, seat) {
            let is_unchanged = rules.format_position(&after) == rules.format_position(state);
            return require(is_unchanged, || "`withdraw` refused, and changed the position".to_owned());
        }
        let moves_on = rules.turn(&after) != seat || rules.outcome(&after).is_some();
        require(moves_on, || format!("seat {seat} is to move after it has withdrawn"))?;
        self.check_state(&after)
    }

    /// Whatever a parser accepts must be as sound as what play gives.
    fn try_bad_input(&mut self, state: &R::State, position: &str) -> Result<(), String> {
        let rules = self.rules;
        let earlier = self.rng.choice(&self.line).cloned().unwrap_or_default();
        for text in [self.damaged(&earlier), earlier] {
            self.input = Some(text.clone());
            if let Ok(mv) = rules.parse_move(state, &text) {
                let agree = rules.is_legal(state, &mv) == rules.legal_moves(state).contains(&mv);
                require(agree, || "`is_legal` and `legal_moves` disagree".to_owned())?;
            }
        }
        let text = self.damaged(position);
        self.input = Some(text.clone());
        rules.parse_position(&text).map_or(Ok(()), |state| self.check_state(&state))?;
        self.input = None;
        Ok(())
    }

    fn damaged(&mut self, text: &str) -> String {
        let characters: Vec<_> = text.chars().collect();
        let rubbish = self.rng.choice(RUBBISH).unwrap_or_default().to_owned();
        let insert = self.rng.choice(&characters).filter(|_| self.rng.bool()).map_or(rubbish, char::to_string);
        let (start, rest) = characters.split_at(self.rng.usize(..=characters.len()));
        let dropped = self.rng.choice([0, 1, 1, rest.len()]).unwrap_or_default();
        let text = String::from_iter(start) + &insert + &String::from_iter(rest.iter().skip(dropped));
        text.trim().to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::check_play;
    use crate::chess::Chess;
    use crate::grid::Grid;

    #[test]
    fn the_built_in_games_conform() {
        check_play(&Chess).unwrap();
        for grid in [Grid::TIC_TAC_TOE, Grid::GOMOKU, Grid::from_dimensions("5x4-3-4p").unwrap()] {
            check_play(&grid).unwrap();
        }
    }
}
