//! The one way in which a tournament changes: a transaction that holds its row's lock, and ends in a new version.

use turnhall_domain::time::Moment;
use turnhall_runtime::ids;
use turnhall_store::outbox::{Message, Outbox};
use turnhall_store::{StoreError, Transaction, Value, sql};

use crate::error::Error;
use crate::header::Header;
use crate::store::Store;
use crate::{REQUESTS, ROWS_AT_ONCE};

/// Dropping it without a commit rolls everything back.
pub struct Change<'a> {
    pub store: &'a Store,
    pub transaction: Transaction,
    /// Written back by the commit.
    pub header: Header,
    pub now: Moment,
    to_wake: Vec<&'a Outbox>,
}

impl<'a> Change<'a> {
    pub fn new(store: &'a Store, transaction: Transaction, header: Header) -> Self {
        Self { store, transaction, header, now: store.clock.now(), to_wake: Vec::new() }
    }

    pub async fn begin(store: &'a Store, id: &str) -> Result<Self, Error> {
        if !ids::is_id(id) {
            return Err(Error::NotFound(id.to_owned()));
        }
        let mut transaction = store.database.begin().await?;
        let row = transaction.fetch_locking(Header::select().then("id =").value(id)).await?.pop();
        Ok(Self::new(store, transaction, Header::from_row(row.ok_or_else(|| Error::NotFound(id.to_owned()))?)?))
    }

    /// Returns `None` for a deleted tournament, which must not hold up the others in a batch of messages.
    pub async fn begin_if_exists(store: &'a Store, id: &str) -> Result<Option<Self>, Error> {
        match Self::begin(store, id).await {
            Err(Error::NotFound(_)) => Ok(None),
            change => change.map(Some),
        }
    }

    /// Records that a request makes `made_id`. If it is a repeat, returns what it made the first time.
    /// A request with an empty id is never a repeat.
    pub async fn repeat_of(
        &mut self,
        player_id: &str,
        action: &str,
        request_id: &str,
        made_id: &str,
    ) -> Result<Option<String>, StoreError> {
        if request_id.is_empty() {
            return Ok(None);
        }
        let key = format!("{action}\t{request_id}");
        let made = REQUESTS.claim(&mut self.transaction, player_id, &key, made_id, self.now).await?;
        Ok(Some(made).filter(|made| made != made_id))
    }

    /// `into` names a table and its columns.
    pub async fn insert<const N: usize>(
        &mut self,
        into: &'static str,
        rows: Vec<[Value; N]>,
    ) -> Result<(), StoreError> {
        for rows in rows.chunks(ROWS_AT_ONCE) {
            self.transaction.execute(sql!("INSERT INTO").then(into).rows(rows.iter().cloned())).await?;
        }
        Ok(())
    }

    pub async fn send(&mut self, outbox: &'a Outbox, messages: Vec<Message>) -> Result<(), StoreError> {
        for messages in messages.chunks(ROWS_AT_ONCE) {
            outbox.put(&mut self.transaction, messages.to_vec()).await?;
            self.to_wake.push(outbox);
        }
        Ok(())
    }

    pub async fn commit(mut self) -> Result<Header, StoreError> {
        self.header.version += 1;
        self.transaction.execute(self.header.upsert()).await?;
        self.transaction.commit().await?;
        self.to_wake.into_iter().for_each(Outbox::wake);
        self.store.events.remove(&(self.header.id.clone(), self.header.version - 1));
        self.store.versions.announce(&self.header.id, self.header.version, &[]);
        Ok(self.header)
    }
}
