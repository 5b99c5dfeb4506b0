//! Carries a service's entries to the audit log, through that service's outbox.

use std::sync::Arc;
use std::time::Duration;

use turnhall_proto::internal::v1::RecordActionsRequest;
use turnhall_runtime::Context;
use turnhall_runtime::rpc::{Auditor, Service};
use turnhall_store::outbox::{Message, Outbox};
use turnhall_store::{Database, StoreError};

/// No call lasts this long, so an entry goes without its outcome only if the call was cut off.
const WAIT_FOR_OUTCOME: Duration = Duration::from_secs(15);

/// A service with no admin calls has none.
pub fn start(service: Service, database: &Database, Context { clock, lifecycle, peers }: &Context) -> Option<Auditor> {
    let table = match service {
        Service::Accounts => turnhall_accounts::OUTBOX,
        Service::GameEngine => turnhall_game_engine::OUTBOX,
        _ => return None,
    };
    let (outbox, accounts) = (Outbox::new(database.clone(), clock.clone(), table, "audit"), peers.accounts());
    outbox.relay_all(lifecycle, "adding to the audit log", move |entries| {
        let mut accounts = accounts.clone();
        async move { accounts.record_actions(RecordActionsRequest { entries }).await }
    });
    let database = database.clone();
    Some(Auditor {
        clock: clock.clone(),
        store: Arc::new(move |id, payload, has_outcome| {
            let stored = store(database.clone(), outbox.clone(), Message { id, payload }, has_outcome);
            Box::pin(async { stored.await.map_err(|error| error.failure().into()) })
        }),
    })
}

async fn store(database: Database, outbox: Outbox, mut entry: Message, has_outcome: bool) -> Result<(), StoreError> {
    let mut transaction = database.begin().await?;
    if !has_outcome {
        outbox.put_off(&mut transaction, vec![entry], WAIT_FOR_OUTCOME).await?;
        return transaction.commit().await;
    }
    outbox.withdraw(&mut transaction, &entry.id).await?;
    // The first may be on its way, and its acknowledgement must not take this one too.
    entry.id += " outcome";
    outbox.put(&mut transaction, vec![entry]).await?;
    transaction.commit().await.map(|()| outbox.wake())
}
