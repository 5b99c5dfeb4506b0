//! A table on a Turnhall server: one player opens a room, the other joins, and both watch.

use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;
use tokio::task::JoinSet;
use tokio::time::Instant;

use crate::follower::Follower;
use crate::ledger::Ledger;
use crate::line::{Line, give_up};
use crate::load::AT_ONCE;
use crate::report::Wait;
use crate::tally::Tally;
use crate::{Arrivals, Failure, Result, Table};

pub struct Room {
    game_type: Arc<str>,
    players: [Arc<dyn Line>; 2],
    pub(crate) audience: Option<Audience>,
    ledger: Ledger,
    game: Option<Game>,
}

pub(crate) struct Audience {
    pub lines: Vec<Arc<dyn Line>>,
    pub tally: Arc<Tally>,
}

struct Game {
    id: String,
    followers: [Follower; 2],
    /// Its place in the ledger.
    entry: usize,
    /// When each move was due, for the spectators.
    due: Arc<Mutex<Vec<Instant>>>,
    spectators: JoinSet<Result<()>>,
}

impl Room {
    pub(crate) fn new(game_type: Arc<str>, players: [Arc<dyn Line>; 2], ledger: Ledger) -> Self {
        Self { game_type, players, audience: None, ledger, game: None }
    }
}

impl Table for Room {
    async fn start(&mut self) -> Result<()> {
        let [host, guest] = self.players.each_ref().map(Arc::as_ref);
        let id = host.create_game(&self.game_type, None).await?;
        let joining = async {
            guest.join_game(&id).await?;
            Follower::new(guest, &id).await
        };
        let followers = tokio::try_join!(Follower::new(host, &id), joining)?.into();

        let (due, mut spectators) = (Arc::default(), JoinSet::new());
        if let Some(Audience { lines, tally }) = &self.audience {
            let arrivals: Vec<_> = lines.iter().map(|line| Follower::new(line.as_ref(), &id)).collect();
            let mut arrivals = stream::iter(arrivals).buffer_unordered(AT_ONCE);
            while let Some(follower) = arrivals.try_next().await? {
                spectators.spawn(spectate(follower, Arc::clone(&due), tally.clone()));
            }
        }
        self.game = Some(Game { entry: self.ledger.open(&id), id, followers, due, spectators });
        Ok(())
    }

    async fn play(&mut self, index: usize, text: &str, due: Instant) -> Result<Arrivals> {
        let game = self.game.as_mut().ok_or_else(|| Failure::unexpected("No game has been started."))?;
        if self.audience.is_some() {
            game.due.lock().push(due);
        }
        let mover = async {
            self.players[index % 2].make_move(&game.id, index + 1, text).await?;
            self.ledger.add_move(game.entry, text);
            Ok(Instant::now())
        };
        let opponent = async {
            match &game.followers[1 - index % 2].reach(index + 1).await?.text {
                Some(seen) if seen == text => Ok(Instant::now()),
                seen => Err(Failure::unexpected(format!("The move {text} reached the opponent as {seen:?}."))),
            }
        };
        tokio::try_join!(mover, opponent).map(|(mover, opponent)| Arrivals { mover, opponent })
    }

    async fn finish(&mut self) -> Result<()> {
        let Some(Game { id, mut followers, spectators, .. }) = self.game.take() else { return Ok(()) };
        if !followers.iter().any(|follower| follower.last.is_over) {
            give_up(self.players[0].as_ref(), &id).await?;
        }
        for follower in &mut followers {
            follower.reach(usize::MAX).await?;
        }
        spectators.join_all().await.into_iter().collect()
    }
}

async fn spectate(mut follower: Follower, due: Arc<Mutex<Vec<Instant>>>, tally: Arc<Tally>) -> Result<()> {
    while !follower.last.is_over {
        let seen = follower.advance().await?;
        let due = seen.text.as_ref().and_then(|_| due.lock().get(seen.moves.checked_sub(1)?).copied());
        due.inspect(|due| tally.time(Wait::Spectator, due.elapsed()));
    }
    Ok(())
}
