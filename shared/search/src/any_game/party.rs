//! Grids for three or four players, with their windows to guide the search.

use fastrand::Rng;
use turnhall_domain::grid::{Grid, GridState};
use turnhall_domain::rules::Rules;

use super::game::{Breadth, Choice, DRAWN, Game, Move, Omitted, SEATS, Scores, Trail, WON};
use super::windows::{GRID_SEATS, Windows};
use crate::budget::Budget;

const WIDE_CHOICES: usize = 36;
const NARROW_CHOICES: usize = 12;
/// How much a cell's use to the next seat counts, and to a later one, whom somebody else may block.
const NEXT_SEAT_WEIGHT: f32 = 0.7;
const LATER_SEAT_WEIGHT: f32 = 0.4;
/// The most by which chance multiplies a cell's appeal, in a playout and in the tree.
const PLAYOUT_NOISE: f32 = 2.0;
const PRIOR_NOISE: f32 = 1.1;
/// After this many moves a playout is judged by its windows.
const PLAYOUT_LENGTH: usize = 12;
/// How much of a win it is worth to have all the prospects.
const PROSPECTS_WEIGHT: f32 = 0.6;
/// Added to every seat's prospects, so that a lead among small ones means little.
const BASE_STRENGTH: f32 = 100.0;

#[derive(Clone)]
pub(super) struct Party {
    grid: Grid,
    windows: Windows,
    turn: usize,
}

impl Party {
    pub fn new(state: &GridState) -> Self {
        Self { grid: state.grid(), windows: Windows::new(state), turn: state.grid().turn(state) }
    }

    /// The other seats still playing, in the order in which they move.
    fn rivals(&self) -> impl Iterator<Item = usize> {
        (1..GRID_SEATS).map(|step| (self.turn + step) % GRID_SEATS).filter(|&seat| self.windows.is_playing(seat))
    }

    /// The rival who wins unless the mover blocks, having more threats than the seats between them can.
    fn rival_to_block(&self) -> Option<usize> {
        let (between, rival) =
            self.rivals().enumerate().find(|&(_, seat)| self.windows.threats(seat).next().is_some())?;
        (self.windows.threats(rival).count() > between).then_some(rival)
    }

    /// What the mover would build on a cell plus what it would spoil, which is negative if the cell is marked.
    fn appeal(&self) -> impl Fn(usize) -> f32 {
        // An absent seat gets next to no weight: none at all would not keep a marked cell at minus infinity.
        let mut weights = [f32::EPSILON; GRID_SEATS];
        weights[self.turn] = 1.0;
        for (between, seat) in self.rivals().enumerate() {
            weights[seat] = if between == 0 { NEXT_SEAT_WEIGHT } else { LATER_SEAT_WEIGHT };
        }
        move |cell| self.windows.uses[cell].iter().zip(weights).map(|(uses, weight)| uses * weight).sum()
    }

    fn playout_move(&self, rng: &mut Rng) -> Option<usize> {
        if let Some(win) = self.windows.threats(self.turn).next() {
            return Some(win);
        }
        match self.rival_to_block() {
            Some(rival) => self.appealing(self.windows.threats(rival), rng),
            None => self.appealing(0..self.grid.cells(), rng),
        }
    }

    fn appealing(&self, cells: impl Iterator<Item = usize>, rng: &mut Rng) -> Option<usize> {
        let (appeal, mut best, mut highest) = (self.appeal(), None, -1.0);
        for cell in cells {
            let plain = appeal(cell);
            if plain * PLAYOUT_NOISE > highest {
                let noisy = plain * up_to(PLAYOUT_NOISE, rng);
                if noisy > highest {
                    (best, highest) = (Some(cell), noisy);
                }
            }
        }
        best
    }

    /// Windows are worth more to the seat that can add to them first.
    fn standing(&self, seat: usize) -> i32 {
        self.windows.prospects[seat] * if seat == self.turn { 3 } else { 2 } / 2
    }

