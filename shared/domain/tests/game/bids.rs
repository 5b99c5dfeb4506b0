//! A general game for tests: in each round all bid from 1 to 3 at the same time, and a die may be added to the bids.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnhall_domain::rules::*;

#[derive(Clone, Copy, Default)]
pub struct Bids {
    /// Of the die that is rolled after each round. With none there is no chance.
    pub sides: usize,
    pub is_open: bool,
    pub bids_on_timeout: bool,
    pub withdraws: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub round: usize,
    pub bids: Vec<Option<usize>>,
    pub totals: Vec<usize>,
    pub out: Vec<usize>,
}

const ROUNDS: usize = 3;

impl Bids {
    fn settle(&self, state: &mut State, mut roll: impl FnMut() -> usize) {
        if self.movers(state).is_empty() {
            for (total, bid) in state.totals.iter_mut().zip(&mut state.bids) {
                *total += bid.take().unwrap_or(0) + roll();
            }
            state.round += 1;
        }
    }
}

impl GeneralRules for Bids {
    type State = State;
    type Move = usize;
    type View = State;

    fn name(&self) -> String {
        "bids".into()
    }
    fn title(&self) -> String {
        "Bids".into()
    }
    fn seats(&self) -> RangeInclusive<usize> {
        2..=4
    }
    fn set_up(&self, seats: usize, _: &Value, _: &mut Random) -> State {
        State { round: 0, bids: vec![None; seats], totals: vec![0; seats], out: Vec::new() }
    }
    fn movers(&self, state: &State) -> Vec<usize> {
        (0..state.bids.len()).filter(|seat| state.bids[*seat].is_none() && !state.out.contains(seat)).collect()
    }
    fn legal_moves(&self, _: &State, _: usize) -> Vec<usize> {
        vec![1, 2, 3]
    }
    fn parse_move(&self, text: &str) -> Result<usize, MoveError> {
        text.parse().map_err(|_| MoveError::Malformed("write a number".into()))
    }
    fn format_move(&self, bid: &usize) -> String {
        bid.to_string()
    }
    fn play(&self, state: &mut State, seat: usize, bid: &usize, random: &mut Random) {
        state.bids[seat] = Some(*bid);
        self.settle(state, || random.below(self.sides));
    }
    fn outcome(&self, state: &State) -> Option<Outcome> {
        let best = *state.totals.iter().max()? as f64;
        (state.round == ROUNDS)
            .then(|| Outcome::new(state.totals.iter().map(|&it| it as f64 / best).collect(), "total"))
    }
    fn view(&self, state: &State, viewer: Option<usize>) -> State {
        let seen = |(seat, bid): (usize, &Option<usize>)| {
            bid.map(|bid| if self.is_open || viewer == Some(seat) { bid } else { 0 })
        };
        State { bids: state.bids.iter().enumerate().map(seen).collect(), ..state.clone() }
    }
    fn view_move(&self, _: &State, _: usize, _: &usize, viewer: Option<usize>) -> MoveView {
        if viewer.is_some() { MoveView::As("bid".into()) } else { MoveView::Hidden }
    }
    fn has_secrets(&self) -> bool {
        !self.is_open
    }
    fn timeout_move(&self, _: &State, _: usize) -> Option<usize> {
        self.bids_on_timeout.then_some(1)
    }
    fn withdraw(&self, state: &mut State, seat: usize) -> bool {
        if self.withdraws {
            state.out.push(seat);
            self.settle(state, || 0);
        }
        self.withdraws
    }
}
