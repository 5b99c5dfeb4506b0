//! Faults of connections.

use std::time::Duration;

use tokio::time::{Instant, sleep};
use turnhall_testkit::Proxy;

use super::Injection;
use super::kind::{Link, Trouble};
use crate::rig::Replica;

impl Injection {
    pub(super) async fn disturb(&mut self, link: Link, trouble: Trouble) {
        let rig = self.rig.clone();
        let mut hit: Vec<_> = rig.replicas.iter().filter_map(|it| Some((&*it.name, proxy_of(it, link)?))).collect();
        // One replica's, some, or all.
        self.dice.shuffle(&mut hit);
        hit.truncate(self.dice.choice([1, hit.len().div_ceil(2), hit.len()]).unwrap());
        self.detail = hit.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");

        let end = Instant::now() + self.length;
        let delay = Duration::from_millis(self.dice.u64(20..700));
        let cause = |proxy: &Proxy| match trouble {
            Trouble::Cut => proxy.cut(),
            Trouble::Delayed => proxy.delay(delay),
            Trouble::SilentlyDropped => proxy.go_silent(),
            Trouble::Partitioned => proxy.hold(),
            Trouble::ReplyLost if link == Link::Postgres => proxy.drop_reply_to_commit(),
            Trouble::ReplyLost => proxy.drop_reply_to(b""),
        };
        hit.iter().for_each(|(_, proxy)| cause(proxy));
        // These take an instant, and so are repeated.
        while matches!(trouble, Trouble::Cut | Trouble::ReplyLost) && Instant::now() < end {
            sleep(Duration::from_millis(self.dice.u64(20..400))).await;
            hit.iter().for_each(|(_, proxy)| cause(proxy));
        }
        tokio::time::sleep_until(end).await;
        hit.iter().for_each(|(_, proxy)| proxy.resume());
    }
}

fn proxy_of(replica: &Replica, link: Link) -> Option<&Proxy> {
    let is_gateway = matches!(replica.role, "" | "gateway");
    match link {
        Link::Gateways => replica.front.as_ref().filter(|_| is_gateway),
        Link::Services => replica.front.as_ref().filter(|_| !is_gateway),
        Link::Postgres => replica.to_postgres.as_ref(),
        Link::Redis => replica.to_redis.as_ref(),
    }
}
