//! Makes a write that has a `requestId` happen once, however often it is sent.

use turnhall_runtime::Clock;
use turnhall_store::{Database, StoreError, Transaction};

const TABLE: turnhall_store::Requests = turnhall_store::Requests { table: "account_requests" };

/// Tells one request from every other.
pub struct RequestKey {
    caller: String,
    key: String,
}

impl RequestKey {
    /// `scope` keeps one RPC's ids apart from another's.
    pub fn new(caller: &str, scope: &str, request_id: &str) -> Self {
        Self { caller: caller.to_owned(), key: format!("{scope}\t{request_id}") }
    }
}

#[derive(Clone)]
pub struct Requests {
    pub database: Database,
    pub clock: Clock,
}

impl Requests {
    /// Begins a write, unless its request has been done already.
    pub async fn begin_once(&self, request: Option<RequestKey>) -> Result<Option<Transaction>, StoreError> {
        let request = request.as_ref().map(|RequestKey { caller, key }| (caller.as_str(), key.as_str()));
        TABLE.begin_once(&self.database, request, self.clock.now()).await
    }

    /// Records that the request makes `id`, unless it has made something already. Returns whichever it made.
    pub async fn claim(
        &self,
        transaction: &mut Transaction,
        request: Option<RequestKey>,
        id: &str,
    ) -> Result<String, StoreError> {
        let Some(RequestKey { caller, key }) = request else { return Ok(id.to_owned()) };
        TABLE.claim(transaction, &caller, &key, id, self.clock.now()).await
    }

    pub async fn is_done(&self, request: Option<RequestKey>) -> Result<bool, StoreError> {
        let Some(RequestKey { caller, key }) = request else { return Ok(false) };
        Ok(TABLE.find(&self.database, &caller, &key).await?.is_some())
    }

    pub async fn forget_old(&self) -> Result<(), StoreError> {
        TABLE.forget_old(&self.database, self.clock.now()).await
    }
}
