//! What one seat knows of a deal.

use serde::{Deserialize, Serialize};

use super::card::{Card, Cards};
use super::deal::{Deal, POINT_CARDS, SEATS, previous, winner};

/// A spectator's has no seat and no cards of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub seat: Option<usize>,
    pub hand: Cards,
    /// To the next seat.
    pub passed: Cards,
    /// From the seat before, once all have passed.
    pub received: Cards,
    pub hand_sizes: [usize; SEATS],
    /// Empty during the pass. After it, the last is being played unless the deal is over.
    pub tricks: Vec<Trick>,
    pub points: [u8; SEATS],
    pub hearts_broken: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trick {
    pub leader: usize,
    /// The leader's first.
    pub cards: Vec<Card>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<usize>,
}

impl Trick {
    /// Each card, with the seat that played it.
    pub fn plays(&self) -> impl Iterator<Item = (usize, Card)> {
        self.cards.iter().enumerate().map(|(place, &card)| ((self.leader % SEATS + place) % SEATS, card))
    }
}

impl View {
    pub(super) fn of(deal: &Deal, seat: Option<usize>) -> Self {
        let own = |cards: [Cards; SEATS], seat: Option<usize>| seat.map(|seat| cards[seat]).unwrap_or_default();
        let mut tricks = Vec::new();
        let mut leader = deal.first_leader;
        for cards in deal.played().chunks(SEATS).chain((!deal.is_over()).then_some(&[][..])) {
            let Some(led_by) = leader else { break };
            leader = (cards.len() == SEATS).then(|| winner(led_by, cards));
            tricks.push(Trick { leader: led_by, cards: cards.to_vec(), winner: leader });
        }
        Self {
            seat,
            hand: own(deal.hands, seat),
            passed: own(deal.passed, seat),
            received: own(deal.passed, deal.first_leader.and(seat).map(previous)),
            hand_sizes: deal.hands.map(Cards::len),
            tricks,
            points: deal.points(),
            hearts_broken: deal.hearts_broken(),
        }
    }

    pub(super) fn why_illegal(&self, card: Card) -> String {
        match self.tricks.last().and_then(|trick| trick.cards.first()) {
            _ if !self.hand.contains(card) => "that card is not in your hand".to_owned(),
            Some(led) if !(self.hand & led.suit()).is_empty() => {
                format!("you must follow suit: play {}", led.suit_name())
            }
            Some(_) if POINT_CARDS.contains(card) => {
                "hearts and the queen of spades must wait for the second trick".to_owned()
            }
            None if self.tricks.len() == 1 => "the first trick begins with the two of clubs".to_owned(),
            _ => "hearts cannot be led until a heart or the queen of spades has been played".to_owned(),
        }
    }
}
