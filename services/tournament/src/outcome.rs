//! How a game or a board ended, as it is stored.

use turnhall_pairing::Played;
use turnhall_proto::internal::v1::GameReport;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    FirstWon,
    SecondWon,
    Drawn,
    FirstAbsent,
    SecondAbsent,
    BothAbsent,
    Aborted,
}

use Outcome::*;

impl Outcome {
    const ALL: [Self; 7] = [FirstWon, SecondWon, Drawn, FirstAbsent, SecondAbsent, BothAbsent, Aborted];

    pub fn name(self) -> &'static str {
        match self {
            FirstWon => "first-won",
            SecondWon => "second-won",
            Drawn => "drawn",
            FirstAbsent => "first-absent",
            SecondAbsent => "second-absent",
            BothAbsent => "both-absent",
            Aborted => "aborted",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|outcome| outcome.name() == name)
    }

    pub fn reported(report: &GameReport) -> Self {
        match (&report.scores[..], report.no_show) {
            // A draw without a move by each is no game either, and has no winner.
            ([first, second], true) => Self::forfeit([first > second, second > first]),
            (_, true) => BothAbsent,
            ([first, second], false) if first > second => FirstWon,
            ([first, second], false) if first < second => SecondWon,
            ([_, _], false) => Drawn,
            _ => Aborted,
        }
    }

    /// The result of a board at which somebody is not `present`.
    pub fn forfeit(present: [bool; 2]) -> Self {
        match present {
            [true, _] => SecondAbsent,
            [_, true] => FirstAbsent,
            _ => BothAbsent,
        }
    }

    pub fn swapped(self) -> Self {
        match self {
            FirstWon => SecondWon,
            SecondWon => FirstWon,
            FirstAbsent => SecondAbsent,
            SecondAbsent => FirstAbsent,
            even => even,
        }
    }

    pub fn absentees(self) -> [bool; 2] {
        [matches!(self, FirstAbsent | BothAbsent), matches!(self, SecondAbsent | BothAbsent)]
    }

    /// An abort that counts is a double forfeit.
    pub fn played(self) -> Played {
        let scores = match self {
            FirstWon | SecondAbsent => [1.0, 0.0],
            SecondWon | FirstAbsent => [0.0, 1.0],
            Drawn => [0.5, 0.5],
            BothAbsent | Aborted => [0.0, 0.0],
        };
        Played { scores, forfeit: !matches!(self, FirstWon | SecondWon | Drawn) }
    }
}
