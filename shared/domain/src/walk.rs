//! Walks any game quickly for the bots: a move is its index among the legal moves, and is never written or read.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use crate::rules::{Outcome, Rules};

/// A move that was legal where the walk began has a *tag* below this, which is the same wherever it is played.
pub const TAGS: usize = 1024;

/// A position on a walk.
pub trait Walk {
    /// A copy that walks on by itself.
    fn fork(&self) -> Box<dyn Walk>;

    /// The seat to move.
    fn turn(&self) -> usize;

    /// The result, if this position ends the game.
    fn outcome(&self) -> Option<Outcome>;

    /// The [tag](TAGS) of each legal move, in order.
    fn tags(&self) -> Vec<Option<u16>>;

    /// A legal move's canonical spelling.
    fn format_move(&self, index: usize) -> Option<String>;

    /// Makes a legal move.
    fn play(&mut self, index: usize);

    /// A move that wins at once for the seat to move. `must_stop` is asked before each one is tried.
    fn winning_move(&self, must_stop: &mut dyn FnMut() -> bool) -> Option<(usize, Outcome)>;

    /// Plays on to the end of the game, unless the guide stops it.
    fn play_out(&mut self, guide: &mut dyn Guide) -> Option<Outcome>;
}

/// Steers [`Walk::play_out`].
pub trait Guide {
    /// The index of the next move, or `None` to go no further.
    fn pick(&mut self, moves: usize) -> Option<usize>;

    /// Told of each move made that has a [tag](TAGS).
    fn note(&mut self, seat: usize, tag: u16);
}

pub(crate) fn typed<R: Rules>(rules: Arc<R>, state: R::State) -> Box<dyn Walk> {
    let mut tagged = rules.legal_moves(&state);
    tagged.truncate(TAGS);
    let shared = Rc::new(Shared { rules, tagged, last_win: RefCell::new(None) });
    Box::new(TypedWalk { shared, state, moves: OnceCell::new() })
}

type Moves<R> = Rc<Vec<<R as Rules>::Move>>;

/// What all the forks of a walk have in common.
struct Shared<R: Rules> {
    rules: Arc<R>,
    tagged: Vec<R::Move>,
    /// A move that won a moment ago will often win again. Moves cannot be cloned, so it is kept in its list.
    last_win: RefCell<Option<(Moves<R>, usize)>>,
}

struct TypedWalk<R: Rules> {
    shared: Rc<Shared<R>>,
    state: R::State,
    moves: OnceCell<Moves<R>>,
}

impl<R: Rules> TypedWalk<R> {
    fn moves(&self) -> &Moves<R> {
        self.moves.get_or_init(|| Rc::new(self.shared.rules.legal_moves(&self.state)))
    }
}

impl<R: Rules> Walk for TypedWalk<R> {
    fn fork(&self) -> Box<dyn Walk> {
        Box::new(Self { shared: Rc::clone(&self.shared), state: self.state.clone(), moves: self.moves.clone() })
    }

    fn turn(&self) -> usize {
        self.shared.rules.turn(&self.state)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.shared.rules.outcome(&self.state)
    }

    fn tags(&self) -> Vec<Option<u16>> {
        // Games list their moves in a steady order, so the next is usually just past the last.
        let (tagged, mut last) = (&self.shared.tagged, 0);
        let tag = |mv: &R::Move| {
            last = (last..tagged.len()).chain(0..last).find(|&tag| tagged[tag] == *mv)?;
            Some(last as u16)
        };
        self.moves().iter().map(tag).collect()
    }

    fn format_move(&self, index: usize) -> Option<String> {
        self.moves().get(index).map(|mv| self.shared.rules.format_move(mv))
    }

    fn play(&mut self, index: usize) {
        let rules = &self.shared.rules;
        let moves = self.moves.take().unwrap_or_else(|| Rc::new(rules.legal_moves(&self.state)));
        if let Some(mv) = moves.get(index) {
            rules.play(&mut self.state, mv);
        }
    }

    fn winning_move(&self, must_stop: &mut dyn FnMut() -> bool) -> Option<(usize, Outcome)> {
        let (moves, mut last_win) = (self.moves(), self.shared.last_win.borrow_mut());
        let likeliest = last_win.as_ref().and_then(|(list, index)| moves.iter().position(|mv| *mv == list[*index]));
        let (rules, mover, first) = (&self.shared.rules, self.turn(), likeliest.unwrap_or(0));
        let (index, outcome) = (first..moves.len()).chain(0..first).take_while(|_| !must_stop()).find_map(|index| {
            let mut next = self.state.clone();
            rules.play(&mut next, &moves[index]);
            let outcome = rules.outcome(&next)?;
            (*outcome.scores.get(mover)? >= 1.0).then_some((index, outcome))
        })?;
        *last_win = Some((Rc::clone(moves), index));
        Some((index, outcome))
    }

    fn play_out(&mut self, guide: &mut dyn Guide) -> Option<Outcome> {
        self.moves.take();
        let Shared { rules, tagged, .. } = &*self.shared;
        loop {
            let moves = rules.legal_moves(&self.state);
            let mv = moves.get(guide.pick(moves.len())?)?;
            if let Some(tag) = tagged.iter().position(|known| known == mv) {
                guide.note(rules.turn(&self.state), tag as u16);
            }
            rules.play(&mut self.state, mv);
            if let Some(outcome) = rules.outcome(&self.state) {
                return Some(outcome);
            }
        }
    }
}
