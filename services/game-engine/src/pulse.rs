//! The pulse: a row that gateways advance through the engines. A gap in it is an outage, which costs nobody a game.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use turnhall_domain::game::{Outage, Uptime};
use turnhall_domain::time::Moment;
use turnhall_runtime::Clock;
use turnhall_store::{Database, StoreError, sql};

/// A gap of more than this is an outage. A shorter one is charged to the mover.
const LONGEST_GAP: Duration = Duration::from_secs(2);
const REMEMBERED_OUTAGES: usize = 10_000;

pub struct Pulse {
    database: Database,
    clock: Clock,
    uptime: Mutex<Arc<Uptime>>,
    beating: tokio::sync::Mutex<()>,
    has_beaten: AtomicBool,
}

impl Pulse {
    /// Reads the pulse, which the first engine on a database begins.
    pub async fn load(database: Database, clock: Clock) -> Result<Self, StoreError> {
        let first = "INSERT INTO game_engine (id, pulse_time) VALUES (1, $1) ON CONFLICT DO NOTHING";
        database.execute(sql!(first, clock.now())).await?;
        let pulse = Self {
            database,
            clock,
            uptime: Mutex::default(),
            beating: Default::default(),
            has_beaten: AtomicBool::new(false),
        };
        pulse.refresh().await?;
        Ok(pulse)
    }

    /// What this replica knows. It may be behind, which only delays deadlines.
    pub fn uptime(&self) -> Arc<Uptime> {
        self.uptime.lock().clone()
    }

    /// Whether `now` may lie in an outage that has yet to be recorded.
    pub fn is_in_gap(&self, now: Moment) -> bool {
        now.since(self.uptime().known_until) > LONGEST_GAP
    }

    /// Records that a gateway reached this engine at `moment`, and any outage that this ends.
    pub async fn beat(&self, moment: Moment) -> Result<(), StoreError> {
        let _lock = self.beating.lock().await;
        if self.uptime().known_until < moment {
            let mut transaction = self.database.begin().await?;
            let last = transaction.fetch_locking(sql!("SELECT pulse_time FROM game_engine")).await?.pop();
            let last = Moment(last.map_or(0, |(time,)| time));
            let now = self.clock.now().max(moment).max(last);
            // A manual clock moves in jumps, which stand for time in which the server was up.
            let jumped = self.clock.is_manual() && self.has_beaten.load(Relaxed);
            if now.since(last) > LONGEST_GAP && !jumped {
                transaction
                    .execute(sql!("INSERT INTO outages (start_time, end_time) VALUES ($1, $2)", last, now))
                    .await?;
            }
            transaction.execute(sql!("UPDATE game_engine SET pulse_time = $1", now)).await?;
            transaction.commit().await?;
            self.refresh().await?;
        }
        self.has_beaten.store(true, Relaxed);
        Ok(())
    }

    /// Deletes those that are never read.
    pub async fn forget_old_outages(&self) -> Result<(), StoreError> {
        let old = "end_time <= (SELECT end_time FROM outages ORDER BY end_time DESC LIMIT 1 OFFSET $1)";
        self.database.purge("outages", "end_time", sql!(old, REMEMBERED_OUTAGES)).await
    }

    /// Learns of the beats that other replicas have recorded.
    pub async fn refresh(&self) -> Result<(), StoreError> {
        let read = sql!("SELECT pulse_time, (SELECT COALESCE(MAX(end_time), 0) FROM outages) FROM game_engine");
        let (pulse_time, last_end): (i64, i64) = self.database.fetch_optional(read).await?.unwrap_or_default();
        let known = self.uptime();
        if Moment(pulse_time) <= known.known_until {
            return Ok(());
        }
        let mut outages = known.outages.clone();
        if outages.last().map_or(0, |outage| outage.end.0) != last_end {
            let read = "SELECT start_time, end_time FROM outages WHERE end_time <= $1 ORDER BY end_time DESC LIMIT $2";
            let rows: Vec<(i64, i64)> = self.database.fetch(sql!(read, last_end, REMEMBERED_OUTAGES)).await?;
            outages =
                rows.into_iter().rev().map(|(start, end)| Outage { start: Moment(start), end: Moment(end) }).collect();
        }
        let mut uptime = self.uptime.lock();
        if uptime.known_until < Moment(pulse_time) {
            *uptime = Arc::new(Uptime { known_until: Moment(pulse_time), outages });
        }
        Ok(())
    }
}
