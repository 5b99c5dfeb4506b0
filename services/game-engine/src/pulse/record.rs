//! Writes one gateway's pulse, and the outage that it ends.

use std::time::Duration;

use turnhall_domain::clocks::CLOCK_SKEW;
use turnhall_domain::time::Moment;
use turnhall_store::{Database, StoreError, Transaction, sql};

/// A gateway that is silent for longer counts as dead. Its silence is an outage, and timeouts no longer wait for it.
pub(super) const LONGEST_SILENCE: Duration = Duration::from_secs(3);
/// An outage that is still growing at this length is logged.
const WORRYING: Duration = Duration::from_secs(10);

/// What a gateway knows of the time since its last pulse.
pub struct Report {
    pub gateway: String,
    pub time: Moment,
    /// The arrival of the oldest move that it has yet to answer.
    pub oldest_move: Option<Moment>,
    /// Since when it may have delayed or refused moves.
    pub trouble: Option<Moment>,
    pub is_last: bool,
}

/// A pulse on its way to the database. Pulses share one row, which each locks only for its last statements.
pub(super) struct Recording {
    transaction: Transaction,
    is_shared: bool,
    /// Up to when every gateway has reported.
    reported_until: Moment,
    last_outage_end: Moment,
    gateways: Vec<LastPulse>,
}

struct LastPulse {
    gateway: String,
    time: Moment,
    /// The gateway had answered every move that arrived before this.
    answered: Moment,
}

impl Recording {
    pub async fn begin(database: &Database) -> Result<Self, StoreError> {
        let (mut transaction, is_shared) = (database.begin().await?, database.is_shared());
        // Take the locks that a move needs, so that whatever blocks moves blocks the pulse too. SQLite has only one
        // lock.
        if is_shared {
            transaction.execute(sql!("LOCK TABLE game_events, games IN ROW EXCLUSIVE MODE")).await?;
        }
        let read = "SELECT CAST(0 AS BIGINT), '', pulse_time, (SELECT COALESCE(MAX(end_time), 0) FROM outages) FROM game_engine \
                    UNION ALL SELECT 1, gateway, pulse_time, answered_time FROM pulses ORDER BY 1";
        let mut rows = transaction.fetch::<(i64, String, i64, i64)>(sql!(read)).await?.into_iter();
        let (_, _, reported, last_end) = rows.next().unwrap_or_default();
        let gateways = rows
            .map(|(_, gateway, time, answered)| LastPulse { gateway, time: Moment(time), answered: Moment(answered) })
            .collect();
        Ok(Self {
            transaction,
            is_shared,
            reported_until: Moment(reported),
            last_outage_end: Moment(last_end),
            gateways,
        })
    }

    /// The latest time on record, if it is in the future.
    pub fn ahead_of(&self, now: Moment) -> Option<Moment> {
        Some(self.reported_until.max(self.last_outage_end)).filter(|&latest| latest > now + CLOCK_SKEW)
    }

