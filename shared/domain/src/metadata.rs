//! Small maps of text that label a player, a game or a tournament. Turnhall stores them, and never reads them.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

const MOST_KEYS: usize = 32;
const LONGEST_KEY: usize = 64;
/// Of the keys and values together.
const MOST_BYTES: usize = 4096;

/// A map as requests and replies have it.
pub type Entries = HashMap<String, String>;

/// An object's two maps. Part of the stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Metadata {
    /// Written by the player, or by the object's creator.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    own: BTreeMap<String, String>,
    /// Written only with the admin key.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    trusted: BTreeMap<String, String>,
}

/// Entries to set in each map. An empty value removes its key.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    pub own: Entries,
    pub trusted: Entries,
}

/// `problem` completes a sentence that begins with the field's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{field}` {problem}")]
pub struct BadMetadata {
    pub field: &'static str,
    pub problem: String,
}

impl Metadata {
    pub fn new(own: Entries, trusted: Entries) -> Result<Self, BadMetadata> {
        Self::default().edited(Edit { own, trusted })
    }

    pub fn edited(&self, Edit { own, trusted }: Edit) -> Result<Self, BadMetadata> {
        Ok(Self {
            own: edited("metadata", &self.own, own)?,
            trusted: edited("trustedMetadata", &self.trusted, trusted)?,
        })
    }

    pub fn own(&self) -> Entries {
        self.own.clone().into_iter().collect()
    }

    pub fn trusted(&self) -> Entries {
        self.trusted.clone().into_iter().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.own.is_empty() && self.trusted.is_empty()
    }

    pub(crate) fn without_trusted(self) -> Self {
        Self { trusted: BTreeMap::new(), ..self }
    }
}

impl Edit {
    pub fn is_empty(&self) -> bool {
        self.own.is_empty() && self.trusted.is_empty()
    }
}

fn edited(
    field: &'static str,
    before: &BTreeMap<String, String>,
    entries: Entries,
) -> Result<BTreeMap<String, String>, BadMetadata> {
    let mut map = before.clone();
    map.extend(entries);
    map.retain(|_, value| !value.is_empty());
    let bytes: usize = map.iter().map(|(key, value)| key.len() + value.len()).sum();
    let is_key = |key: &String| (1..=LONGEST_KEY).contains(&key.chars().count()) && !key.contains(char::is_control);
    let problem = if !map.keys().all(is_key) {
        format!("must have keys of 1 to {LONGEST_KEY} characters, with no control characters")
    } else if map.len() > MOST_KEYS {
        format!("may have {MOST_KEYS} keys, and would have {}", map.len())
    } else if bytes > MOST_BYTES {
        format!("may have {MOST_BYTES} bytes of keys and values, and would have {bytes}")
    } else {
        return Ok(map);
    };
    Err(BadMetadata { field, problem })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries(pairs: &[(&str, &str)]) -> Entries {
        pairs.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect()
    }

    #[test]
    fn an_edit_sets_and_removes_only_the_keys_that_it_names() {
        let before = Metadata::new(entries(&[("skin", "red"), ("hat", "cap")]), entries(&[("stake", "5")])).unwrap();
        let after = before.edited(Edit { own: entries(&[("hat", ""), ("pet", "\0<b>")]), ..Edit::default() }).unwrap();
        assert_eq!((after.own(), after.trusted()), (entries(&[("skin", "red"), ("pet", "\0<b>")]), before.trusted()));
    }

    #[test]
    fn the_limits_are_on_the_map_that_results() {
        let full = Metadata::new(Entries::new(), entries(&[("a", &"x".repeat(MOST_BYTES - 1))])).unwrap();
        let refusal = full.edited(Edit { trusted: entries(&[("b", "1")]), ..Edit::default() }).unwrap_err();
        assert_eq!(
            refusal.to_string(),
            "`trustedMetadata` may have 4096 bytes of keys and values, and would have 4098"
        );
        let many = (0..=MOST_KEYS).map(|key| (key.to_string(), "1".to_owned())).collect();
        for own in [many, entries(&[("", "1")]), entries(&[("a\n", "1")]), entries(&[(&"k".repeat(65), "1")])] {
            assert_eq!(Metadata::new(own, Entries::new()).unwrap_err().field, "metadata");
        }
    }
}
