//! Whatever happens to Redis, work resumes with no restart.

use std::time::Duration;

use turnhall_runtime::{Lifecycle, ids};
use turnhall_store::StoreError;
use turnhall_store::live::{Job, Live, RedisQueue, WorkQueue};
use turnhall_testkit::{Proxy, Redis, RedisCluster, Sentinels, eventually, live_on, until};

use crate::live::Listener;
use crate::queue::job;

/// Two processes, one of which listens to the other and works for it.
pub struct Pair {
    sender: Live,
    receiver: Live,
    listener: Listener,
}

impl Pair {
    pub async fn connect(url: &str) -> Self {
        let lifecycle = Lifecycle::default();
        let (sender, receiver) = (live_on(url, &lifecycle).await, live_on(url, &lifecycle).await);
        let pair = Self { listener: Listener::on(receiver.bus(), "topic"), sender, receiver };
        pair.check_working().await;
        pair
    }

    /// Waits until a message and a job get through, and a script runs.
    async fn check_working(&self) {
        self.listener.sync_with(self.sender.bus()).await;
        let (queue, awaited) = (self.receiver.bot_queue(), Job { key: ids::new_id(), ..job("ann", 0) });
        let keep_asking = until("a job to arrive", async || {
            self.sender.bot_queue().push(awaited.clone());
            false
        });
        let work = async {
            loop {
                let pulled = queue.pull().await;
                let is_awaited = pulled.job == awaited;
                queue.finish(pulled).await;
                if is_awaited {
                    break;
                }
            }
        };
        tokio::select! { () = keep_asking => {}, () = work => {} }
        self.write("script").await;
    }

    async fn write(&self, value: &str) {
        let script = redis::Script::new("redis.call('SET', 'mark', ARGV[1])");
        eventually("a script to run", async || {
            let mut connection = self.sender.redis()?.connection().ok()?;
            script.arg(value).invoke_async::<()>(&mut connection).await.ok()
        })
        .await;
    }

    async fn await_outage(&self) {
        let is_away = |live: &Live| matches!(live.redis().unwrap().connection(), Err(StoreError::Unreachable(_)));
        until("the outage to be seen", async || is_away(&self.sender) && is_away(&self.receiver)).await;
    }

    /// Waits until both processes use the master that the Sentinel names.
    pub async fn check_following(&self, set: &Sentinels) {
        let master = set.master();
        until("writes to reach the new master", async || {
            let value = ids::new_id();
            self.write(&value).await;
            master.command(&["GET", "mark"]) == value
        })
        .await;
        until("the subscription to move", async || master.command(&["PUBSUB", "CHANNELS"]).contains(":topic")).await;
        self.check_working().await;
    }
}

#[tokio::test]
async fn work_resumes_after_a_wipe_or_a_lost_subscription() {
    let redis = Redis::start();
    let pair = Pair::connect(&redis.url()).await;
    for fault in ["FLUSHALL", "SCRIPT FLUSH", "CLIENT KILL TYPE pubsub", "CLIENT KILL TYPE normal"] {
        redis.command(&fault.split(' ').collect::<Vec<_>>());
        pair.check_working().await;
    }
}

#[tokio::test]
async fn work_resumes_after_a_restart_or_a_freeze() {
    let redis = Redis::start();
    let pair = Pair::connect(&redis.url()).await;
    for [fault, repair] in [[Redis::stop, Redis::resume], [Redis::pause, Redis::unpause]] {
        fault(&redis);
        pair.await_outage().await;
        // Listeners in the same process need no Redis.
        pair.listener.sync_with(pair.receiver.bus()).await;
        repair(&redis);
        pair.check_working().await;
    }
}

#[tokio::test]
async fn connections_that_go_silent_are_replaced() {
    let redis = Redis::start();
    let proxy = Proxy::to(redis.address()).await;
    let pair = Pair::connect(&redis.url_through(proxy.address())).await;
    proxy.go_silent();
    pair.check_working().await;
}

#[tokio::test]
async fn a_failover_is_followed_with_the_old_master_alive_and_then_dead() {
    let set = Sentinels::start();
    let (pair, old_master) = (Pair::connect(&set.url()).await, set.master());
    set.fail_over();
    pair.check_following(&set).await;
    old_master.stop();
    pair.check_working().await;
}

