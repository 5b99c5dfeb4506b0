//! A ticket's life, as its player sees it: joining, waiting and leaving.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use tokio::sync::Notify;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::time::Moment;
use turnhall_runtime::{Clock, Context, ids};
use turnhall_store::group_commit::GroupCommit;
use turnhall_store::live::{Bus, Subscription};
use turnhall_store::{Database, GroupRead, Requests, Sql, StoreError, row, sql};

use crate::agenda::Agenda;
use crate::error::Error;
use crate::fair_play;
use crate::pool::Pool;
use crate::renewal::Renewal;
use crate::ticket::{self, COLUMNS, StandIn, State, Ticket, Wishes};

const REQUESTS: Requests = Requests { table: "ticket_requests" };
const READABLE_FOR: Duration = Duration::from_secs(60 * 60);
const LONGEST_POLL: Duration = Duration::from_secs(1);
/// How long a player who leaves just after being paired waits to be told the game's id.
const WAIT_FOR_GAME: Duration = Duration::from_secs(3);

/// Wakes a reader when its ticket may have changed.
pub struct Changes {
    wake: Arc<Notify>,
    poll: Duration,
    _subscription: Subscription,
}

impl Changes {
    pub async fn next(&self) {
        // All readers poll at the same instants, so that their reads and renewals are grouped.
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        let passed = START.elapsed().as_nanos().checked_rem(self.poll.as_nanos()).unwrap_or(0);
        let _ = tokio::time::timeout(self.poll - Duration::from_nanos(passed as u64), self.wake.notified()).await;
    }
}

pub struct Tickets {
    database: Database,
    clock: Clock,
    bus: Bus,
    ticket_ttl: Duration,
    agenda: Arc<Agenda>,
    renewals: GroupCommit<Renewal>,
    /// For each ticket that waits, its `end_time`.
    end_times: GroupRead,
}

impl Tickets {
    pub fn new(context: &Context, database: Database, bus: Bus, ticket_ttl: Duration, agenda: Arc<Agenda>) -> Self {
        let (clock, lifecycle) = (context.clock.clone(), &context.lifecycle);
        let renewals = GroupCommit::start(&database, Renewal { clock: clock.clone(), ticket_ttl }, lifecycle);
        let end_time = "SELECT CASE WHEN state = 'waiting' THEN end_time END FROM tickets WHERE id = column1";
        let end_times = GroupRead::start(database.clone(), end_time, lifecycle);
        Self { database, clock, bus, ticket_ttl, agenda, renewals, end_times }
    }

    pub async fn join(
        &self,
        player_id: &str,
        pool: Pool,
        rating: i32,
        Wishes { stand_in, avoid }: Wishes,
        request_id: Option<String>,
    ) -> Result<Ticket, Error> {
        let now = self.clock.now();
        let (patience, [live, slow]) = (pool.patience(), ticket::places(player_id));
        let (place, end_time) = patience.map_or((live, now + self.ticket_ttl), |patience| (slow, now + patience));
        self.expire(sql!("player_id = $1 AND state IN ('waiting', 'paired')", &place)).await?;
        let last_opponents = fair_play::last_opponents(&self.database, player_id, &pool.game_type).await?;

        let mut transaction = self.database.begin().await?;
        let insert = "INSERT INTO tickets (id, player_id, pool, rating, state, game_id, create_time, end_time, queue, avoid, last_opponents)";
        let row = row![
            ids::new_id(),
            place,
            pool.to_string(),
            rating,
            "waiting",
            "",
            now,
            end_time,
            &pool.queue,
            avoid.join(" "),
            last_opponents
        ];
        let insert = sql!(insert).rows([row]).then(
            "ON CONFLICT (player_id) WHERE state IN ('waiting', 'paired') \
             DO UPDATE SET end_time = excluded.end_time, avoid = excluded.avoid RETURNING",
        );
        let ticket = Ticket::from_row(transaction.fetch_optional(insert.then(COLUMNS)).await?.unwrap_or_default())?;
        if let Some(request_id) = request_id {
            let made = REQUESTS.claim(&mut transaction, player_id, &request_id, &ticket.id, now).await?;
            if made != ticket.id {
                drop(transaction);
                return self.keep_alive(player_id, &made).await;
            }
        }
        if ticket.pool != pool {
            return Err(Error::AlreadyQueued { ticket_id: ticket.id, game_type: ticket.pool.game_type });
        }
        if let Some(stand_in) = stand_in {
            transaction.execute(ask_for_stand_in(&ticket, stand_in)).await?;
        }
        transaction.commit().await?;
        self.agenda.add([pool]);
        Ok(ticket)
    }

