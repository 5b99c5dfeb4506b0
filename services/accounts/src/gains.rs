//! The limit on what players can gain from games that they arrange against provisional opponents.

use std::collections::HashMap;

use turnhall_domain::elo::{GAIN_PERIOD, MOST_ARRANGED_GAIN};
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::RatedResult;
use turnhall_runtime::wire;
use turnhall_store::{StoreError, Transaction, sql};

use crate::ratings::Key;

/// When each such game ended, and its rating change, which is negative for a loss.
#[derive(Default)]
pub struct Gains(HashMap<Key, Vec<(Moment, f64)>>);

impl Gains {
    /// Reads all that bears on these results.
    pub async fn read(transaction: &mut Transaction, results: &[&RatedResult]) -> Result<Self, StoreError> {
        let arranged = || results.iter().filter(|result| result.self_arranged);
        let mut gains = Self::default();
        let Some(earliest) = arranged().map(|result| end_time(result)).min() else { return Ok(gains) };
        let read = "SELECT player_id, rating_pool, end_time, rating_after - rating_before FROM rating_changes \
                    WHERE limited = 1 AND end_time > $1 AND player_id IN";
        let read = sql!(read, earliest - GAIN_PERIOD).list(arranged().flat_map(|result| &result.player_ids));
        let read = read.then("AND rating_pool IN").list(arranged().map(|result| &result.rating_pool));
        for (player, pool, time, gain) in transaction.fetch(read).await? {
            gains.add((player, pool), Moment(time), gain);
        }
        Ok(gains)
    }

    pub fn add(&mut self, key: Key, time: Moment, gain: f64) {
        self.0.entry(key).or_default().push((time, gain));
    }

    pub fn is_at_limit(&self, key: &Key, now: Moment) -> bool {
        let recent = self.0.get(key).into_iter().flatten().filter(|(time, _)| *time > now - GAIN_PERIOD);
        recent.map(|(_, gain)| gain).sum::<f64>() >= MOST_ARRANGED_GAIN
    }
}

pub fn end_time(result: &RatedResult) -> Moment {
    wire::moment(result.end_time.unwrap_or_default())
}