#[tokio::test]
async fn a_failover_is_followed_when_the_master_dies() {
    let set = Sentinels::start();
    let pair = Pair::connect(&set.url()).await;
    set.kill_master();
    pair.check_following(&set).await;
    set.sentinel().stop();
    pair.check_working().await;
}

#[tokio::test]
async fn a_failover_is_followed_after_the_sentinels_connection_went_silent() {
    let set = Sentinels::start();
    let proxy = Proxy::to(set.sentinel().address()).await;
    let pair = Pair::connect(&format!("redis+sentinel://{}/turnhall", proxy.address())).await;
    proxy.go_silent();
    set.kill_master();
    pair.check_following(&set).await;
}

#[tokio::test]
async fn asking_a_sentinel_opens_no_connection() {
    let set = Sentinels::start();
    let _pair = Pair::connect(&set.url()).await;
    let count = |server: &Redis, name: &str| {
        let info = server.command(&["INFO", "all"]);
        let digits = info.split_once(name).unwrap().1.split(|letter: char| !letter.is_ascii_digit()).next();
        digits.unwrap().parse::<u32>().unwrap()
    };
    let master = set.master();
    let checks = count(master, "cmdstat_psetex:calls=");
    let (connections, mut own) = (count(master, "total_connections_received:"), 1);
    until("three more checks", async || {
        own += 1;
        count(master, "cmdstat_psetex:calls=") >= checks + 3
    })
    .await;
    assert_eq!(count(master, "total_connections_received:"), connections + own);
}

/// A process that needs the queue, and its readiness.
async fn worker_on(url: &str) -> (Live, Lifecycle) {
    let lifecycle = Lifecycle::default();
    let live = live_on(url, &lifecycle).await;
    live.redis().unwrap().keep_reported(true, &lifecycle);
    (live, lifecycle)
}

#[tokio::test]
async fn a_cluster_is_followed_when_the_one_node_in_the_url_dies_and_each_master_is_checked() {
    let cluster = RedisCluster::start();
    let (pair, (_live, worker)) = (Pair::connect(&cluster.url()).await, worker_on(&cluster.url()).await);
    cluster.kill_first_master();
    pair.check_working().await;
    for master in cluster.nodes() {
        until("the cluster to work", async || worker.obstacles().is_empty()).await;
        master.command(&["CONFIG", "SET", "maxmemory", "1"]);
        until("the fault", async || worker.obstacles().concat().contains("out of memory")).await;
        master.command(&["CONFIG", "SET", "maxmemory", "0"]);
    }
}

#[tokio::test]
async fn a_missing_or_forbidden_command_is_a_fault_whether_or_not_it_is_probed() {
    let lacking = Redis::start_configured("rename-command XAUTOCLAIM \"\"");
    assert!(worker_on(&lacking.url()).await.1.obstacles().concat().contains("lacks a command"));

    let forbidding = Redis::start_configured("user default on nopass ~* &* +@all -zadd");
    let (live, worker) = worker_on(&forbidding.url()).await;
    assert!(worker.obstacles().is_empty());
    let script = redis::Script::new("redis.call('ZADD', KEYS[1], 1, 'ticket')");
    script.key("pool").invoke_async::<()>(&mut live.redis().unwrap().connection().unwrap()).await.unwrap_err();
    until("the fault", async || worker.obstacles().concat().contains("forbids a command")).await;
}

#[tokio::test]
async fn a_dead_workers_job_goes_to_another_and_leaves_no_trace() {
    let (redis, lifecycle) = (Redis::start(), Lifecycle::default());
    let connection = live_on(&redis.url(), &lifecycle).await.redis().unwrap().clone();
    let worker = || RedisQueue::new(connection.clone(), "jobs", 1, Duration::from_millis(100), &lifecycle);
    let (dead, heir) = (worker(), worker());
    dead.push(job("ann", 0));
    drop((dead.pull().await, dead));

    let pulled = heir.pull().await;
    assert_eq!(pulled.job, job("ann", 0));
    heir.finish(pulled).await;
    assert_eq!([redis.command(&["XLEN", "jobs"]), redis.command(&["XPENDING", "jobs", "workers"])], ["0", "0"]);
}

#[tokio::test]
async fn a_topic_with_no_listener_is_unsubscribed() {
    let redis = Redis::start();
    let Pair { listener, .. } = Pair::connect(&redis.url()).await;
    drop(listener);
    until("the topic to go", async || redis.command(&["PUBSUB", "CHANNELS"]).is_empty()).await;
}
