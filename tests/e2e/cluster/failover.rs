//! With two replicas of each role, what players notice when one restarts or dies.

use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::assert_within;
use super::traffic::{FLAGS, each_replica, under_traffic};
use crate::harness::Deployment;
use crate::harness::cluster::ROLES;

/// How long a replica stays dead, which is more than play may take to resume.
const AFTERMATH: Duration = Duration::from_secs(4);

#[tokio::test]
#[ignore = "slow"]
async fn a_rolling_restart_of_every_role_fails_no_call_of_the_sdk() {
    under_traffic(Deployment::cluster(FLAGS).await, 0, async |cluster, traffic| {
        traffic.replace_in_turn(cluster, ROLES).await;
    })
    .await;
}

#[tokio::test]
#[ignore = "slow"]
async fn play_resumes_within_three_seconds_of_any_replicas_death() {
    under_traffic(Deployment::cluster(FLAGS).await, 0, async |cluster, traffic| {
        for (role, index) in each_replica(ROLES) {
            cluster.replica(role, index).kill();
            let death = Instant::now();
            sleep(AFTERMATH).await;
            traffic.await_everything().await;
            let (taken, what) = traffic.longest_wait_after(death);
            assert_within(3, &format!("after the death of {role} {index}, {what}"), taken);
            cluster.replica(role, index).restart().await;
            traffic.await_everything().await;
        }
    })
    .await;
}
