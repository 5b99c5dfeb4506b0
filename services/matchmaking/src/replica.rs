//! Wires the parts together, and runs their chores.

use std::sync::Arc;
use std::time::Duration;

use turnhall_domain::registry::Registry;
use turnhall_runtime::{Context, Restrictions};
use turnhall_store::live::{Live, RESTRICTED_PLAYERS, Subscription};
use turnhall_store::outbox::Outbox;
use turnhall_store::{Database, StoreError, sql};

use crate::agenda::Agenda;
use crate::claim::Claims;
use crate::index::{MemoryIndex, PoolIndex, RedisIndex};
use crate::matchmaker::Matchmaker;
use crate::metrics::{Metrics, keep_gauges};
use crate::named_queues::expire_outdated;
use crate::pairing::Window;
use crate::service::Service;
use crate::stand_in::StandIns;
use crate::tickets::Tickets;

/// How often tickets are expired and pools are paired again, since rating windows widen with time.
const REVIEW_PAUSE: Duration = Duration::from_millis(500);
const QUEUE_CHECK_PAUSE: Duration = Duration::from_secs(1);
const TIDY_PAUSE: Duration = Duration::from_secs(600);

/// What matchmaking works with.
pub struct Parts {
    pub database: Database,
    pub registry: Registry,
    pub live: Live,
    pub window: Window,
    /// How long a ticket waits without being read or watched.
    pub ticket_ttl: Duration,
    /// The wait after a player's first dodge beyond the free ones. It doubles with each further one.
    pub abort_wait: Duration,
}

/// One replica. It owns no pool: any replica can serve any of them.
pub struct Replica {
    context: Context,
    pub database: Database,
    pub tickets: Arc<Tickets>,
    pub claims: Arc<Claims>,
    pub matchmaker: Arc<Matchmaker>,
    stand_ins: StandIns,
    pub service: Service,
    _restriction_changes: Subscription,
}

impl Replica {
    pub fn new(context: Context, parts: Parts) -> Arc<Self> {
        let Parts { database, registry, live, window, ticket_ttl, abort_wait } = parts;
        let (clock, bus, agenda) = (&context.clock, live.bus(), Arc::<Agenda>::default());
        let restrictions = Restrictions::new(context.peers.clone());
        let index: Box<dyn PoolIndex> = match live.redis() {
            Some(redis) => Box::new(RedisIndex::new(redis.clone())),
            None => Box::new(MemoryIndex::default()),
        };
        let tickets = Arc::new(Tickets::new(&context, database.clone(), bus.clone(), ticket_ttl, agenda.clone()));
        let claims = Arc::new(Claims {
            database: database.clone(),
            clock: clock.clone(),
            registry: registry.clone(),
            bus: bus.clone(),
            peers: context.peers.clone(),
            pairings: Outbox::new(database.clone(), clock.clone(), "matchmaking_outbox", "game-engine"),
            metrics: Metrics::register(),
        });
        let matchmaker = Arc::new(Matchmaker {
            database: database.clone(),
            clock: clock.clone(),
            registry: registry.clone(),
            window,
            restrictions: restrictions.clone(),
            index,
            agenda: agenda.clone(),
            claims: claims.clone(),
            reviews: 0.into(),
        });
        let stand_ins = StandIns {
            database: database.clone(),
            clock: clock.clone(),
            registry: registry.clone(),
            window,
            restrictions: restrictions.clone(),
            agenda,
            claims: claims.clone(),
        };
        Arc::new(Self {
            service: Service { context: context.clone(), registry, window, abort_wait, tickets: tickets.clone() },
            _restriction_changes: bus.subscribe(RESTRICTED_PLAYERS.to_owned(), move |id| restrictions.forget(id)),
            context,
            database,
            tickets,
            claims,
            matchmaker,
            stand_ins,
        })
    }

    pub fn start_chores(self: &Arc<Self>) {
        let lifecycle = &self.context.lifecycle;
        lifecycle.spawn_helper(self.matchmaker.clone().serve_agenda());
        lifecycle.repeat("the review of the pools", REVIEW_PAUSE, self.clone(), Self::review);
        lifecycle.repeat("forgetting old tickets", TIDY_PAUSE, self.tickets.clone(), Tickets::forget_old);
        lifecycle.repeat("the check of named queues", QUEUE_CHECK_PAUSE, self.clone(), async |replica: Arc<Self>| {
            expire_outdated(&replica.tickets, &replica.context.peers).await
        });
        keep_gauges(lifecycle, self.database.clone());
        let claims = self.claims.clone();
        self.claims.pairings.relay(lifecycle, "starting matched games", move |games| claims.clone().start_games(games));
    }

    /// Acts on tickets that have waited: expires them, seats their stand-ins, and has their pools paired again.
    pub async fn review(self: Arc<Self>) -> Result<(), StoreError> {
        self.tickets.expire(sql!("1 = 1")).await?;
        self.stand_ins.seat().await?;
        self.matchmaker.review().await
    }
}
