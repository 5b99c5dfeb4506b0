//! A cluster of the last release becomes today's, in the changelog's order, while people play.

use std::path::PathBuf;
use std::time::Instant;

use super::traffic::{FLAGS, under_traffic};
use crate::harness::Deployment;

const ORDER: [&str; 6] = ["game-engine", "ai-worker", "accounts", "matchmaking", "tournament", "gateway"];

#[tokio::test]
#[ignore = "slow, and needs TURNHALL_TEST_RELEASE"]
async fn an_upgrade_from_the_last_release_fails_no_call_and_loses_no_move() {
    let release = std::env::var_os("TURNHALL_TEST_RELEASE").expect("the folder that tests/released/check-out prints");
    let released = PathBuf::from(release).join("target/debug/turnhall");
    let mut cluster = Deployment::plan(2, FLAGS);
    cluster.processes.iter_mut().for_each(|process| process.set_program(&released));
    cluster.restart().await;

    under_traffic(cluster, 30, async |cluster, traffic| {
        let start = Instant::now();
        traffic.replace_in_turn(cluster, ORDER).await;
        let (longest, what) = traffic.longest_wait_after(start);
        println!("The longest wait was {longest:.2?}, for {what}");
        cluster.assert_it_works().await;
    })
    .await;
}
