//! Finding players by something other than their id.

use turnhall_proto::v1::NamedPlayer;
use turnhall_runtime::ids;
use turnhall_store::{StoreError, sql};

use super::emails::Email;
use super::keys::{Key, NAME, SHARED_NAME};
use super::{BANNED, Players};
use crate::error::Error;

/// Sorts after every byte of UTF-8.
const PAST_ANY_TEXT: u8 = 0xFF;
const MOST_HOLDERS: usize = 100;

#[derive(Clone)]
pub struct Search(pub Players);

impl Search {
    /// The id of the player whom an admin means by an id, or else by an external id.
    pub async fn resolve(&self, either: &str) -> Result<String, Error> {
        if ids::is_id(either) && self.0.account(either).await?.is_some() {
            return Ok(either.to_owned());
        }
        Key::external(either).owner(&self.0.database).await?.ok_or_else(|| Error::PlayerNotFound(either.to_owned()))
    }

    /// The same for each of a list. If they are `to_play`, a banned one is refused.
    pub async fn resolve_all(&self, named: &[NamedPlayer], to_play: bool) -> Result<Vec<String>, Error> {
        let mut ids = Vec::new();
        for NamedPlayer { player_id, external_id } in named {
            let id = match (player_id.as_str(), external_id.as_str()) {
                (either, "") if !either.is_empty() => self.resolve(either).await?,
                ("", external) if !external.is_empty() => {
                    let owner = Key::external(external).owner(&self.0.database).await?;
                    owner.ok_or_else(|| Error::ExternalIdNotFound(external.to_owned()))?
                }
                _ => {
                    return Err(Error::invalid_field(
                        "externalId",
                        "or `playerId` must name each player, and not both",
                    ));
                }
            };
            if to_play && self.0.account(&id).await?.is_some_and(|account| account.state == BANNED) {
                return Err(Error::NamedPlayerBanned(format!("{player_id}{external_id}")));
            }
            ids.push(id);
        }
        Ok(ids)
    }

    /// The ids of at most `limit` of those who have a name.
    pub async fn named(&self, name: &str, limit: usize) -> Result<Vec<String>, StoreError> {
        let key = Key::name(name);
        self.with_names_between(key.bytes(), &[key.bytes(), &[1]].concat(), limit).await
    }

    /// Finds the players whose id, email or external id is `query`, and then those whose name starts with it.
    /// Returns the ids of at most `limit`, after the first `skipped`.
    pub async fn find(&self, query: &str, skipped: usize, limit: usize) -> Result<Vec<String>, Error> {
        let (exact, prefix) = (self.exact_matches(query).await?, Key::name(query));
        // A query with no visible characters would match every name.
        if prefix.bytes().is_empty() && exact.is_empty() {
            return Err(Error::invalid_field(
                "query",
                "must be an id, an email, an external id or the start of a name",
            ));
        }
        let past_prefix = [prefix.bytes(), &[PAST_ANY_TEXT]].concat();
        let named = self.with_names_between(prefix.bytes(), &past_prefix, skipped + limit + exact.len()).await?;
        let named = named.into_iter().filter(|id| !exact.contains(id));
        Ok(exact.iter().cloned().chain(named).skip(skipped).take(limit).collect())
    }

    async fn with_names_between(&self, first: &[u8], end: &[u8], limit: usize) -> Result<Vec<String>, StoreError> {
        let read =
            "SELECT key, player_id FROM player_keys WHERE kind = $1 AND key >= $2 AND key < $3 ORDER BY key LIMIT $4";
        let mut found: Vec<(Vec<u8>, String)> = Vec::new();
        for kind in [NAME, SHARED_NAME] {
            found.extend(self.0.database.fetch(sql!(read, kind, first, end, limit)).await?);
        }
        found.sort();
        Ok(found.into_iter().map(|(_, id)| id).take(limit).collect())
    }

    async fn exact_matches(&self, query: &str) -> Result<Vec<String>, StoreError> {
        let mut ids = Vec::new();
        if ids::is_id(query) && self.0.account(query).await?.is_some() {
            ids.push(query.to_owned());
        }
        let holders = Email::new(query).holder_ids(&self.0.database, MOST_HOLDERS).await?;
        for owner in holders.into_iter().chain(Key::external(query).owner(&self.0.database).await?) {
            ids.extend((!ids.contains(&owner)).then_some(owner));
        }
        Ok(ids)
    }
}
