//! The queues that an operator has named. The engine keeps them, and each stands for a pool.

use tonic::Status;
use turnhall_domain::rules::quote;
use turnhall_proto::internal::v1::GetQueuesRequest;
use turnhall_proto::v1::Queue;
use turnhall_runtime::error::explained;
use turnhall_runtime::rpc::Peers;
use turnhall_runtime::{Reason, ids, options, wire};

use crate::pool::Pool;
use crate::tickets::Tickets;

/// A queue's pool, without a tag.
pub async fn find(peers: &Peers, name: &str) -> Result<Pool, Status> {
    let found = if ids::is_id(name) { pools(peers, vec![name.to_owned()]).await?.pop() } else { None };
    let missing = || format!("There is no queue {}. ListQueues gives their names.", quote(name));
    found.ok_or_else(|| Reason::QueueNotFound.because(missing()))
}

/// Expires the tickets of queues that have changed or closed, since no new ticket would meet them.
pub async fn expire_outdated(tickets: &Tickets, peers: &Peers) -> Result<(), Status> {
    let in_use = tickets.named_pools().await?;
    let names = std::collections::BTreeSet::from_iter(in_use.iter().map(|pool| pool.queue.clone()));
    if names.is_empty() {
        return Ok(());
    }
    let current = pools(peers, names.into_iter().collect()).await?;
    for pool in in_use.iter().filter(|&pool| !current.contains(&Pool { tag: String::new(), ..pool.clone() })) {
        tickets.expire_pool(pool).await?;
    }
    Ok(())
}

async fn pools(peers: &Peers, names: Vec<String>) -> Result<Vec<Pool>, Status> {
    let queues = peers.game_engine().get_queues(GetQueuesRequest { names }).await.map_err(explained)?;
    let pool = |Queue { name, game_type, time_control, options, rated, rating_pool }| {
        let mut options = options.as_ref().and_then(options::from_struct);
        // So that equal options give the same stored pool.
        options.iter_mut().for_each(serde_json::Value::sort_all_objects);
        let time_control = wire::read_time_control(time_control)?;
        Ok(Pool { game_type, time_control, rated, options, queue: name, rating_pool, tag: String::new() })
    };
    queues.into_inner().queues.into_iter().map(pool).collect()
}
