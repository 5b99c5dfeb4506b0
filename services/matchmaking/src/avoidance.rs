//! Keeps apart those who avoid or have blocked each other. The index knows only ratings, so their tickets are looked up.

use std::collections::HashMap;

use turnhall_runtime::Restrictions;
use turnhall_store::{Database, StoreError, sql};

use crate::index::Entry;
use crate::ticket::{COLUMNS, Ticket};

pub struct Avoidance<'a> {
    database: &'a Database,
    restrictions: &'a Restrictions,
    /// The tickets that one round has read, by id.
    tickets: HashMap<String, Ticket>,
}

/// Some of a seeker's candidates, who may meet it and each other.
pub struct Choice {
    pub entries: Vec<Entry>,
    /// Whether they fill the game with nobody meeting their last opponent.
    pub is_best: bool,
}

impl<'a> Avoidance<'a> {
    pub fn new(database: &'a Database, restrictions: &'a Restrictions) -> Self {
        Self { database, restrictions, tickets: HashMap::new() }
    }

    pub async fn note(&mut self, tickets: &[Ticket]) {
        // Fetch the whole page's blocks in one call, so that each match finds them cached.
        self.restrictions.of(tickets.iter().map(|ticket| ticket.player_id.as_str()).collect()).await;
        self.tickets.extend(tickets.iter().map(|ticket| (ticket.id.clone(), ticket.clone())));
    }

    /// The first `count` candidates who may meet. A last opponent is taken only if the game cannot be filled otherwise.
    pub async fn choose(&mut self, seeker: &Entry, candidates: &[Entry], count: usize) -> Result<Choice, StoreError> {
        let everyone = || candidates.iter().chain([seeker]).filter(|_| !candidates.is_empty());
        let unknown = Vec::from_iter(everyone().map(|it| &it.id).filter(|&id| !self.tickets.contains_key(id)));
        if !unknown.is_empty() {
            let rows = self
                .database
                .fetch(sql!("SELECT").then(COLUMNS).then("FROM tickets WHERE id IN").list(unknown))
                .await?;
            self.note(&rows.into_iter().map(Ticket::from_row).collect::<Result<Vec<_>, _>>()?).await;
        }
        let ticket = |entry: &Entry| self.tickets.get(&entry.id);
        let players = Vec::from_iter(everyone().filter_map(ticket).map(|ticket| ticket.player_id.as_str()));
        let restricted = self.restrictions.of(players).await;
        let pick = |is_choosy: bool| {
            let shuns = |one: &Ticket, other: &Ticket| {
                one.avoid.contains(&other.player_id)
                    || restricted.blocks(&one.player_id, &other.player_id)
                    || is_choosy && one.last_opponents.contains(&other.player_id)
            };
            // An entry whose ticket is gone is chosen, so that its claim fails and takes it out of the index.
            let may_meet =
                |one, other| ticket(one).zip(ticket(other)).is_none_or(|(a, b)| !shuns(a, b) && !shuns(b, a));
            let mut chosen: Vec<&Entry> = Vec::new();
            for candidate in candidates {
                if chosen.len() < count && chosen.iter().copied().chain([seeker]).all(|it| may_meet(candidate, it)) {
                    chosen.push(candidate);
                }
            }
            Vec::from_iter(chosen.into_iter().cloned())
        };
        Ok(match pick(true) {
            entries if entries.len() == count => Choice { entries, is_best: true },
            _ => Choice { entries: pick(false), is_best: false },
        })
    }
}
