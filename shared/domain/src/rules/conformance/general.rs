//! The check of [`GeneralRules`].

use fastrand::Rng;
use serde_json::Value;

use super::{MOST_MOVES, MOVES_TRIED, Nonconformance, POSITIONS, check_reason, damaged, require, without_panic};
use crate::rules::{GeneralRules, MOST_SEATS, MoveView, Outcome, Random, Transcript, TranscriptStep, options};

/// The chance, at each step of a game of three or more, that a seat tries to withdraw.
const WITHDRAWALS: f64 = 0.02;

pub fn check_play<R: GeneralRules>(rules: &R) -> Result<(), Nonconformance> {
    let (rng, random) = (Rng::with_seed(1), Random::seeded(2));
    let mut checker =
        Checker { rules, rng, random, game: Transcript::default(), out: Vec::new(), action: None, seen: 0 };
    // Registering reports a range that is out of bounds.
    let mut seat_counts = rules.seats().take(MOST_SEATS).filter(|seats| (2..=MOST_SEATS).contains(seats)).cycle();
    while let Some(seats) = seat_counts.next().filter(|_| checker.seen < POSITIONS) {
        if let Err(fault) = without_panic(|| checker.play_a_game(seats)) {
            let action = checker.action.map(|action| format!(", when {action}")).unwrap_or_default();
            return Err(Nonconformance(format!("{fault}{action}, after this game:\n{}", checker.game.text())));
        }
    }
    Ok(())
}

struct Checker<'a, R> {
    rules: &'a R,
    rng: Rng,
    random: Random,
    game: Transcript,
    /// The seats that have withdrawn.
    out: Vec<usize>,
    /// What is being tried, and is not in the transcript yet.
    action: Option<String>,
    seen: usize,
}