    fn estimate(&self) -> Scores {
        let strength = |seat| (self.standing(seat) as f32 + BASE_STRENGTH).powi(2);
        let total: f32 = self.rivals().chain([self.turn]).map(strength).sum();
        let expected = |seat| (1.0 - PROSPECTS_WEIGHT) / 2.0 + PROSPECTS_WEIGHT * strength(seat) / total;
        self.scores(|seat| (expected(seat) * f32::from(WON)) as u8)
    }

    fn scores(&self, score: impl Fn(usize) -> u8) -> Scores {
        let mut scores = [0; SEATS];
        self.rivals().chain([self.turn]).for_each(|seat| scores[seat] = score(seat));
        scores
    }

    fn won_by(&self, winner: usize) -> Scores {
        self.scores(|seat| if seat == winner { WON } else { 0 })
    }
}

/// A random factor from 1 to `most`.
fn up_to(most: f32, rng: &mut Rng) -> f32 {
    1.0 + (most - 1.0) * rng.f32()
}

impl Game for Party {
    const ADVANCED_NODES: u64 = 10_000;
    const EXPLORATION: f32 = 1.0;

    fn turn(&self) -> usize {
        self.turn
    }

    fn ending(&self) -> Option<Scores> {
        let draw = || self.windows.is_dead().then(|| self.scores(|_| DRAWN));
        self.windows.winner.map(|winner| self.won_by(winner)).or_else(draw)
    }

    fn winning_move(&self, _: &mut Budget) -> Option<(Move, Scores)> {
        self.windows.threats(self.turn).next().map(|cell| (cell as Move, self.won_by(self.turn)))
    }

    fn choices(&self, breadth: Breadth, rng: &mut Rng) -> (Vec<Choice>, Omitted) {
        let appeal = self.appeal();
        let choice = |cell| {
            let appeal = Some(appeal(cell)).filter(|&appeal| appeal >= 0.0)?;
            Some(Choice { mv: cell as Move, prior: ((appeal + 1.0) * up_to(PRIOR_NOISE, rng)).powi(2), tag: None })
        };
        let (mut choices, mut omitted): (Vec<_>, _) = match self.rival_to_block() {
            Some(rival) => (self.windows.threats(rival).filter_map(choice).collect(), Omitted::LosingTo(rival as u8)),
            None => ((0..self.grid.cells()).filter_map(choice).collect(), Omitted::Nothing),
        };
        let likeliest_first = |a: &Choice, b: &Choice| b.prior.total_cmp(&a.prior).then(a.mv.cmp(&b.mv));
        let most = if breadth == Breadth::Wide { WIDE_CHOICES } else { NARROW_CHOICES };
        if choices.len() > most {
            choices.select_nth_unstable_by(most, likeliest_first);
            choices.truncate(most);
            omitted = Omitted::Unpromising;
        }
        choices.sort_unstable_by(likeliest_first);
        let total: f32 = choices.iter().map(|choice| choice.prior).sum();
        choices.iter_mut().for_each(|choice| choice.prior /= total);
        (choices, omitted)
    }

    fn play(&mut self, mv: Move) {
        self.windows.mark(mv as usize, self.turn);
        let next = self.rivals().next();
        self.turn = next.unwrap_or(self.turn);
    }

    fn play_out(mut self, _: &mut Trail, rng: &mut Rng, budget: &mut Budget) -> Scores {
        for _ in 0..PLAYOUT_LENGTH {
            let Some(cell) = self.playout_move(rng).filter(|_| !budget.spend()) else { break };
            self.play(cell as Move);
            if let Some(scores) = self.ending() {
                return scores;
            }
        }
        self.estimate()
    }

    fn guess(&self, seat: usize) -> i32 {
        let others = (0..GRID_SEATS).filter(|&other| other != seat);
        self.standing(seat) - others.map(|other| self.standing(other)).max().unwrap_or_default()
    }

    fn format_move(&self, mv: Move) -> Option<String> {
        Some(self.grid.format_move(&(mv as usize)))
    }
}
