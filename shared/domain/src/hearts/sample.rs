//! Deals the cards that a seat cannot see, in a way that fits the play so far.

use super::card::{Card, Cards};
use super::deal::{Deal, HAND, SEATS, previous};
use super::view::View;
use crate::rules::Random;

/// Gives nothing for a view that no deal has.
pub fn sample(view: &View, seat: usize, random: &mut Random) -> Option<Deal> {
    if seat >= SEATS || view.hand_sizes.iter().any(|&size| size > HAND) {
        return None;
    }
    let mut deal = Deal::of([Cards::default(); SEATS]);
    deal.passed[seat] = view.passed;
    let mut hidden = Hidden { cards: Cards::DECK - view.hand, lacks: [Cards::default(); SEATS], room: view.hand_sizes };
    hidden.room[seat] = 0;
    if let Some(first) = view.tricks.first() {
        deal.passed[previous(seat)] = view.received;
        deal.begin_play(first.leader % SEATS);
        for (player, card) in view.tricks.iter().flat_map(|trick| trick.plays()).take(SEATS * HAND) {
            // A player who did not play from a set that they had to has no card of that set.
            let undone = deal.duties().into_iter().take_while(|duty| !duty.contains(card));
            hidden.lacks[player] = undone.fold(hidden.lacks[player], |lacks, duty| lacks | duty);
            hidden.cards = hidden.cards.without(card);
            deal.play(player, card);
        }
        hidden.place(view.passed, (seat + 1) % SEATS);
        hidden.place(Cards::default().with(Card::TWO_OF_CLUBS), first.leader % SEATS);
    } else {
        hidden.cards = hidden.cards - view.passed;
        hidden.room = std::array::from_fn(|other| if other == seat { 0 } else { HAND });
    }
    deal.hands = hidden.deal(random)?;
    deal.hands[seat] = view.hand;
    for other in (0..SEATS).filter(|&other| other != seat && view.tricks.is_empty()) {
        let mut hand = Vec::from(deal.hands[other]);
        random.shuffle(&mut hand);
        hand.into_iter().skip(view.hand_sizes[other]).for_each(|card| deal.play(other, card));
    }
    Some(deal)
}

struct Hidden {
    cards: Cards,
    /// The cards that each seat cannot have.
    lacks: [Cards; SEATS],
    /// How many more each seat holds.
    room: [usize; SEATS],
}

impl Hidden {
    /// Only `holder` can have these cards.
    fn place(&mut self, cards: Cards, holder: usize) {
        (0..SEATS).filter(|&seat| seat != holder).for_each(|seat| self.lacks[seat] = self.lacks[seat] | cards);
    }

    /// Gives each card in turn to a seat, in proportion to its room, and never so that the rest would not fit.
    fn deal(mut self, random: &mut Random) -> Option<[Cards; SEATS]> {
        // For each group of seats, as bits, the cards that no other seat can have.
        let confined: [Cards; 1 << SEATS] = std::array::from_fn(|group| {
            let outsiders = (0..SEATS).filter(|&seat| group >> seat & 1 == 0 && self.room[seat] > 0);
            outsiders.fold(Cards::DECK, |cards, seat| cards & self.lacks[seat])
        });
        let mut hands = [Cards::default(); SEATS];
        let mut cards = Vec::from(self.cards);
        random.shuffle(&mut cards);
        for card in cards {
            self.cards = self.cards.without(card);
            let mut odds: [usize; SEATS] =
                std::array::from_fn(|seat| if self.lacks[seat].contains(card) { 0 } else { self.room[seat] });
            // A group whose own cards fill it has no room for this one.
            for (group, &own) in confined.iter().enumerate().filter(|(_, own)| !(**own & self.cards).is_empty()) {
                let members = (0..SEATS).filter(|seat| group >> seat & 1 == 1);
                if (own & self.cards).len() >= members.clone().map(|seat| self.room[seat]).sum() {
                    members.for_each(|seat| odds[seat] = 0);
                }
            }
            let pick = random.below(odds.iter().sum());
            let seat = (0..SEATS).find(|&seat| pick < odds[..=seat].iter().sum())?;
            hands[seat] = hands[seat].with(card);
            self.room[seat] -= 1;
        }
        Some(hands)
    }
}
