//! Hearts: one deal for four, with three cards passed to the next seat.

mod card;
mod deal;
mod sample;
mod view;

use std::ops::RangeInclusive;

pub use card::{Card, Cards};
pub use deal::Deal;
use deal::{ALL_POINTS, SEATS};
use serde_json::Value;
pub use view::{Trick, View};

use crate::rules::{GeneralRules, MoveError, MoveView, Outcome, Random};

/// How many moves the pass takes.
pub const PASSING_MOVES: usize = SEATS * deal::PASS;

pub struct Hearts;

impl GeneralRules for Hearts {
    type State = Deal;
    type Move = Card;
    type View = View;

    fn name(&self) -> String {
        "hearts".into()
    }

    fn title(&self) -> String {
        "Hearts".into()
    }

    fn seats(&self) -> RangeInclusive<usize> {
        SEATS..=SEATS
    }

    fn sides(&self, _: usize) -> Vec<String> {
        ["north", "east", "south", "west"].map(String::from).into()
    }

    fn set_up(&self, _: usize, _: &Value, random: &mut Random) -> Deal {
        Deal::shuffled(random)
    }

    fn movers(&self, deal: &Deal) -> Vec<usize> {
        deal.movers()
    }

    fn legal_moves(&self, deal: &Deal, seat: usize) -> Vec<Card> {
        deal.legal_cards(seat).into()
    }

    fn parse_move(&self, text: &str) -> Result<Card, MoveError> {
        text.parse()
    }

    fn format_move(&self, card: &Card) -> String {
        card.to_string()
    }

    fn play(&self, deal: &mut Deal, seat: usize, card: &Card, _: &mut Random) {
        deal.play(seat, *card);
    }

    fn outcome(&self, deal: &Deal) -> Option<Outcome> {
        deal.is_over().then(|| {
            let points = deal.points().map(f64::from);
            let scores = points.map(|points| 1.0 - points / f64::from(ALL_POINTS));
            let reason = if deal.moon_is_shot() { "shot-the-moon" } else { "fewest-points" };
            Outcome::new(scores.into(), reason).with_points(points.into())
        })
    }

    fn view(&self, deal: &Deal, seat: Option<usize>) -> View {
        View::of(deal, seat)
    }

    fn view_move(&self, before: &Deal, _: usize, _: &Card, _: Option<usize>) -> MoveView {
        if before.first_leader.is_some() { MoveView::Shown } else { MoveView::Hidden }
    }

    fn sample(&self, view: &View, seat: usize, random: &mut Random) -> Option<Deal> {
        sample::sample(view, seat, random)
    }

    fn why_illegal(&self, view: &View, card: &Card) -> Option<String> {
        Some(view.why_illegal(*card))
    }
}
