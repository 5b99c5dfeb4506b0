use std::fmt;

use serde::de::{Deserialize, Deserializer, SeqAccess, Visitor};

/// A mover's legal moves, in one string, since every running game holds its own and most are a few bytes long.
#[derive(Default, PartialEq)]
pub struct MoveList {
    texts: String,
    ends: Vec<u32>,
}

impl MoveList {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.texts[std::mem::replace(&mut start, end as usize)..end as usize])
    }

    pub fn to_vec(&self) -> Vec<String> {
        self.iter().map(str::to_owned).collect()
    }
}

impl<'de> Deserialize<'de> for MoveList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for MoveList {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array of moves")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut moves: A) -> Result<Self, A::Error> {
        while let Some(text) = moves.next_element::<String>()? {
            self.texts.push_str(&text);
            self.ends.push(self.texts.len().try_into().map_err(serde::de::Error::custom)?);
        }
        self.texts.shrink_to_fit();
        self.ends.shrink_to_fit();
        Ok(self)
    }
}
