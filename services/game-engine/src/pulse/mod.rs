//! The pulse: each gateway's regular report of which moves it has answered. It decides up to when timeouts may be
//! called, and which outages are charged to nobody's clock.

mod old_gateways;
mod record;

use std::time::Duration;

use old_gateways::OldGateways;
use parking_lot::Mutex;
pub use record::Report;
use record::{LONGEST_SILENCE, Recording};
use tokio::sync::watch;
use turnhall_domain::clocks::CLOCK_SKEW;
use turnhall_domain::game::{Outage, Uptime};
use turnhall_domain::time::Moment;
use turnhall_runtime::{Clock, InFlight, TOLERATED_DELAY, Unfinished};
use turnhall_store::{Database, StoreError, sql};

/// On a healthy server, this engine learns of every gateway's pulse more often than this.
const OVERDUE: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const REMEMBERED_OUTAGES: usize = 10_000;

/// What this replica knows of the pulses. It may be out of date, which only delays timeouts.
#[derive(Clone, Default)]
pub struct Account {
    /// The outages, and the time before which every move that arrived has been answered.
    pub uptime: Uptime,
    /// Every outage that began before this is known.
    pub reported_until: Moment,
}

pub struct Pulse {
    database: Database,
    /// Skips the write queue. Otherwise a backlog of writes that delays no move would count as an outage.
    writer: Database,
    clock: Clock,
    account: watch::Sender<Account>,
    commits: InFlight,
    /// The start of the earliest slow commit that has not been recorded as an outage yet.
    slow_commit: Mutex<Option<Moment>>,
    /// The last future time found in the database, and when this replica first saw it.
    future: Mutex<(Moment, Moment)>,
    old_gateways: OldGateways,
}

impl Account {
    fn is_ahead_of(&self, now: Moment) -> bool {
        self.reported_until.max(self.last_outage_end()) > now + CLOCK_SKEW
    }

    fn last_outage_end(&self) -> Moment {
        self.uptime.outages.last().map(|outage| outage.end).unwrap_or_default()
    }
}

impl Pulse {
    /// Reads the pulse. The first engine to start on a database creates its row.
    pub async fn load(database: Database, clock: Clock) -> Result<Self, StoreError> {
        let first = "INSERT INTO game_engine (id, pulse_time) VALUES (1, $1) ON CONFLICT DO NOTHING";
        database.execute(sql!(first, clock.now())).await?;
        let writer = database.ahead_of_queue();
        let (account, commits, slow_commit, future, old_gateways) = Default::default();
        let pulse = Self { writer, database, clock, account, commits, slow_commit, future, old_gateways };
        pulse.refresh().await?;
        Ok(pulse)
    }

    /// Returns `None` if the recorded pulse is in the future, as it is after the clock is set back until the next
    /// pulse.
    pub fn account(&self, now: Moment) -> Option<Account> {
        Some(self.account.borrow().clone()).filter(|account| !account.is_ahead_of(now))
    }

    pub fn uptime(&self) -> Uptime {
        self.account(self.clock.now()).unwrap_or_default().uptime
    }

    /// Whether a gateway of 0.1.0 may be running, so that every move must write its game's row.
    pub fn has_old_gateways(&self) -> bool {
        self.database.is_shared() && self.old_gateways.may_run()
    }

    /// The time from which a command counts: its arrival, or the start of a possible outage that it arrived in.
    pub fn counts_from(&self, arrival: Moment, account: &Account) -> Moment {
        let silence = Some(account.reported_until).filter(|_| self.is_overdue(account, arrival));
        let slow_commit = self.slow_commit.lock().map(|since| since.max(arrival - LONGEST_SILENCE));
        silence.into_iter().chain(slow_commit).fold(arrival, Moment::min)
    }

    /// Waits briefly until `is_settled` holds. Gives up once the pulses are overdue.
    pub async fn wait_until(&self, is_settled: impl Fn(&Account) -> bool) {
        let mut account = self.account.subscribe();
        let settled = account.wait_for(|account| is_settled(account) || self.is_overdue(account, self.clock.now()));
        let _ = tokio::time::timeout(LONGEST_WAIT, settled).await;
    }

    /// Never true on a manual clock, whose jumps are not outages.
    fn is_overdue(&self, account: &Account, now: Moment) -> bool {
        now.since(account.reported_until) > OVERDUE && !self.clock.is_manual()
    }

