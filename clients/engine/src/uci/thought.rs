//! One `go`, from its start to its `bestmove`.

use std::cmp::Reverse;
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::Position;
use turnhall_search::{Answer, Searcher};

use super::limits::Limits;

const FIRST_ROUND_NODES: u64 = 256;
/// How far a search with no limit of its own goes when no `stop` will come.
const UNATTENDED_NODES: u64 = 500_000;

pub struct Thought {
    pub position: Position,
    pub limits: Limits,
    pub level: BotLevel,
    pub seed: u64,
    pub began: Instant,
    pub ponder_hit: OnceLock<Instant>,
    pub is_stopped: AtomicBool,
    /// Set when the input has ended, or has gone on to something else, so that no `stop` will come.
    pub is_unattended: AtomicBool,
}

impl Thought {
    /// Whether only the GUI can bring about `bestmove`.
    pub fn is_held(&self) -> bool {
        let is_released = self.is_stopped.load(Ordering::Relaxed) || self.is_unattended.load(Ordering::Relaxed);
        !is_released && (self.limits.infinite || self.clock_start().is_none())
    }

    /// The thread must be unparked whenever [`Self::is_held`] may have changed.
    pub fn think(&self, searcher: &mut Searcher, say: impl Fn(&str) -> io::Result<()>) -> io::Result<()> {
        let line = self.deepen(searcher, &say)?.map(|answer| answer.line).unwrap_or_default();
        while self.is_held() {
            std::thread::park();
        }
        say(&match &line[..] {
            [] => "bestmove 0000".into(),
            [best] => format!("bestmove {best}"),
            [best, expected, ..] => format!("bestmove {best} ponder {expected}"),
        })
    }

    /// A search answers only at its end. Where earlier answers matter it runs in rounds, each twice as long as the last.
    fn deepen(&self, searcher: &mut Searcher, say: &impl Fn(&str) -> io::Result<()>) -> io::Result<Option<Answer>> {
        if let Some(outcome) = self.position.outcome().filter(|_| self.position.legal_moves().is_empty()) {
            let score = if outcome.scores[self.position.turn()] == 0.0 { "mate" } else { "cp" };
            return say(&format!("info depth 0 score {score} 0")).map(|()| None);
        }
        let allowance = if self.limits.needs_rounds() { FIRST_ROUND_NODES } else { u64::MAX };
        let mut round = Round { thought: self, searcher, allowance, nodes: 0, was_cut: false };
        let mut best: Option<Answer> = None;
        while let Some(answer) = round.run() {
            let is_interrupted = self.must_stop(round.nodes);
            let is_last = is_interrupted || !round.was_cut || self.limits.are_met_by(&answer);
            let kept = best.filter(|earlier| is_interrupted && earlier.depth >= answer.depth).unwrap_or(answer);
            say(&self.info(&kept, round.nodes))?;
            best = Some(kept);
            if is_last {
                break;
            }
            round.allowance = round.allowance.saturating_mul(2);
        }
        Ok(best)
    }

    fn clock_start(&self) -> Option<Instant> {
        if self.limits.ponder { self.ponder_hit.get().copied() } else { Some(self.began) }
    }

    fn must_stop(&self, nodes: u64) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
            || self.limits.nodes.is_some_and(|most| nodes >= most)
            || (nodes >= UNATTENDED_NODES && self.limits.is_open_ended() && self.is_unattended.load(Ordering::Relaxed))
            || self.limits.time.zip(self.clock_start()).is_some_and(|(time, start)| start.elapsed() >= time)
    }

    fn info(&self, answer: &Answer, nodes: u64) -> String {
        let score = answer.win_in.map_or_else(|| format!("cp {}", answer.evaluation), |moves| format!("mate {moves}"));
        let (depth, line, elapsed) = (answer.depth, answer.line.join(" "), self.began.elapsed());
        let speed = u128::from(nodes) * 1_000_000 / elapsed.as_micros().max(1);
        format!("info depth {depth} score {score} nodes {nodes} nps {speed} time {} pv {line}", elapsed.as_millis())
    }
}

struct Round<'a> {
    thought: &'a Thought,
    searcher: &'a mut Searcher,
    /// The nodes that each search of this round may take.
    allowance: u64,
    /// Of all rounds so far.
    nodes: u64,
    /// Whether a search of this round would have gone on.
    was_cut: bool,
}

impl Round<'_> {
    fn run(&mut self) -> Option<Answer> {
        let thought = self.thought;
        self.was_cut = false;
        let moves = match (&thought.limits.moves[..], thought.position.outcome()) {
            ([], None) => return self.search(&thought.position),
            // The search has no answer where nobody can mate, but the GUI wants a move.
            ([], Some(_)) => thought.position.legal_moves(),
            (listed, _) => listed.to_vec(),
        };
        let answers: Vec<_> = moves.iter().filter_map(|text| self.judge(text)).collect();
        let searched = answers.iter().filter(|answer| answer.line.len() > 1);
        let depth = searched.map(|answer| answer.depth).min().unwrap_or(1);
        let best = answers.into_iter().max_by_key(|answer| match answer.win_in {
            Some(moves) => (moves.signum(), Reverse(moves)),
            None => (0, Reverse(-answer.evaluation)),
        })?;
        Some(Answer { depth, ..best })
    }

    /// Values one move by searching the position after it.
    fn judge(&mut self, text: &str) -> Option<Answer> {
        let mut after = self.thought.position.clone();
        after.play(text).ok()?;
        let mut answer =
            Answer { best_move: text.into(), evaluation: 0, win_in: None, line: vec![text.into()], depth: 1, nodes: 0 };
        if let Some(outcome) = after.outcome() {
            answer.win_in = (outcome.scores[after.turn()] == 0.0).then_some(1);
        } else if after.claimable_draw().is_none() {
            let reply = self.search(&after)?;
            answer.evaluation = -reply.evaluation;
            answer.win_in = reply.win_in.map(|moves| if moves > 0 { -moves } else { 1 - moves });
            answer.depth += reply.depth;
            answer.line.extend(reply.line);
        }
        Some(answer)
    }

    fn search(&mut self, position: &Position) -> Option<Answer> {
        let answer = self.searcher.search(position, self.thought.level, self.thought.seed, &mut |nodes| {
            let stops = nodes >= self.allowance || self.thought.must_stop(self.nodes + nodes);
            self.was_cut |= stops;
            stops
        })?;
        self.nodes += answer.nodes;
        Some(answer)
    }
}
