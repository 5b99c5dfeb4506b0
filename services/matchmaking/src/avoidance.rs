//! Keeps apart those who avoid each other. The index knows only ratings, so their tickets are looked up.

use std::collections::HashMap;

use turnhall_store::{Database, StoreError, sql};

use crate::index::Entry;
use crate::ticket::{COLUMNS, Ticket};

/// The tickets that one round has read, by id.
#[derive(Default)]
pub struct Avoidance(HashMap<String, Ticket>);

impl Avoidance {
    pub fn note(&mut self, tickets: &[Ticket]) {
        self.0.extend(tickets.iter().map(|ticket| (ticket.id.clone(), ticket.clone())));
    }

    /// The first `count` of the candidates who may meet the seeker and each other.
    pub async fn choose(
        &mut self,
        database: &Database,
        seeker: &Entry,
        candidates: &[Entry],
        count: usize,
    ) -> Result<Vec<Entry>, StoreError> {
        let unknown = Vec::from_iter(candidates.iter().chain([seeker]).filter(|it| !self.0.contains_key(&it.id)));
        if !unknown.is_empty() && !candidates.is_empty() {
            let read =
                sql!("SELECT").then(COLUMNS).then("FROM tickets WHERE id IN").list(unknown.iter().map(|it| &it.id));
            self.note(&database.fetch(read).await?.into_iter().map(Ticket::from_row).collect::<Result<Vec<_>, _>>()?);
        }
        // An entry whose ticket is gone is chosen, so that its claim fails and takes it out of the index.
        let may_meet = |one: &Entry, other: &Entry| {
            self.0.get(&one.id).zip(self.0.get(&other.id)).is_none_or(|(one, other)| one.may_meet(other))
        };
        let mut chosen: Vec<Entry> = Vec::new();
        for candidate in candidates {
            if chosen.len() < count && chosen.iter().chain([seeker]).all(|other| may_meet(candidate, other)) {
                chosen.push(candidate.clone());
            }
        }
        Ok(chosen)
    }
}