    /// `slow_commit` is when a slow commit of this engine's began. On a manual clock, the reporting gateway's own
    /// silence is not an outage.
    pub async fn commit(
        mut self,
        report: &Report,
        slow_commit: Option<Moment>,
        is_manual: bool,
        now: Moment,
    ) -> Result<(), StoreError> {
        let is_dead = |LastPulse { gateway, time, .. }: &LastPulse| match *gateway == report.gateway {
            true => !is_manual && *time + LONGEST_SILENCE < now,
            // A server that runs alone has one gateway.
            false => !self.is_shared || *time + LONGEST_SILENCE < now,
        };
        let (dead, alive): (Vec<_>, Vec<_>) = std::mem::take(&mut self.gateways).into_iter().partition(is_dead);

        let time = report.time.min(now).max(self.reported_until);
        let leaver = Some(&report.gateway).filter(|_| report.is_last);
        let gone: Vec<_> = dead.iter().map(|last| &last.gateway).chain(leaver).collect();
        if !gone.is_empty() {
            self.transaction.execute(sql!("DELETE FROM pulses WHERE gateway IN").list(gone)).await?;
        }
        if !report.is_last {
            let upsert = "INSERT INTO pulses (gateway, pulse_time, answered_time) VALUES ($1, $2, $3) ON CONFLICT (gateway) \
                          DO UPDATE SET pulse_time = excluded.pulse_time, answered_time = excluded.answered_time";
            let answered = report.oldest_move.map_or(time, |oldest| oldest.min(time));
            self.transaction.execute(sql!(upsert, &report.gateway, time, answered)).await?;
        }

        // An outage starts early enough to cover the moves that were still unanswered when it began.
        let since_unanswered = |earliest: Moment, last: &LastPulse| earliest.min(last.answered);
        let silence =
            (!dead.is_empty() || alive.is_empty()).then(|| dead.iter().fold(self.reported_until, since_unanswered));
        let (own, others): (Vec<_>, Vec<_>) = alive.iter().partition(|last| last.gateway == report.gateway);
        // Limit how far back trouble counts: a gateway may have been cut off for hours while the others served.
        let trouble =
            report.trouble.map(|since| since.max(own.into_iter().fold(self.reported_until, since_unanswered)));
        let slow_commit = slow_commit.map(|since| since.max(self.reported_until - LONGEST_SILENCE));
        if let Some(start) = [silence, trouble, slow_commit].into_iter().flatten().min().filter(|&start| start < now) {
            self.add_outage(start, now).await?;
        }

        let others = others.iter().map(|last| last.time);
        let advance =
            sql!("UPDATE game_engine SET pulse_time = $1 WHERE pulse_time < $1", others.fold(time, Moment::min));
        self.transaction.execute(advance).await?;
        self.transaction.commit().await
    }

    /// Merges the outage with those that it overlaps, so that lasting trouble is one row.
    async fn add_outage(&mut self, start: Moment, now: Moment) -> Result<(), StoreError> {
        self.transaction.fetch_locking::<(i64,)>(sql!("SELECT pulse_time FROM game_engine")).await?;
        let met = sql!("DELETE FROM outages WHERE end_time >= $1 RETURNING start_time, end_time", start);
        let met: Vec<(i64, i64)> = self.transaction.fetch(met).await?;
        let start = met.iter().map(|&(start, _)| Moment(start)).fold(start, Moment::min);
        let earlier_end = met.iter().map(|&(_, end)| Moment(end)).max();
        if earlier_end.is_some_and(|end| end < start + WORRYING && start + WORRYING <= now) {
            tracing::warn!("games' clocks have stood still for {WORRYING:?}, as moves are being delayed or refused");
        }
        // The end must grow, since that is how replicas notice a new outage.
        let end = earlier_end.map_or(now, |end| now.max(end + Duration::from_millis(1)));
        let insert = sql!("INSERT INTO outages (start_time, end_time) VALUES ($1, $2)", start, end);
        self.transaction.execute(insert).await.map(drop)
    }

    /// Drops what is dated in the future, after the clock was set back. Otherwise no game's clock would run until then.
    pub async fn forget_the_future(&mut self, now: Moment) -> Result<(), StoreError> {
        tracing::warn!("the pulse is dated after the present, so a clock was wrong; games go on from the present");
        for statement in [
            sql!("DELETE FROM pulses"),
            sql!("UPDATE game_engine SET pulse_time = $1 WHERE pulse_time > $1", now),
            sql!("DELETE FROM outages WHERE end_time >= $1", now),
            // The sweep rewinds those games that need it.
            sql!("UPDATE games SET check_at = $1 WHERE state = 'active' AND check_at > $1", now),
        ] {
            self.transaction.execute(statement).await?;
        }
        (self.reported_until, self.gateways) = (self.reported_until.min(now), Vec::new());
        Ok(())
    }
}
