//! Ending a game early, where the players agree on how it would end.

use turnhall_domain::rules::Outcome;

use crate::turn::Turn;

/// These counts are of both sides' moves, after the opening.
const TURNS_TO_RESIGN: usize = 8;
const TURNS_TO_DRAW: usize = 16;
const EARLIEST_DRAW: usize = 80;

#[derive(Default, clap::Args)]
pub struct Adjudication {
    /// End a game when both players have seen the same side this far ahead for four moves each
    #[arg(long, value_name = "SCORE", value_parser = clap::value_parser!(i32).range(1..))]
    pub resign_at: Option<i32>,
    /// After 40 moves each, draw a game when both players have scored it this near zero for eight moves each
    #[arg(long, value_name = "SCORE", value_parser = clap::value_parser!(i32).range(0..))]
    pub draw_within: Option<i32>,
    /// Draw a game after this many moves from the opening, counting every side's
    #[arg(long)]
    pub most_moves: Option<usize>,
}

impl Adjudication {
    pub fn verdict(&self, turns: &[Turn], seats: usize) -> Option<Outcome> {
        if self.most_moves.is_some_and(|most| turns.len() >= most) {
            return Some(Outcome::draw(seats, "move-limit"));
        }
        // The test is given evaluations as the first seat sees them.
        let agree = |count: usize, test: &dyn Fn(i32) -> bool| {
            let sign = |turn: &Turn| if turn.seat == 0 { 1 } else { -1 };
            let passes = |turn: &Turn| turn.reply.evaluation.is_some_and(|own| test(own.saturating_mul(sign(turn))));
            seats == 2 && turns.len() >= count && turns.iter().rev().take(count).all(passes)
        };
        let is_won_by = |sign: i32| {
            self.resign_at.is_some_and(|lead| agree(TURNS_TO_RESIGN, &|score| score.saturating_mul(sign) >= lead))
        };
        if let Some(winner) = [1, -1].into_iter().position(is_won_by) {
            return Some(Outcome::win(seats, winner, "adjudication"));
        }
        let near = self.draw_within.filter(|_| turns.len() >= EARLIEST_DRAW)?;
        agree(TURNS_TO_DRAW, &|score| (-near..=near).contains(&score)).then(|| Outcome::draw(seats, "adjudication"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::Reply;

    fn scores(count: usize, evaluations: [Option<i32>; 2]) -> Option<Vec<f64>> {
        let turn = |seat: usize| {
            let reply = Reply { evaluation: evaluations[seat], ..Reply::default() };
            Turn { seat, time: Default::default(), reply }
        };
        let turns: Vec<_> = (0..count).map(|index| turn(index % 2)).collect();
        let rules = Adjudication { resign_at: Some(600), draw_within: Some(10), most_moves: None };
        rules.verdict(&turns, 2).map(|outcome| outcome.scores)
    }

    #[test]
    fn both_players_must_agree_for_long_enough() {
        assert_eq!(scores(8, [Some(-600), Some(900)]), Some(vec![0.0, 1.0]));
        assert_eq!(scores(7, [Some(-600), Some(900)]), None);
        assert_eq!(scores(8, [Some(900), Some(900)]), None);
        assert_eq!(scores(8, [Some(900), None]), None);
        assert_eq!(scores(80, [Some(10), Some(-3)]), Some(vec![0.5, 0.5]));
        assert_eq!(scores(79, [Some(10), Some(-3)]), None);
    }
}
