//! One deal, with every hand in sight.

use super::card::{Card, Cards};
use crate::rules::Random;

pub const SEATS: usize = 4;
pub const HAND: usize = 13;
pub const PASS: usize = 3;
pub const ALL_POINTS: u8 = 26;
pub const POINT_CARDS: Cards = Cards::HEARTS.with(Card::QUEEN_OF_SPADES);

#[derive(Clone)]
pub struct Deal {
    pub(super) hands: [Cards; SEATS],
    /// What each seat has given to the next.
    pub(super) passed: [Cards; SEATS],
    /// Who had the two of clubs after the pass. Absent until then.
    pub(super) first_leader: Option<usize>,
    played: [Card; SEATS * HAND],
    played_count: usize,
    leader: usize,
    taken: [u8; SEATS],
    hearts_broken: bool,
}

impl Deal {
    pub(super) fn shuffled(random: &mut Random) -> Self {
        let mut deck = Vec::from(Cards::DECK);
        random.shuffle(&mut deck);
        Self::of(std::array::from_fn(|seat| deck[seat * HAND..][..HAND].iter().copied().collect()))
    }

    pub(super) fn of(hands: [Cards; SEATS]) -> Self {
        let (passed, played, taken) = ([Cards::default(); SEATS], [Card::default(); SEATS * HAND], [0; SEATS]);
        Self { hands, passed, first_leader: None, played, played_count: 0, leader: 0, taken, hearts_broken: false }
    }

    pub(super) fn played(&self) -> &[Card] {
        &self.played[..self.played_count]
    }

    pub(super) fn is_over(&self) -> bool {
        self.played_count == self.played.len()
    }

    pub(super) fn hearts_broken(&self) -> bool {
        self.hearts_broken
    }

    pub(super) fn movers(&self) -> Vec<usize> {
        match self.first_leader {
            None => (0..SEATS).filter(|&seat| self.passed[seat].len() < PASS).collect(),
            Some(_) if self.is_over() => Vec::new(),
            Some(_) => vec![(self.leader + self.played_count) % SEATS],
        }
    }

    pub(super) fn legal_cards(&self, seat: usize) -> Cards {
        let hand = self.hands[seat];
        if self.first_leader.is_none() {
            return hand;
        }
        self.duties().into_iter().map(|duty| hand & duty).find(|cards| !cards.is_empty()).unwrap_or(hand)
    }

    /// The mover must play from the first of these sets in which they have a card, if there is one.
    pub(super) fn duties(&self) -> [Cards; 2] {
        let none = Cards::default();
        match self.played()[self.played_count - self.played_count % SEATS..].first() {
            Some(led) if self.played_count < SEATS => [led.suit(), Cards::DECK - POINT_CARDS],
            Some(led) => [led.suit(), none],
            None if self.played_count == 0 => [none.with(Card::TWO_OF_CLUBS), none],
            None if !self.hearts_broken => [Cards::DECK - Cards::HEARTS, none],
            None => [none, none],
        }
    }

    pub(super) fn play(&mut self, seat: usize, card: Card) {
        self.hands[seat] = self.hands[seat].without(card);
        if self.first_leader.is_some() {
            return self.lay(card);
        }
        self.passed[seat] = self.passed[seat].with(card);
        if self.passed.iter().all(|passed| passed.len() == PASS) {
            self.hands = std::array::from_fn(|seat| self.hands[seat] | self.passed[previous(seat)]);
            self.begin_play(self.hands.iter().position(|hand| hand.contains(Card::TWO_OF_CLUBS)).unwrap_or(0));
        }
    }

    pub(super) fn begin_play(&mut self, leader: usize) {
        (self.first_leader, self.leader) = (Some(leader), leader);
    }

    fn lay(&mut self, card: Card) {
        self.played[self.played_count] = card;
        self.played_count += 1;
        self.hearts_broken |= POINT_CARDS.contains(card);
        if self.played_count.is_multiple_of(SEATS) {
            let trick = &self.played[self.played_count - SEATS..self.played_count];
            let cards: Cards = trick.iter().copied().collect();
            self.leader = winner(self.leader, trick);
            self.taken[self.leader] += (cards & Cards::HEARTS).len() as u8;
            self.taken[self.leader] += if cards.contains(Card::QUEEN_OF_SPADES) { 13 } else { 0 };
        }
    }

    /// Whether one seat has taken every point.
    pub(super) fn moon_is_shot(&self) -> bool {
        self.taken.contains(&ALL_POINTS)
    }

    pub(super) fn points(&self) -> [u8; SEATS] {
        if self.is_over() && self.moon_is_shot() { self.taken.map(|taken| ALL_POINTS - taken) } else { self.taken }
    }
}

/// The seat that played the highest card of the suit that was led.
pub fn winner(leader: usize, trick: &[Card]) -> usize {
    let followers = trick.iter().enumerate().filter(|&(_, &card)| trick[0].suit().contains(card));
    (leader + followers.max_by_key(|&(_, card)| card).map_or(0, |(place, _)| place)) % SEATS
}

/// The seat that passes to this one.
pub fn previous(seat: usize) -> usize {
    (seat + SEATS - 1) % SEATS
}
