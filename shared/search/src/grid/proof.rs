//! Proves that one side wins against every defence, or that it cannot by the means that it is allowed.

use super::cells::Cells;
use super::lines::Window;
use super::moves::{Untried, Urgency, pack, unpack};
use super::outlook::Threat;
use super::pvs::Search;
use crate::table::{Bound, Finding};

/// The moves that the attacker may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Means {
    Fours,
    FoursAndThrees,
    /// With these a failure is a proof too: the game is solved.
    AnyMove,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// In at most this many plies.
    Wins(i32),
    Fails,
    /// It needs more depth, or more nodes.
    Unknown,
}

/// One question, asked more deeply each time. The table keeps what an unfinished attempt learnt.
pub(super) struct Proof {
    attacker: usize,
    means: Means,
    /// The attacker's moves, or with [`Means::AnyMove`] those of them that threaten nothing.
    depth: i16,
    windows: Vec<Window>,
    last_node: u64,
}

impl Proof {
    pub fn new(search: &Search, attacker: usize, means: Means) -> Self {
        let windows = if means == Means::AnyMove { search.board.lines().windows(attacker) } else { Vec::new() };
        Self { attacker, means, depth: 0, windows, last_node: 0 }
    }

    /// Works on the position as it stands, whoever is to move, for about so many nodes.
    pub fn advance(&mut self, search: &mut Search, nodes: u64) -> Verdict {
        self.last_node = search.budget.nodes() + nodes;
        loop {
            match self.verdict(search, self.depth) {
                Some(Verdict::Unknown) => self.depth += 1,
                Some(verdict) => return verdict,
                None => return Verdict::Unknown,
            }
        }
    }

    /// Where the table keeps this proof's findings about a position.
    pub fn key(&self, position_key: u64) -> u64 {
        position_key ^ (2 * self.means as u64 + self.attacker as u64 + 1).wrapping_mul(0xd6e8_feb8_6659_fd93)
    }

    /// `None` once the nodes are spent.
    fn verdict(&self, search: &mut Search, depth: i16) -> Option<Verdict> {
        if search.budget.spend() || search.budget.nodes() > self.last_node {
            return None;
        }
        let attacks = search.board.turn() == self.attacker;
        match search.board.urgency() {
            Urgency::Wins(_, plies) if attacks => return Some(Verdict::Wins(plies)),
            Urgency::Loses(_) if !attacks => return Some(Verdict::Wins(2)),
            Urgency::Wins(..) | Urgency::Loses(_) | Urgency::Drawn => return Some(Verdict::Fails),
            Urgency::MustBlock(cell) => return self.after(search, cell, depth),
            Urgency::Open => {}
        }
        let Some(cells) = self.moves(search) else { return Some(Verdict::Fails) };
        let key = self.key(search.board.key());
        let finding = search.table.find(key);
        match finding {
            Some(Finding { score: plies @ 1.., .. }) => return Some(Verdict::Wins(plies)),
            Some(Finding { depth: i16::MAX, .. }) => return Some(Verdict::Fails),
            Some(finding) if finding.depth >= depth => return Some(Verdict::Unknown),
            _ => {}
        }
        let (board, first) = (&search.board, finding.and_then(|finding| unpack(finding.best_move)));
        let untried = search.moves.open(cells, first, |cell| board.promise(cell));
        let outcome = if attacks { self.attack(search, untried, depth) } else { self.defend(search, untried, depth) };
        search.moves.close(untried);
        let (verdict, best_move) = outcome?;
        let (score, depth) = match verdict {
            Verdict::Wins(plies) => (plies, i16::MAX),
            Verdict::Fails => (0, i16::MAX),
            Verdict::Unknown => (0, depth),
        };
        search.table.store(key, Finding { score, best_move: pack(best_move), depth, bound: Bound::Exact });
        Some(verdict)
    }

    /// `None` if the attack has run out.
    fn moves(&self, search: &Search) -> Option<Cells> {
        let board = &search.board;
        let threats = |weakest| Some(board.cells_from(self.attacker, weakest)).filter(|cells| !cells.is_empty());
        match (self.means, board.turn() == self.attacker, board.is_threatened()) {
            (Means::AnyMove, ..) if self.can_be_blocked_for_good(search) => None,
            (Means::AnyMove, _, false) => Some(board.live_cells()),
            (Means::AnyMove, _, true) | (_, false, true) => Some(board.defences()),
            (_, false, false) => None,
            (Means::Fours, true, _) => threats(Threat::Four),
            (Means::FoursAndThrees, true, false) => threats(Threat::OpenThree),
            (Means::FoursAndThrees, true, true) => Some(threats(Threat::OpenThree)? & board.defences()),
        }
    }

    /// The theorem of Erdős and Selfridge: count each window as 2^-(marks missing). A defender who is to move can keep a
    /// sum that is below 1 from ever reaching it, and the attacker's own move at most doubles it.
    fn can_be_blocked_for_good(&self, search: &Search) -> bool {
        const ONE: u64 = 1 << 32;
        let missing = self.windows.iter().filter_map(|&window| search.board.lines().missing(window, self.attacker));
        let sum: u64 = missing.map(|marks| ONE >> marks).sum();
        sum < if search.board.turn() == self.attacker { ONE / 2 } else { ONE }
    }

    fn attack(&self, search: &mut Search, untried: Untried, depth: i16) -> Option<(Verdict, Option<usize>)> {
        let mut verdict = Verdict::Fails;
        while let Some(cell) = search.moves.next(untried) {
            let is_threat = search.board.threat(cell, self.attacker) >= Threat::OpenThree;
            let rest = depth - i16::from(self.means != Means::AnyMove || !is_threat);
            match if rest < 0 { Verdict::Unknown } else { self.after(search, cell, rest)? } {
                win @ Verdict::Wins(_) => return Some((win, Some(cell))),
                Verdict::Unknown => verdict = Verdict::Unknown,
                Verdict::Fails => {}
            }
        }
        Some((verdict, None))
    }

    fn defend(&self, search: &mut Search, untried: Untried, depth: i16) -> Option<(Verdict, Option<usize>)> {
        // A move that is no defence loses to an open four.
        let mut longest = (4, None);
        while let Some(cell) = search.moves.next(untried) {
            match self.after(search, cell, depth)? {
                Verdict::Wins(plies) => longest = longest.max((plies, Some(cell))),
                held => return Some((held, Some(cell))),
            }
        }
        Some((Verdict::Wins(longest.0), longest.1))
    }

    fn after(&self, search: &mut Search, cell: usize, depth: i16) -> Option<Verdict> {
        search.board.place(cell);
        let verdict = self.verdict(search, depth);
        search.board.undo();
        Some(match verdict? {
            Verdict::Wins(plies) => Verdict::Wins(plies + 1),
            other => other,
        })
    }
}
