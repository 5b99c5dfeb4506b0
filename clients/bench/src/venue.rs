//! The Turnhall server under test: connects its players, and checks their games afterwards.

use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use turnhall_domain::game_type::GameType;

use crate::failure::{despite_overload, patiently};
use crate::ledger::Ledger;
use crate::line::Line;
use crate::load::AT_ONCE;
use crate::room::Audience;
use crate::{Failure, Load, Result, Room, Transport, bots, queue};

pub struct Venue {
    server: String,
    transport: Transport,
    ledger: Ledger,
}

impl Venue {
    pub fn new(server: impl ToString, transport: Transport) -> Self {
        Self { server: server.to_string(), transport, ledger: Ledger::default() }
    }

    /// Deals `count` tables among `pairs` pairs of new guests, each of whom has one connection.
    pub async fn rooms(&self, game_type: &str, count: usize, pairs: usize) -> Result<Vec<Room>> {
        let (players, name) = (self.guests(2 * pairs.min(count)).await?, Arc::<str>::from(game_type));
        let room = |pair: &[_; 2]| Room::new(name.clone(), pair.clone(), self.ledger.clone());
        Ok(players.as_chunks().0.iter().cycle().take(count).map(room).collect())
    }

    /// Connects spectators, who watch every game that is played in `room`.
    pub async fn add_spectators(&self, load: &Load, room: &mut Room, count: usize) -> Result<()> {
        room.audience = Some(Audience { lines: self.guests(count).await?, tally: load.run.tally.clone() });
        Ok(())
    }

    /// Starts players who each keep a bot thinking.
    pub async fn add_bot_games(&self, load: &mut Load, game_type: &GameType, level: &str, count: usize) -> Result<()> {
        for line in self.guests(count).await? {
            let (game_type, level) = (game_type.clone(), Arc::<str>::from(level));
            load.repeat(move |run| bots::play(run, line.clone(), game_type.clone(), level.clone()));
        }
        Ok(())
    }

    /// Starts players who queue again as soon as they are matched.
    pub async fn add_queuers(&self, load: &mut Load, game_type: &GameType, count: usize) -> Result<()> {
        for line in self.guests(count).await? {
            let game_type = game_type.clone();
            load.repeat(move |run| queue::get_matched(run, line.clone(), game_type.clone()));
        }
        Ok(())
    }

    /// Reads back each game of the rooms, which must have every move that was acknowledged. Returns how many.
    pub async fn check_games(&self) -> Result<usize> {
        let games = self.ledger.take();
        let line = patiently(self.transport.connect(&self.server)).await?;
        let check = async |(id, acknowledged): &(String, String)| {
            let kept = despite_overload(|| line.moves_of(id)).await?;
            match kept.iter().map(|text| format!("{text} ")).collect::<String>() {
                kept if kept.starts_with(acknowledged) => Ok(()),
                kept => Err(Failure::new("MOVE_LOST", format!("Game {id} had [{acknowledged}], and has [{kept}]."))),
            }
        };
        stream::iter(&games).map(check).buffer_unordered(AT_ONCE).try_collect::<()>().await.map(|()| games.len())
    }

    async fn guests(&self, count: usize) -> Result<Vec<Arc<dyn Line>>> {
        let guest = async || {
            let line = patiently(self.transport.connect(&self.server)).await?;
            despite_overload(|| line.sign_in_as_guest()).await?;
            Ok(line)
        };
        stream::iter(0..count).map(|_| guest()).buffer_unordered(AT_ONCE).try_collect().await
    }
}