    /// Reads a ticket for its player, which keeps it alive.
    pub async fn read(&self, player_id: &str, id: &str) -> Result<Ticket, Error> {
        let ticket = self.keep_alive(player_id, id).await?;
        let forgotten = ticket.is_final() && ticket.end_time + READABLE_FOR < self.clock.now();
        if forgotten { Err(Error::TicketNotFound(id.to_owned())) } else { Ok(ticket) }
    }

    /// Like [`Self::read`], and cheaper while the ticket waits.
    pub async fn read_again(&self, player_id: &str, ticket: Ticket) -> Result<Ticket, Error> {
        match self.end_times.get(&ticket.id).await? {
            0 => self.read(player_id, &ticket.id).await,
            end_time => self.renew(player_id, Ticket { end_time: Moment(end_time), ..ticket }).await,
        }
    }

    pub async fn leave(&self, player_id: &str, id: &str) -> Result<Ticket, Error> {
        let changes = self.changes(id);
        self.load(player_id, id).await?;
        self.end_waiting(sql!(
            "UPDATE tickets SET state = 'cancelled', end_time = $1 WHERE id = $2",
            self.clock.now(),
            id
        ))
        .await?;
        let settled = tokio::time::timeout(WAIT_FOR_GAME, async {
            loop {
                match self.load(player_id, id).await? {
                    ticket if ticket.is_final() => return Ok(ticket),
                    _ => changes.next().await,
                }
            }
        });
        settled.await.map_err(|_| Error::GameNotReady)?
    }

    pub async fn cancel_all_of(&self, player_ids: impl Iterator<Item = String>) -> Result<(), Error> {
        let cancel = sql!("UPDATE tickets SET state = 'cancelled', end_time = $1 WHERE player_id IN", self.clock.now());
        Ok(self.end_waiting(cancel.list(player_ids.flat_map(|id| ticket::places(&id)))).await?)
    }

    /// A player's waiting tickets. Unlike [`Self::read`], this does not keep them alive.
    pub async fn list(&self, player_id: &str) -> Result<Vec<Ticket>, Error> {
        let read =
            sql!("SELECT").then(COLUMNS).then("FROM tickets WHERE state IN ('waiting', 'paired') AND player_id IN");
        let rows = self.database.fetch(read.list(ticket::places(player_id))).await?;
        let mut tickets = rows.into_iter().map(Ticket::from_row).collect::<Result<Vec<_>, _>>()?;
        tickets.sort_by(|one, other| one.id.cmp(&other.id));
        Ok(tickets)
    }

    /// The pools of named queues in which a ticket waits.
    pub async fn named_pools(&self) -> Result<Vec<Pool>, Error> {
        let in_use = sql!("SELECT DISTINCT pool FROM tickets WHERE state = 'waiting' AND queue <> ''");
        let in_use: Vec<(String,)> = self.database.fetch(in_use).await?;
        Ok(in_use.iter().filter_map(|(pool,)| Pool::parse(pool)).collect())
    }

    pub async fn expire_pool(&self, pool: &Pool) -> Result<(), Error> {
        let expire = "UPDATE tickets SET state = 'expired', end_time = $1 WHERE pool = $2";
        Ok(self.end_waiting(sql!(expire, self.clock.now(), pool.to_string())).await?)
    }

