//! Plays a general game quickly for the bots, from what one seat knows of it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::rules::{GeneralRules, MoveView, Outcome, Random};

/// The states that a seat cannot tell apart.
pub trait InformationSet {
    /// One of them at random, if the rules can give one.
    fn sample(&self, random: &mut Random) -> Option<Box<dyn Sample + '_>>;
}

/// A state that may be the real one.
pub trait Sample {
    /// Picks the next mover, which is the observer whenever it can move, and puts a key for each of its moves in `keys`.
    /// A move has the same key in every sample. Returns nothing once the game is over.
    fn next_choice(&mut self, keys: &mut Vec<u64>) -> Option<usize>;

    /// The canonical spelling of a move of that choice.
    fn format_move(&self, index: usize) -> Option<String>;

    /// Makes a move of that choice. Returns a key for what a spectator saw of it, and of the chance that it drew.
    fn play(&mut self, index: usize, random: &mut Random) -> u64;

    /// Plays on at random, for at most so many moves.
    fn play_out(&mut self, most_moves: usize, random: &mut Random) -> Option<Outcome>;
}

pub(crate) fn typed<R: GeneralRules>(rules: Arc<R>, view: R::View, seat: usize) -> Box<dyn InformationSet> {
    Box::new(TypedSet { rules, view, seat })
}

struct TypedSet<R: GeneralRules> {
    rules: Arc<R>,
    view: R::View,
    seat: usize,
}

impl<R: GeneralRules> InformationSet for TypedSet<R> {
    fn sample(&self, random: &mut Random) -> Option<Box<dyn Sample + '_>> {
        let Self { rules, view, seat } = self;
        let state = rules.sample(view, *seat, random)?;
        Some(Box::new(TypedSample { rules: &**rules, state, observer: *seat, mover: *seat, moves: Vec::new() }))
    }
}

struct TypedSample<'a, R: GeneralRules> {
    rules: &'a R,
    state: R::State,
    observer: usize,
    mover: usize,
    moves: Vec<R::Move>,
}

impl<R: GeneralRules> TypedSample<'_, R> {
    fn find_moves(&mut self) -> Option<usize> {
        let movers = self.rules.movers(&self.state);
        self.mover = if movers.contains(&self.observer) { self.observer } else { *movers.first()? };
        self.moves = self.rules.legal_moves(&self.state, self.mover);
        (!self.moves.is_empty()).then_some(self.mover)
    }
}

impl<R: GeneralRules> Sample for TypedSample<'_, R> {
    fn next_choice(&mut self, keys: &mut Vec<u64>) -> Option<usize> {
        if self.rules.outcome(&self.state).is_some() {
            return None;
        }
        let mover = self.find_moves()?;
        keys.clear();
        keys.extend(self.moves.iter().map(|mv| key((mover, mv))));
        Some(mover)
    }

    fn format_move(&self, index: usize) -> Option<String> {
        self.moves.get(index).map(|mv| self.rules.format_move(mv))
    }

    fn play(&mut self, index: usize, random: &mut Random) -> u64 {
        let Self { rules, state, mover, moves, .. } = self;
        let Some(mv) = moves.get(index) else { return 0 };
        let seen = if rules.has_secrets() { rules.view_move(state, *mover, mv, None) } else { MoveView::Shown };
        random.forget_draws();
        rules.play(state, *mover, mv, random);
        let chance = random.forget_draws().then(|| serde_json::to_string(&rules.view(state, None)).ok());
        key((*mover, (seen == MoveView::Shown).then_some(mv), seen, chance))
    }

    fn play_out(&mut self, most_moves: usize, random: &mut Random) -> Option<Outcome> {
        for _ in 0..most_moves {
            if let Some(outcome) = self.rules.outcome(&self.state) {
                return Some(outcome);
            }
            let mover = self.find_moves()?;
            let mv = self.moves.get(random.below(self.moves.len()))?;
            self.rules.play(&mut self.state, mover, mv, random);
            random.forget_draws();
        }
        None
    }
}

fn key(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
