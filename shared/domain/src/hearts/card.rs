//! Playing cards, and sets of them.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::rules::{MoveError, quote};

const RANKS: &str = "23456789TJQKA";
/// In the order of a hand, where the colours alternate.
const SUITS: [(char, char, &str); 4] =
    [('C', '♣', "clubs"), ('D', '♦', "diamonds"), ('S', '♠', "spades"), ('H', '♥', "hearts")];
const IN_A_SUIT: u8 = 13;

/// Written as its rank and suit: `QS`. Cards of one suit are ordered by rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

impl Card {
    pub const TWO_OF_CLUBS: Self = Self(0);
    pub const QUEEN_OF_SPADES: Self = Self(2 * IN_A_SUIT + 10);

    /// All the cards of its suit.
    pub fn suit(self) -> Cards {
        Cards(((1 << IN_A_SUIT) - 1) << (self.0 - self.0 % IN_A_SUIT))
    }

    pub fn suit_name(self) -> &'static str {
        SUITS[usize::from(self.0 / IN_A_SUIT)].2
    }

    /// Such as `Q♠` or `10♥`.
    pub fn symbol(self) -> String {
        let rank = char::from(self.letters()[0]).to_string().replace('T', "10");
        format!("{rank}{}", SUITS[usize::from(self.0 / IN_A_SUIT)].1)
    }

    fn letters(self) -> [u8; 2] {
        [RANKS.as_bytes()[usize::from(self.0 % IN_A_SUIT)], SUITS[usize::from(self.0 / IN_A_SUIT)].0 as u8]
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(str::from_utf8(&self.letters()).unwrap_or_default())
    }
}

/// Also reads `qs`, `10H` and `Q♠`.
impl FromStr for Card {
    type Err = MoveError;

    fn from_str(text: &str) -> Result<Self, MoveError> {
        let read = || {
            let (at, suit) = text.char_indices().next_back()?;
            let suit =
                SUITS.iter().position(|&(letter, symbol, _)| [letter, symbol].contains(&suit.to_ascii_uppercase()))?;
            let rank = match text[..at].trim_end().as_bytes() {
                b"10" => b'T',
                [rank] => rank.to_ascii_uppercase(),
                _ => return None,
            };
            Some(Self(suit as u8 * IN_A_SUIT + RANKS.find(char::from(rank))? as u8))
        };
        let advice = "write its rank and then its suit, such as QS, TH or 2C";
        read().ok_or_else(|| MoveError::Malformed(format!("{} is not a card; {advice}", quote(text))))
    }
}

impl Serialize for Card {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(str::from_utf8(&self.letters()).unwrap_or_default())
    }
}

impl<'de> Deserialize<'de> for Card {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// A set of cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Card>", into = "Vec<Card>")]
pub struct Cards(u64);

impl Cards {
    pub const DECK: Self = Self((1 << (4 * IN_A_SUIT)) - 1);
    pub const HEARTS: Self = Self(((1 << IN_A_SUIT) - 1) << (3 * IN_A_SUIT));

    pub const fn with(self, card: Card) -> Self {
        Self(self.0 | 1 << card.0)
    }

    pub fn without(self, card: Card) -> Self {
        self - Self::default().with(card)
    }

    pub fn contains(self, card: Card) -> bool {
        self.0 >> card.0 & 1 == 1
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = Card> {
        let mut rest = self.0;
        (0..self.len()).map(move |_| {
            let lowest = Card(rest.trailing_zeros() as u8);
            rest &= rest - 1;
            lowest
        })
    }
}

impl BitAnd for Cards {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Cards {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Cards {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Card> for Cards {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        cards.into_iter().fold(Self::default(), Self::with)
    }
}

impl From<Vec<Card>> for Cards {
    fn from(cards: Vec<Card>) -> Self {
        cards.into_iter().collect()
    }
}

impl From<Cards> for Vec<Card> {
    fn from(cards: Cards) -> Self {
        cards.iter().collect()
    }
}
