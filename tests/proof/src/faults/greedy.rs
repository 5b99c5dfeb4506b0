//! A greedy client beside the players.

use super::Injection;
use crate::load::greed::{Greed, indulge};

impl Injection {
    pub(super) async fn be_greedy(&mut self) {
        let greed = self.dice.choice([Greed::Exports, Greed::Reads, Greed::Moves]).unwrap();
        let calls = async {
            Ok::<_, tonic::Status>(indulge(greed.prepare(&self.rig.addresses(), "").await?, self.length).await)
        };
        // Another fault may cut its connections, or leave them silent.
        self.detail = match tokio::time::timeout(3 * self.length, calls).await {
            Ok(Ok(tally)) => format!("{greed:?}: {tally}"),
            Ok(Err(failure)) => format!("{greed:?}: {}", failure.message()),
            Err(_) => format!("{greed:?}: no answer"),
        };
    }
}
