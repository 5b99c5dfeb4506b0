//! The audit log: what staff and the admin key have done. Every service's entries arrive here through its outbox.

use std::collections::BTreeMap;
use std::time::Duration;

use prost::Message;
use turnhall_proto::v1::{AuditEntry, ListAuditEntriesRequest};
use turnhall_runtime::paging::Page;
use turnhall_runtime::{Clock, ids, wire};
use turnhall_store::{Database, StoreError, row, sql};

use crate::error::Error;
use crate::players::Players;

const KEPT_FOR: Duration = Duration::from_secs(365 * 24 * 60 * 60);

#[derive(Clone)]
pub struct AuditLog {
    pub database: Database,
    pub clock: Clock,
    pub players: Players,
}

impl AuditLog {
    /// An entry with an outcome replaces the same entry without one, in whichever order they arrive.
    pub async fn record(&self, entries: &[AuditEntry]) -> Result<(), Error> {
        let replace =
            "DO UPDATE SET player_id = excluded.player_id, game_id = excluded.game_id, content = excluded.content";
        for (has_outcome, on_conflict) in [(true, replace), (false, "DO NOTHING")] {
            let these = entries.iter().filter(|entry| entry.outcome.is_empty() != has_outcome);
            let these = BTreeMap::from_iter(these.map(|entry| (&entry.id, entry)));
            let rows = these.values().map(|it| {
                let time = wire::moment(it.time.unwrap_or_default());
                row![&it.id, &it.actor_id, &it.player_id, &it.game_id, time, it.encode_to_vec()]
            });
            if !these.is_empty() {
                let insert = sql!("INSERT INTO audit_entries (id, actor_id, player_id, game_id, create_time, content)");
                self.database.execute(insert.rows(rows).then("ON CONFLICT (id)").then(on_conflict)).await?;
            }
        }
        Ok(())
    }

    /// With the next page's token.
    pub async fn list(
        &self,
        filter: &ListAuditEntriesRequest,
        page: &Page,
    ) -> Result<(Vec<AuditEntry>, String), Error> {
        let mut read = sql!("SELECT content FROM audit_entries WHERE");
        read = read.then(if filter.staff_only { "actor_id <> 'admin'" } else { "1 = 1" });
        let before = page.after.clone().unwrap_or_default();
        let conditions = [
            ("AND actor_id =", &filter.actor_id),
            ("AND player_id =", &filter.player_id),
            ("AND game_id =", &filter.game_id),
            ("AND id <", &before),
        ];
        for (condition, id) in conditions.into_iter().filter(|(_, id)| !id.is_empty()) {
            if !ids::is_id(id) {
                return Ok(Default::default());
            }
            read = read.then(condition).value(id);
        }
        let rows: Vec<(Vec<u8>,)> =
            self.database.fetch(read.then("ORDER BY id DESC LIMIT").value(page.limit())).await?;
        let entries = rows.iter().map(|(bytes,)| AuditEntry::decode(&**bytes).map_err(Error::internal));
        let mut entries = entries.collect::<Result<Vec<_>, _>>()?;
        let token = page.close(&mut entries, |entry| entry.id.clone());
        let names = self.players.names(&Vec::from_iter(entries.iter().map(|entry| entry.actor_id.clone()))).await?;
        entries.iter_mut().for_each(|entry| entry.actor_name = names.get(&entry.actor_id).cloned().unwrap_or_default());
        Ok((entries, token))
    }

    pub async fn forget_old(&self) -> Result<(), StoreError> {
        self.database.purge("audit_entries", "id", sql!("create_time < $1", self.clock.now() - KEPT_FOR)).await
    }
}
