//! What `go` asks for.

use std::time::Duration;

use turnhall_domain::game_type::Position;
use turnhall_domain::time_control::TimeControl;
use turnhall_search::Answer;

pub struct Limits {
    pub time: Option<Duration>,
    pub nodes: Option<u64>,
    depth: Option<u64>,
    mate: Option<u64>,
    pub infinite: bool,
    pub ponder: bool,
    /// The moves to choose from, if not all.
    pub moves: Vec<String>,
}

impl Limits {
    /// Reads the words after `go`.
    pub fn read(words: &[&str], position: &Position, overhead: Duration) -> Self {
        let after = |name| words.iter().skip_while(move |&&word| word != name).skip(1);
        // A clock that has run out is negative.
        let number = |name| Some(after(name).next()?.parse::<i64>().ok()?.max(0).unsigned_abs());
        let time = |name| number(name).map(Duration::from_millis);

        let (clock, increment) = if position.turn() == 0 { ("wtime", "winc") } else { ("btime", "binc") };
        let from_clock = time(clock).map(|left| {
            let left = left.saturating_sub(overhead);
            let control = TimeControl::Fischer { initial: left, increment: time(increment).unwrap_or_default() };
            let to_go = number("movestogo").and_then(|moves| u32::try_from(moves).ok()).filter(|&moves| moves > 0);
            let even_share = to_go.map_or(Duration::ZERO, |moves| left / moves.saturating_add(1));
            control.thinking_budget(left).max(even_share)
        });
        let fixed = time("movetime").map(|time| time.saturating_sub(overhead));
        let listed: Vec<_> = after("searchmoves").collect();
        Self {
            time: from_clock.into_iter().chain(fixed).min(),
            nodes: number("nodes"),
            depth: number("depth"),
            mate: number("mate"),
            infinite: words.contains(&"infinite"),
            ponder: words.contains(&"ponder"),
            moves: position.legal_moves().into_iter().filter(|legal| listed.contains(&&legal.as_str())).collect(),
        }
    }

    /// Whether the search may go on for ever unless it is stopped.
    pub fn is_open_ended(&self) -> bool {
        self.infinite || (self.time.is_none() && self.nodes.is_none() && self.depth.is_none() && self.mate.is_none())
    }

    /// Whether anything depends on the answers along the way.
    pub fn needs_rounds(&self) -> bool {
        self.is_open_ended() || self.depth.is_some() || self.mate.is_some() || !self.moves.is_empty()
    }

    pub fn are_met_by(&self, answer: &Answer) -> bool {
        let mate_in = answer.win_in.and_then(|moves| u64::try_from(moves).ok()).filter(|&moves| moves > 0);
        // Pruning hides a mate for a while, so one in N is given up only at twice its plies, and four more.
        let mate_depth = self.mate.map(|moves| moves.saturating_mul(4).saturating_add(2));
        self.depth.into_iter().chain(mate_depth).any(|depth| u64::from(answer.depth) >= depth)
            || self.mate.zip(mate_in).is_some_and(|(wanted, found)| found <= wanted)
    }
}

#[cfg(test)]
mod tests {
    use turnhall_domain::registry::Registry;

    use super::*;

    #[test]
    fn time_comes_from_the_movers_clock() {
        let mut position = Registry::standard().resolve("chess").unwrap().start();
        position.play("e4").unwrap();
        let budget = |go: &str| {
            let words: Vec<_> = go.split(' ').collect();
            Limits::read(&words, &position, Duration::from_millis(10)).time.map(|time| time.as_millis())
        };
        assert_eq!(budget("wtime 1 btime 25010 winc 9000 binc 200"), Some(1100));
        assert_eq!(budget("btime 110 binc 5000"), Some(50));
        assert_eq!(budget("btime 9010 movestogo 2"), Some(3000));
        assert_eq!(budget("btime 25010 movetime 100"), Some(90));
        assert_eq!(budget("btime -5"), Some(0));
        assert_eq!(budget("movetime soon"), None);
    }
}