    pub fn changes(&self, id: &str) -> Changes {
        let wake = Arc::new(Notify::new());
        let waker = wake.clone();
        let subscription = self.bus.subscribe(ticket::topic(id), move |_| waker.notify_one());
        Changes { wake, poll: LONGEST_POLL.min(self.ticket_ttl / 4), _subscription: subscription }
    }

    /// Expires the waiting tickets that meet `condition` and whose time is up.
    pub async fn expire(&self, condition: Sql) -> Result<(), StoreError> {
        const MOST_AT_ONCE: usize = 1000;
        let now = self.clock.now();
        let lapsed =
            condition.after(&["SELECT id FROM tickets WHERE"]).then("AND state = 'waiting' AND end_time <=").value(now);
        let lapsed: Vec<(String,)> = self.database.fetch(lapsed.then("LIMIT").value(MOST_AT_ONCE)).await?;
        if lapsed.is_empty() {
            return Ok(());
        }
        let update = sql!("UPDATE tickets SET state = 'expired' WHERE end_time <= $1 AND id IN", now);
        self.end_waiting(update.list(lapsed.into_iter().map(|(id,)| id))).await
    }

    pub async fn forget_old(self: Arc<Self>) -> Result<(), StoreError> {
        let now = self.clock.now();
        REQUESTS.forget_old(&self.database, now).await?;
        fair_play::forget_old(&self.database, now).await?;
        // A ticket is kept longer than the request that made it, so that a repeat of the request finds it.
        let old = sql!(
            "state IN ('matched', 'cancelled', 'expired') AND end_time < $1",
            now - Requests::MEMORY - READABLE_FOR
        );
        self.database.purge("tickets", "id", old).await
    }

    async fn keep_alive(&self, player_id: &str, id: &str) -> Result<Ticket, Error> {
        self.renew(player_id, self.load(player_id, id).await?).await
    }

    async fn renew(&self, player_id: &str, ticket: Ticket) -> Result<Ticket, Error> {
        let (now, ttl) = (self.clock.now(), self.ticket_ttl);
        // The ticket is extended only once a tenth of its time has passed, so that most reads write nothing.
        if ticket.state != State::Waiting || ticket.end_time.since(now) > ttl - ttl / 10 {
            return Ok(ticket);
        }
        if let Some(end_time) = self.renewals.submit(ticket.id.clone(), |_, _| {}).await? {
            return Ok(Ticket { end_time, ..ticket });
        }
        self.expire(sql!("id = $1", &ticket.id)).await?;
        self.load(player_id, &ticket.id).await
    }

    async fn load(&self, player_id: &str, id: &str) -> Result<Ticket, Error> {
        let read = sql!("SELECT")
            .then(COLUMNS)
            .then("FROM tickets WHERE id =")
            .value(id)
            .then("AND player_id IN")
            .list(ticket::places(player_id));
        let row = if ids::is_id(id) { self.database.fetch_optional(read).await? } else { None };
        Ok(Ticket::from_row(row.ok_or_else(|| Error::TicketNotFound(id.to_owned()))?)?)
    }

    /// Runs an update on those of its tickets that still wait, and tells whoever needs to know.
    async fn end_waiting(&self, update: Sql) -> Result<(), StoreError> {
        let mut transaction = self.database.begin().await?;
        let rows = transaction.fetch(update.then("AND state = 'waiting' RETURNING").then(COLUMNS)).await?;
        transaction.commit().await?;
        for row in rows {
            let ticket = Ticket::from_row(row)?;
            self.bus.publish(&ticket::topic(&ticket.id), &[]);
            self.agenda.add_departures(ticket.pool.clone(), [ticket.entry()]);
        }
        Ok(())
    }
}

/// The update that gives a waiting ticket its stand-in. The wait counts from when the ticket was made.
fn ask_for_stand_in(ticket: &Ticket, StandIn { after, level, top }: StandIn) -> Sql {
    sql!(
        "UPDATE tickets SET bot_time = $1, bot_level = $2 WHERE id = $3",
        ticket.create_time + after,
        level.unwrap_or_else(|| BotLevel::for_rating(ticket.rating, top)).to_string(),
        &ticket.id
    )
}
