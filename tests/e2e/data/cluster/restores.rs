//! PostgreSQL's own backup and restore, by the commands of docs/data.md, under a cluster that keeps running.

use serde_json::json;

use crate::data::{Home, Site, bash, scenarios, success};
use crate::harness::{Deployment, next_snapshot, until, watch};

const NOTICED: &str = "the database has been restored";

struct Cluster(Deployment, Home);

impl Cluster {
    async fn start(replicas: usize) -> Self {
        let mut cluster = Deployment::plan(replicas, "");
        cluster.postgres().sql("CREATE DATABASE turnhall");
        let url = format!("postgres://turnhall@{}/turnhall", cluster.postgres().address());
        cluster.processes.iter_mut().for_each(|process| process.set("database-url", &url));
        cluster.restart().await;
        Self(cluster, Home::new())
    }

    async fn shell(&self, script: &str) {
        success(bash(self.0.postgres(), &self.1, script)).await;
    }

    /// Waits until each process with tables has started afresh this many times.
    async fn await_fresh_starts(&self, count: usize) {
        for process in self.0.processes.iter().filter(|it| !["gateway", "ai-worker"].contains(&it.role)) {
            until("the restore to be noticed", async || process.log().matches(NOTICED).count() >= count).await;
        }
    }
}

/// The first example under a heading.
fn documented(heading: &str) -> &'static str {
    let section = include_str!("../../../../docs/data.md").split_once(&format!("# {heading}\n")).expect(heading).1;
    section.split_once("```sh\n").and_then(|(_, rest)| rest.split_once("```")).expect("an example").0
}

impl Site for Cluster {
    fn deployment(&self) -> &Deployment {
        &self.0
    }

    async fn back_up(&self) {
        self.shell(documented("Back up PostgreSQL")).await;
    }

    async fn restore(&mut self) {
        self.shell(documented("Restore PostgreSQL")).await;
        self.await_fresh_starts(1).await;
        self.0.await_ready().await;
    }
}

#[tokio::test]
async fn a_backup_taken_under_load_restores_whole() {
    scenarios::a_backup_taken_under_load_restores_whole(Cluster::start(1).await).await;
}

#[tokio::test]
async fn whoever_is_ahead_of_a_restored_database_starts_afresh() {
    scenarios::whoever_is_ahead_of_a_restored_database_starts_afresh(Cluster::start(2).await).await;
}

#[tokio::test]
async fn a_restored_tournament_is_shown_as_it_was_and_as_it_goes_on() {
    scenarios::a_restored_tournament_is_shown_as_it_was_and_as_it_goes_on(Cluster::start(1).await).await;
}

#[tokio::test]
async fn tables_that_are_restored_in_place_are_noticed_before_the_epoch_is_changed() {
    let site = Cluster::start(1).await;
    let table = site.0.table(json!({})).await;
    table.play("e4 e5").await;
    site.back_up().await;
    let lost = table.play("Nf3 Nc6").await;
    let mut watcher = watch(&table.players[0].client, &table.id).await;

    // It may lose a deadlock to a service, and then changes nothing.
    site.shell("until pg_restore --clean --single-transaction --dbname=turnhall turnhall.dump; do :; done").await;
    let stale = table.players[0].make_move(&table.id, 5, "Bb5").await;
    assert_eq!(stale.unwrap_err().reason(), "STALE_MOVE");
    let snapshot = next_snapshot(&mut watcher).await;
    assert_eq!((snapshot.moves.len(), snapshot.epoch), (2, lost.epoch.clone()));

    site.shell("turnhall admin new-epoch --database-url postgres:///turnhall").await;
    assert_ne!(next_snapshot(&mut watcher).await.epoch, lost.epoch);
    assert_eq!(table.play("d4").await.moves, ["e2e4", "e7e5", "d2d4"]);
}