impl<R: GeneralRules> Checker<'_, R> {
    fn play_a_game(&mut self, seats: usize) -> Result<(), String> {
        let rules = self.rules;
        let options = options::with_defaults(rules.options_schema().as_ref(), Value::Null);
        self.out.clear();
        self.game = Transcript {
            game_type: rules.name(),
            rules_version: rules.version(),
            players: rules.sides(seats),
            options: options.clone(),
            ..Transcript::default()
        };
        let mut state = rules.set_up(seats, &options, &mut self.random);
        let draws = self.game.draws.insert(self.random.take_draws());
        let replayed = Random::replay(draws, |random| rules.set_up(seats, &options, random));
        let mut replayed = replayed.map_err(|error| error.to_string())?;
        while self.game.steps.len() < MOST_MOVES {
            self.seen += 1;
            let is_same = self.views(&state)? == self.views(&replayed)?
                && rules.movers(&state) == rules.movers(&replayed)
                && rules.outcome(&state) == rules.outcome(&replayed);
            require(is_same, || "the same moves and chance gave two states".to_owned())?;
            if let Some(outcome) = rules.outcome(&state) {
                return check_outcome(&outcome, seats);
            }
            let movers = rules.movers(&state);
            let seat = *self.rng.choice(&movers).ok_or("there is neither a mover nor an outcome")?;
            movers.iter().try_for_each(|&mover| self.check_mover(&state, mover))?;
            if seats - self.out.len() > 2 && self.rng.f64() < WITHDRAWALS {
                self.withdraw(&mut state, &mut replayed)?;
            } else {
                self.play(&mut state, &mut replayed, seat)?;
            }
        }
        Ok(())
    }

    fn play(&mut self, state: &mut R::State, replayed: &mut R::State, seat: usize) -> Result<(), String> {
        let rules = self.rules;
        let mv = self.rng.choice(rules.legal_moves(state, seat)).ok_or("the legal moves change between calls")?;
        let text = rules.format_move(&mv);
        let bad_input = damaged(&text, &mut self.rng);
        self.action = Some(format!("seat {seat} sends {bad_input:?}"));
        if let Ok(read) = rules.parse_move(&bad_input) {
            rules.why_illegal(&rules.view(state, Some(seat)), &read);
        }
        self.action = Some(format!("seat {seat} plays {text:?}"));
        for viewer in self.viewers().filter(|&viewer| viewer != Some(seat)) {
            rules.view_move(state, seat, &mv, viewer);
        }
        rules.play(state, seat, &mv, &mut self.random);
        let draws = self.random.take_draws();
        Random::replay(&draws, |random| rules.play(replayed, seat, &mv, random)).map_err(|error| error.to_string())?;
        self.game.steps.push(TranscriptStep::Move { seat, text, draws });
        self.action = None;
        Ok(())
    }

    fn withdraw(&mut self, state: &mut R::State, replayed: &mut R::State) -> Result<(), String> {
        let playing: Vec<_> = self.viewers().flatten().filter(|seat| !self.out.contains(seat)).collect();
        let seat = self.rng.choice(playing).unwrap_or_default();
        self.action = Some(format!("seat {seat} withdraws"));
        if self.rules.withdraw(state, seat) {
            self.rules.withdraw(replayed, seat);
            self.out.push(seat);
            self.game.steps.push(TranscriptStep::Withdrawal { withdrawn: seat });
        } else {
            let is_unchanged = self.views(state)? == self.views(replayed)?;
            require(is_unchanged, || "`withdraw` refused, and changed the state".to_owned())?;
        }
        self.action = None;
        Ok(())
    }

    fn check_mover(&mut self, state: &R::State, seat: usize) -> Result<(), String> {
        let rules = self.rules;
        require(seat < self.game.players.len(), || format!("the mover {seat} is no seat"))?;
        require(!self.out.contains(&seat), || format!("seat {seat} is a mover after it has withdrawn"))?;
        let mut moves = rules.legal_moves(state, seat);
        require(!moves.is_empty(), || format!("seat {seat} is a mover, and has no legal move"))?;
        self.rng.shuffle(&mut moves);
        for mv in moves.iter().take(MOVES_TRIED) {
            let text = rules.format_move(mv);
            require(!["", MoveView::HIDDEN].contains(&&*text), || format!("{text:?} cannot be the text of a move"))?;
            let reads_back = rules.parse_move(text.trim()).is_ok_and(|read| read == *mv);
            require(reads_back, || format!("`parse_move` does not read {text:?} back"))?;
            require(moves.iter().filter(|other| *other == mv).count() == 1, || format!("{text:?} is listed twice"))?;
        }
        let is_legal = rules.timeout_move(state, seat).is_none_or(|mv| moves.contains(&mv));
        require(is_legal, || format!("the `timeout_move` of seat {seat} is not legal"))?;
        self.check_sample(state, seat, &moves)
    }

    fn check_sample(&mut self, state: &R::State, seat: usize, moves: &[R::Move]) -> Result<(), String> {
        let (rules, view) = (self.rules, self.view(state, Some(seat))?);
        let read = serde_json::from_value(view.clone());
        let read = read.map_err(|error| format!("the view of seat {seat} does not read back: {error}"))?;
        let Some(sampled) = rules.sample(&read, seat, &mut Random::seeded(self.rng.u64(..))) else { return Ok(()) };
        let fault = |what: &str| format!("a state sampled from the view of seat {seat} has {what}");
        require(self.view(&sampled, Some(seat))? == view, || fault("another view"))?;
        require(rules.movers(&sampled) == rules.movers(state), || fault("other movers"))?;
        let sampled_moves = rules.legal_moves(&sampled, seat);
        let are_same = sampled_moves.len() == moves.len() && moves.iter().all(|mv| sampled_moves.contains(mv));
        require(are_same, || fault("other legal moves, so these give away a secret"))
    }

    fn viewers(&self) -> impl Iterator<Item = Option<usize>> + use<R> {
        (0..self.game.players.len()).map(Some).chain([None])
    }

    fn views(&self, state: &R::State) -> Result<Vec<Value>, String> {
        self.viewers().map(|seat| self.view(state, seat)).collect()
    }

    fn view(&self, state: &R::State, seat: Option<usize>) -> Result<Value, String> {
        serde_json::to_value(self.rules.view(state, seat)).map_err(|error| format!("a view is no JSON: {error}"))
    }
}

fn check_outcome(Outcome { scores, reason, points }: &Outcome, seats: usize) -> Result<(), String> {
    check_reason(reason)?;
    let are_scores = scores.len() == seats && scores.iter().all(|score| (0.0..=1.0).contains(score));
    require(are_scores, || format!("the scores {scores:?} are not from 0 to 1 for each seat"))?;
    let are_points = [0, seats].contains(&points.len()) && points.iter().all(|points| points.is_finite());
    require(are_points, || format!("the points {points:?} are not a number for each seat"))
}
