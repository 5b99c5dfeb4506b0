//! An event as plain data.

use crate::TieBreak;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tournament {
    pub rules: Rules,
    /// The index is the seed: by rating at the start, with late entrants appended.
    pub entrants: Vec<Entrant>,
    pub rounds: Vec<Round>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    pub format: String,
    /// Swiss only.
    pub rounds: usize,
    /// Round robin only: 1 or 2.
    pub cycles: usize,
    /// Double round robin only: whether the first cycle's last two rounds change places. That spares everyone a third
    /// game running on one side where the cycles join.
    pub swaps_last_rounds: bool,
    /// Knockout only: how often a drawn match is replayed.
    pub replays: usize,
    /// Swiss only: whether a late entrant starts with half a point.
    pub half_point_bye: bool,
    /// Empty for the format's default.
    pub tie_breaks: Vec<TieBreak>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entrant {
    pub rating: i32,
    /// The index of the first round that they may play.
    pub first_round: usize,
    pub withdrawn: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Round {
    pub boards: Vec<Board>,
    /// Swiss only: no pairing without a rematch was possible.
    pub has_rematch: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Board {
    /// The first mover comes first. One `None` is a bye, and two are an empty place in a bracket.
    pub seats: [Option<usize>; 2],
    /// The finished games. Each replay swaps the sides.
    pub games: Vec<Played>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Played {
    /// In the order of the board's seats, whoever moved first.
    pub scores: [f64; 2],
    /// The game was not played. The scores are both 0 when both players were absent.
    pub forfeit: bool,
}

/// How far an entrant has got in a bracket.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The index of the round that they reached. The winner's is one past the final's.
    pub round: usize,
    pub is_out: bool,
}

impl Tournament {
    pub(crate) fn is_present(&self, entrant: usize) -> bool {
        self.entrants.get(entrant).is_some_and(|entrant| !entrant.withdrawn)
    }

    /// A new board, already forfeited if either player has withdrawn.
    pub(crate) fn board(&self, players: [usize; 2]) -> Board {
        let present = players.map(|player| self.is_present(player));
        let forfeit = present.contains(&false).then(|| Played { scores: present.map(f64::from), forfeit: true });
        Board { seats: players.map(Some), games: forfeit.into_iter().collect() }
    }
}

impl Board {
    pub(crate) fn bye(entrant: usize) -> Self {
        Self { seats: [Some(entrant), None], games: Vec::new() }
    }

    pub(crate) fn players(&self) -> Option<[usize; 2]> {
        Some([self.seats[0]?, self.seats[1]?])
    }
}
