//! The formats. A new one is a file here and a row in [`FORMATS`].

mod knockout;
mod round_robin;
mod swiss;

use crate::refusal::excerpt;
use crate::{Board, Progress, Refusal, Round, Rules, TieBreak, Tournament};

pub const FORMATS: &[&dyn Format] = &[&knockout::Knockout, &round_robin::RoundRobin, &swiss::Swiss];

const FEWEST_ENTRANTS: usize = 2;

pub fn format(name: &str) -> Result<&'static dyn Format, Refusal> {
    FORMATS.iter().copied().find(|format| format.name() == name).ok_or_else(|| {
        let names = FORMATS.iter().map(|format| format.name()).collect::<Vec<_>>().join(", ");
        Refusal::UnknownFormat(format!("there is no format {:?}; choose one of {names}", excerpt(name)))
    })
}

/// How an event is paired and ranked. The defaults suit one game a board and a ranking by points.
pub trait Format: Sync {
    fn name(&self) -> &'static str;

    fn most_entrants(&self) -> usize;

    fn allows_late_entry(&self) -> bool {
        false
    }

    fn default_tie_breaks(&self) -> &'static [TieBreak];

    /// Whether an event may start with these rules and this many entrants.
    fn check(&self, rules: &Rules, entrants: usize) -> Result<(), Refusal>;

    /// How many rounds are planned. Withdrawals can end an event sooner.
    fn round_count(&self, tournament: &Tournament) -> usize;

    /// The next round, or `None` when the event is over. Every earlier board must be closed.
    ///
    /// A withdrawn entrant is left out, or their board comes back closed by a forfeit.
    fn pair(&self, tournament: &Tournament) -> Option<Round>;

    /// False while the board needs a first or a further game.
    fn is_closed(&self, _tournament: &Tournament, board: &Board) -> bool {
        board.players().is_none() || !board.games.is_empty()
    }

    /// Who won the board, which in a bracket is who advances.
    fn winner(&self, _tournament: &Tournament, board: &Board) -> Option<usize> {
        leader(board)
    }

    /// Whether opponents depend on results. If so a bye scores, and FIDE's rules for unplayed rounds apply.
    fn pairs_by_score(&self) -> bool {
        false
    }

    /// How far each entrant got, for a format that ranks by that and not by points.
    fn progress(&self, _tournament: &Tournament) -> Option<Vec<Progress>> {
        None
    }
}

/// The winner of the board's last game.
fn leader(board: &Board) -> Option<usize> {
    let [first, second] = board.games.last()?.scores;
    match first.partial_cmp(&second)? {
        std::cmp::Ordering::Greater => board.seats[0],
        std::cmp::Ordering::Less => board.seats[1],
        std::cmp::Ordering::Equal => None,
    }
}

/// The checks that every format shares.
fn check_common(format: &dyn Format, rules: &Rules, entrants: usize) -> Result<(), Refusal> {
    let is_repeated = |tie_break: &&TieBreak| rules.tie_breaks.iter().filter(|other| other == tie_break).count() > 1;
    if let Some(repeated) = TieBreak::ALL.iter().find(is_repeated) {
        Err(Refusal::InvalidRules(format!("name the tie-break {} only once", repeated.name())))
    } else if entrants < FEWEST_ENTRANTS {
        Err(Refusal::TooFewEntrants(FEWEST_ENTRANTS))
    } else if entrants > format.most_entrants() {
        Err(Refusal::TooManyEntrants(format.most_entrants()))
    } else {
        Ok(())
    }
}
