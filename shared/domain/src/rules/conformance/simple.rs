//! The check of [`Rules`].

use fastrand::Rng;

use super::{MOST_MOVES, MOVES_TRIED, Nonconformance, POSITIONS, check_reason, damaged, require, without_panic};
use crate::rules::Rules;

pub fn check_play<R: Rules>(rules: &R) -> Result<(), Nonconformance> {
    let mut checker = Checker { rules, rng: Rng::with_seed(1), line: Vec::new(), input: None, seen: 0 };
    while checker.seen < POSITIONS {
        if let Err(fault) = without_panic(|| checker.play_a_game()) {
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
            check_reason(&reason)?;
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
        for text in [damaged(&earlier, &mut self.rng), earlier] {
            self.input = Some(text.clone());
            if let Ok(mv) = rules.parse_move(state, &text) {
                let agree = rules.is_legal(state, &mv) == rules.legal_moves(state).contains(&mv);
                require(agree, || "`is_legal` and `legal_moves` disagree".to_owned())?;
            }
        }
        let text = damaged(position, &mut self.rng);
        self.input = Some(text.clone());
        rules.parse_position(&text).map_or(Ok(()), |state| self.check_state(&state))?;
        self.input = None;
        Ok(())
    }
}
