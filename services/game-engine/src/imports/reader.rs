//! Referees a file's games on a thread of its own, a batch at a time.

use std::sync::Arc;

use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::time::Instant;
use turnhall_domain::decide;
use turnhall_domain::game::{Occupant, Setup, Step};
use turnhall_domain::record::{self, BadGame, Record};
use turnhall_domain::registry::Registry;
use turnhall_domain::time::Moment;
use turnhall_runtime::auth::invite_code;

use super::admission::Reservation;
use super::pace::{Pace, Permit};
use super::{Imported, MOST_GAMES};
use crate::error::Error;
use crate::settings::Settings;

// A batch shares its commit with other players' moves, so it ends at this many games, or once it has this many moves.
pub const BATCH_GAMES: usize = 16;
const BATCH_MOVES: usize = 4000;

/// What an import asks for, for each of its games.
pub struct Importer {
    pub player: String,
    pub seats: Vec<Occupant>,
    /// Those in the seats who have blocked the player.
    pub blocked_by: Vec<String>,
    pub private: bool,
    pub now: Moment,
}

/// A game's first step with any warning, or why it has none.
pub type Refereed = Result<(Step, Option<BadGame>), Imported>;

pub struct Batch {
    /// Each with its number in the file.
    pub games: Vec<(usize, Refereed)>,
    /// Held until the games have been stored.
    pub permit: Permit,
}

pub struct Reader {
    pub importer: Importer,
    pub registry: Registry,
    pub settings: Settings,
    pub reservation: Reservation,
    pub pace: Arc<Pace>,
    pub began: Instant,
    pub batches: mpsc::Sender<Batch>,
    pub runtime: Handle,
}

impl Reader {
    /// Blocks until the file ends or nobody is receiving. A file that is refused gives no batch.
    pub fn read(mut self, file: Vec<u8>) -> Result<(), Error> {
        let permit = self.await_permit(0.0)?;
        let (text, bytes) = (record::decode(&file)?, file.len());
        drop(file);
        let count = record::count(&text, MOST_GAMES)?;
        self.reservation.resize(bytes, count)?;
        drop(permit);

        let (mut records, mut done) = ((1..).zip(record::games(&text, &self.registry)), 0);
        loop {
            let permit = self.await_permit(done as f64 / count.max(1) as f64)?;
            let (mut batch, mut moves) = (Batch { games: Vec::new(), permit }, 0);
            while batch.games.len() < BATCH_GAMES
                && moves < BATCH_MOVES
                && let Some((number, record)) = records.next()
            {
                moves += record.as_ref().map_or(0, |record| record.entries.len());
                batch.games.push((
                    number,
                    match record {
                        Ok(record) => self.first_step(record).map_err(Imported::Refused),
                        Err(bad) => Err(Imported::Unreadable(bad)),
                    },
                ));
            }
            done += batch.games.len();
            if batch.games.is_empty() || self.batches.blocking_send(batch).is_err() {
                return Ok(());
            }
        }
    }

    /// Gives up with the call, so that no thread outlasts a server that is stopping.
    fn await_permit(&self, progress: f64) -> Result<Permit, Error> {
        let permit = self.runtime.block_on(async {
            tokio::select! {
                biased;
                () = self.batches.closed() => None,
                permit = self.pace.permit(self.began, progress) => permit,
            }
        });
        permit.ok_or_else(|| Error::Internal("an import was given up".to_owned()))
    }

    fn first_step(&self, mut record: Record) -> Result<(Step, Option<BadGame>), Error> {
        let Importer { player, seats, blocked_by, private, now } = &self.importer;
        let (game_type, warning) = (record.start.game_type().clone(), record.warning.take());
        let seats = match record.result.is_some() || seats.is_empty() {
            true => vec![Occupant::Player(player.clone()); game_type.sides().len()],
            false => seats.clone(),
        };
        let setup = Setup::importing(record, seats);
        let setup = Setup {
            timing: self.settings.timing(None, &setup),
            creator: Some(player.clone()),
            blocked_by: blocked_by.clone(),
            invite_code: invite_code(*private).map_err(|status| Error::Internal(status.message().to_owned()))?,
            ..setup
        };
        Ok((decide::creation(setup, &game_type, *now)?, warning))
    }
}
