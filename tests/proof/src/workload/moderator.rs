//! Voids some of the rated games that end: at once, which races the result to the ratings, or later, and some twice.

use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::future::join_all;
use futures_util::stream::FuturesUnordered;
use turnhall_proto::v1::VoidGameRequest;

use super::Refusal;
use super::client::Client;
use super::person::identified;
use super::table::Table;

const SHARE: f64 = 0.25;
/// Long enough for the players to finish other games, and for a fault to begin.
const MEAN_DELAY: Duration = Duration::from_secs(4);

pub async fn run(table: Arc<Table>) -> Result<(), Refusal> {
    let (admin, mut ends) = (Client::admin(&table), table.scene.rated_ends.subscribe());
    let (mut voidings, mut is_first) = (FuturesUnordered::new(), true);
    loop {
        tokio::select! {
            Ok(game_id) = ends.recv() => {
                // The first is not left to chance, so that a short run has one too.
                if std::mem::take(&mut is_first) || table.chance(SHARE) {
                    voidings.push(void(&admin, game_id));
                }
            }
            Some(()) = voidings.next() => {}
            () = table.scene.calm.cancelled() => break,
        }
    }
    voidings.collect::<()>().await;
    Ok(())
}

async fn void(admin: &Client, game_id: String) {
    let times = if admin.table.chance(0.3) { 2 } else { 1 };
    join_all((0..times).map(|_| void_once(admin, game_id.clone()))).await;
}

/// A refusal is on record for the checker.
async fn void_once(admin: &Client, game_id: String) {
    let table = &admin.table;
    if table.chance(0.5) {
        table.rest(table.about(MEAN_DELAY)).await;
    }
    admin.roam();
    let _ = admin.call(&identified(VoidGameRequest { game_id, ..Default::default() })).await;
}