    /// Times a commit. Nobody can know of an event until it is committed, so a slow one is an outage.
    pub fn begin_commit(&self) -> Unfinished {
        self.commits.begin(self.clock.now())
    }

    /// Notes a commit as slow if it has taken too long since `began`.
    pub fn note_commit(&self, began: Moment) {
        if self.clock.now().since(began) > TOLERATED_DELAY && !self.clock.is_manual() {
            let mut slow = self.slow_commit.lock();
            *slow = Some(slow.map_or(began, |earlier| earlier.min(began)));
        }
    }

    /// Records a gateway's pulse, and any outage up to now.
    pub async fn beat(&self, report: &Report) -> Result<(), StoreError> {
        let mut recording = Recording::begin(&self.writer).await?;
        let now = self.clock.now();
        if let Some(future) = recording.ahead_of(now) {
            if self.may_be_the_present(future, now) {
                return Err(StoreError::Interrupted("this engine's clock is behind the pulse".to_owned()));
            }
            recording.forget_the_future(now).await?;
        }
        self.commits.oldest().inspect(|&began| self.note_commit(began));
        let slow_commit = *self.slow_commit.lock();
        recording.commit(report, slow_commit, self.clock.is_manual(), now).await?;
        self.refresh().await?;
        self.slow_commit.lock().take_if(|since| Some(*since) == slow_commit);
        Ok(())
    }

    /// Whether another engine, with a later clock, may still be writing the pulse. Rewinding games then would make that
    /// engine time them all out.
    fn may_be_the_present(&self, future: Moment, now: Moment) -> bool {
        let mut found = self.future.lock();
        if found.0 != future {
            *found = (future, now);
        }
        self.database.is_shared() && now.since(found.1) < LONGEST_SILENCE
    }

    /// Deletes the outages beyond the newest [`REMEMBERED_OUTAGES`], which are never read.
    pub async fn forget_old_outages(&self) -> Result<(), StoreError> {
        let old = "end_time <= (SELECT end_time FROM outages ORDER BY end_time DESC LIMIT 1 OFFSET $1)";
        self.database.purge("outages", "end_time", sql!(old, REMEMBERED_OUTAGES)).await
    }

    /// Learns of the pulses that other replicas have recorded.
    pub async fn refresh(&self) -> Result<(), StoreError> {
        let known = self.account(self.clock.now()).unwrap_or_default();
        let read = "SELECT pulse_time, COALESCE((SELECT MIN(answered_time) FROM pulses), pulse_time), \
                    (SELECT COALESCE(MAX(end_time), 0) FROM outages),";
        let read = sql!(read).then(OldGateways::OLDEST_PULSE).then("FROM game_engine");
        let (reported, answered, last_end, oldest_pulse): (i64, i64, i64, Option<i64>) =
            self.database.fetch_optional(read).await?.unwrap_or_default();
        self.old_gateways.note(oldest_pulse.map(Moment), Moment(reported), self.clock.now());
        let outages = match Moment(last_end) > known.last_outage_end() {
            true => self.read_outages(&known).await?.into(),
            false => known.uptime.outages,
        };
        let uptime = Uptime { known_until: Moment(answered.min(reported)), outages };
        let read = Account { uptime, reported_until: Moment(reported) };
        self.account.send_if_modified(|account| {
            // Concurrent reads may finish out of order, so ignore an older one.
            let is_newer =
                read.reported_until >= account.reported_until && read.last_outage_end() >= account.last_outage_end();
            let is_taken = is_newer || account.is_ahead_of(self.clock.now());
            if is_taken {
                *account = read;
            }
            is_taken
        });
        Ok(())
    }

    /// Reads only the new outages, which replace any known ones that were merged into them.
    async fn read_outages(&self, known: &Account) -> Result<Vec<Outage>, StoreError> {
        let read = "SELECT start_time, end_time FROM outages WHERE end_time > $1 ORDER BY end_time DESC LIMIT $2";
        let new: Vec<(i64, i64)> = self.database.fetch(sql!(read, known.last_outage_end(), REMEMBERED_OUTAGES)).await?;
        let first_start = new.last().map_or(Moment::NEVER, |&(start, _)| Moment(start));
        let old = known.uptime.outages.iter().rev().copied().skip_while(|outage| outage.end >= first_start);
        let new = new.into_iter().map(|(start, end)| Outage { start: Moment(start), end: Moment(end) });
        let mut outages: Vec<_> = new.chain(old).take(REMEMBERED_OUTAGES).collect();
        outages.reverse();
        Ok(outages)
    }
}
