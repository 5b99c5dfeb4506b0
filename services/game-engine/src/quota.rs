//! Each player's storage quota.
//!
//! A study board counts until it is deleted. What a player cannot delete counts for 30 days, so that nobody is locked out
//! for good by playing. The moves of a game between people are neither counted nor refused.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use turnhall_domain::game::{EventKind, Occupant, OfferKind, Setup, Step};
use turnhall_domain::time::{Moment, millis};
use turnhall_runtime::{Clock, Lifecycle};
use turnhall_store::{Database, GroupRead, Sql, StoreError, row, sql};

use crate::error::Error;

// The sizes are estimates that include indexes. Deleting a board gives back what they say, so a change to them needs a
// migration that counts the boards again.
/// A game's rows, apart from the text of its first event.
const GAME_BYTES: i64 = 1000;
/// The events of a game for one person are charged this many at a time, so that most moves write nothing more.
const BLOCK_EVENTS: u32 = 32;
const BLOCK_BYTES: i64 = 8000;
const LARGE_EVENT_BYTES: i64 = 1000;
/// A chat message's rows, apart from its text.
const MESSAGE_BYTES: i64 = 400;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const COUNTED_DAYS: i64 = 30;

/// Bytes to add to what a player uses. They are negative for a deletion.
pub struct Charge<'a> {
    player_id: &'a str,
    expire_time: Moment,
    bytes: i64,
}

impl<'a> Charge<'a> {
    /// For a step whose event is stored as `text`.
    pub fn of_step(Step { event, game }: &'a Step, text: &str) -> Option<Self> {
        let setup = game.setup();
        let (player_id, bytes) = match event.kind {
            // A rematch between people is charged to the one who offers it.
            EventKind::Offered { kind: OfferKind::Rematch, seat, .. } if !setup.is_solo() => {
                (game.seats().get(seat)?.occupant.player()?, GAME_BYTES)
            }
            EventKind::Created(_) if setup.rematch_of.is_none() || setup.is_solo() => {
                (payer(setup)?, GAME_BYTES + text.len() as i64)
            }
            _ if ends_block(game.sequence()) && setup.is_solo() => (payer(setup)?, BLOCK_BYTES),
            _ => return None,
        };
        Some(Self { player_id, expire_time: if setup.is_study() { Moment::NEVER } else { expiry(event.time) }, bytes })
    }

    /// The extra charge for a large event, such as a snapshot, in a script's game for one person. Deleting the game
    /// does not refund it, so it expires.
    pub fn of_large_event(Step { event, game }: &'a Step, text: &str) -> Option<Self> {
        let (setup, bytes) = (game.setup(), text.len() as i64);
        let is_charged = bytes > LARGE_EVENT_BYTES && game.sequence() > 1 && game.game_type().manifest().is_some();
        let player_id = (is_charged && setup.is_solo()).then(|| payer(setup))??;
        Some(Self { player_id, expire_time: expiry(event.time), bytes })
    }

    pub fn of_chat(player_id: &'a str, text: &str, now: Moment) -> Self {
        Self { player_id, expire_time: expiry(now), bytes: MESSAGE_BYTES + text.len() as i64 }
    }

    /// Gives back all that a study board was charged.
    pub fn refund(creator: &'a str, first_event_bytes: i64, events: i64) -> Self {
        let bytes = GAME_BYTES + first_event_bytes + events / i64::from(BLOCK_EVENTS) * BLOCK_BYTES;
        Self { player_id: creator, expire_time: Moment::NEVER, bytes: -bytes }
    }

    /// The statement that stores the charges. It locks rows in key order, and is to be the last of its transaction.
    pub fn store(database: &Database, charges: impl IntoIterator<Item = Self>) -> Option<Sql> {
        let mut totals = BTreeMap::<_, i64>::new();
        for Self { player_id, expire_time, bytes } in charges {
            *totals.entry((player_id, expire_time.0)).or_default() += bytes;
        }
        let rows = database.rows(totals.into_iter().map(|((player_id, time), bytes)| row![player_id, time, bytes]))?;
        let insert = sql!("INSERT INTO storage_use (player_id, expire_time, bytes) SELECT * FROM").and(rows);
        Some(insert.then(
            "WHERE TRUE ON CONFLICT (player_id, expire_time) DO UPDATE SET bytes = storage_use.bytes + excluded.bytes",
        ))
    }
}

/// In a game for one person that player pays, even if it is the rematch of someone else's game. Otherwise the creator
/// does.
fn payer(setup: &Setup) -> Option<&str> {
    let creator = setup.creator.as_deref()?;
    Some(setup.seats.iter().find_map(Occupant::player).filter(|_| setup.is_solo()).unwrap_or(creator))
}

fn ends_block(sequence: u32) -> bool {
    sequence.is_multiple_of(BLOCK_EVENTS)
}

/// Rounded to a day, so that a player has few rows.
fn expiry(now: Moment) -> Moment {
    Moment((now.0 / millis(DAY) + COUNTED_DAYS) * millis(DAY))
}

/// The player who must be under their quota for a step of an existing game. A game can always be ended, and a move is
/// refused only on a practice board.
pub fn payer_to_check(Step { event, game }: &Step) -> Option<&str> {
    let setup = game.setup();
    let is_checked = match event.kind {
        EventKind::Offered { kind: OfferKind::Rematch, seat, .. } => return game.seats().get(seat)?.occupant.player(),
        EventKind::Moved { .. } => ends_block(game.sequence()) && setup.is_practice(),
        EventKind::Undone { .. } | EventKind::Redone { .. } | EventKind::Offered { .. } => setup.is_solo(),
        _ => false,
    };
    (is_checked && event.result.is_none()).then(|| payer(setup))?
}

pub struct Quota {
    database: Database,
    clock: Clock,
    used: GroupRead,
    /// In bytes. `None` if there is no quota.
    most: Option<u64>,
}

impl Quota {
    pub fn new(database: &Database, clock: &Clock, most: Option<u64>, lifecycle: &Lifecycle) -> Arc<Self> {
        let used = "SELECT CAST(SUM(bytes) AS BIGINT) FROM storage_use WHERE player_id = column1";
        let used = GroupRead::start(database.clone(), used, lifecycle);
        Arc::new(Self { database: database.clone(), clock: clock.clone(), used, most })
    }

    /// Refuses a player who has used up their quota. What they are about to store may take them past it.
    pub async fn check(&self, player_id: &str) -> Result<(), Error> {
        self.check_with_margin(player_id, 0).await
    }

    pub async fn check_with_margin(&self, player_id: &str, margin: u64) -> Result<(), Error> {
        let Some(most) = self.most else { return Ok(()) };
        let used = u64::try_from(self.used.get(player_id).await?).unwrap_or(0);
        if used < most.saturating_add(margin) { Ok(()) } else { Err(Error::StorageFull(most)) }
    }

    pub async fn forget_expired(self: Arc<Self>) -> Result<(), StoreError> {
        let expired = sql!("expire_time <= $1", self.clock.now());
        self.database.purge("storage_use", "player_id, expire_time", expired).await
    }
}
