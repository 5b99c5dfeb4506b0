//! A cluster of the last release becomes today's, in the changelog's order, while people play.

use std::path::PathBuf;
use std::time::Instant;

use super::traffic::{FLAGS, under_traffic};
use crate::harness::{Deployment, SERVER};

const ORDER: [&str; 6] = ["game-engine", "ai-worker", "accounts", "matchmaking", "tournament", "gateway"];

#[tokio::test]
#[ignore = "slow, and needs TURNHALL_TEST_RELEASE"]
async fn an_upgrade_from_the_last_release_fails_no_call_and_loses_no_move() {
    let release = std::env::var_os("TURNHALL_TEST_RELEASE").expect("the folder that tests/released/check-out prints");
    let released = PathBuf::from(release).join("target/debug/turnhall");
    let mut cluster = Deployment::plan(2, FLAGS);
    cluster.processes.iter_mut().for_each(|process| process.set_program(&released));
    cluster.restart().await;

    under_traffic(cluster, async |cluster, traffic| {
        let start = Instant::now();
        for (role, index) in ORDER.into_iter().flat_map(|role| [(role, 0), (role, 1)]) {
            let replica = cluster.replica(role, index);
            replica.terminate().await;
            replica.set_program(SERVER.as_ref());
            replica.restart().await;
            traffic.await_everything().await;
        }
        let (longest, what) = traffic.longest_wait_after(start);
        println!("The longest wait was {longest:.2?}, for {what}");
        cluster.assert_it_works().await;
    })
    .await;
}
