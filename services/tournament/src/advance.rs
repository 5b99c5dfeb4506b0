//! Takes each tournament's next action. It is decided with no lock held, and commits only if nothing has changed since.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use turnhall_domain::time::Moment;
use turnhall_pairing::{Board, Round};
use turnhall_proto::v1::TournamentState;
use turnhall_runtime::Lifecycle;
use turnhall_store::{StoreError, row, sql};

use crate::action::{self, Action};
use crate::change::Change;
use crate::error::Error;
use crate::event::Event;
use crate::games::{self, Pairing};
use crate::outcome::Outcome;
use crate::store::Store;
use crate::{ROWS_AT_ONCE, convert, notices, organising};

/// Several, so that one large pairing holds up no other tournament.
const MOST_AT_ONCE: usize = 8;
/// How long the sweep skips a tournament that it failed to advance, so that the others are not held up.
const RETRY_DELAY: Duration = Duration::from_secs(2);

pub struct Sweep {
    store: Arc<Store>,
    lifecycle: Lifecycle,
    /// The tournaments that this replica is advancing now.
    advancing: Mutex<HashSet<String>>,
}

impl Sweep {
    pub fn new(store: Arc<Store>, lifecycle: Lifecycle) -> Self {
        Self { store, lifecycle, advancing: Mutex::default() }
    }

    pub async fn run(self: Arc<Self>) -> Result<(), StoreError> {
        let due = "SELECT id FROM tournaments WHERE check_at <= $1 ORDER BY check_at LIMIT $2";
        for (id,) in self.store.database.fetch::<(String,)>(sql!(due, self.store.clock.now(), MOST_AT_ONCE)).await? {
            let mut advancing = self.advancing.lock();
            if advancing.len() < MOST_AT_ONCE && advancing.insert(id.clone()) {
                self.lifecycle.spawn_helper(self.clone().visit(id));
            }
        }
        Ok(())
    }

    async fn visit(self: Arc<Self>, id: String) {
        if let Err(error) = self.advance(&id).await {
            tracing::warn!("the sweep is leaving tournament {id} for later: {error}");
            let now = self.store.clock.now();
            let postpone = sql!(
                "UPDATE tournaments SET check_at = $1 WHERE id = $2 AND check_at <= $3",
                now + RETRY_DELAY,
                &id,
                now
            );
            // If this fails too, the next sweep finds the tournament still due.
            let _ = self.store.database.execute(postpone).await;
        }
        self.advancing.lock().remove(&id);
    }

    /// Takes every action that is due. If another change commits first, it stops, and the next sweep tries again.
    pub async fn advance(&self, id: &str) -> Result<(), Error> {
        let mut header = self.store.header(id).await?;
        while header.check_at <= self.store.clock.now() {
            let (event, now) = (self.store.event(header).await?, self.store.clock.now());
            let decided = event.clone();
            let action =
                tokio::task::spawn_blocking(move || action::next(&decided, now)).await.map_err(Error::internal)?;
            let Some(change) = self.prepare(&event, action).await? else { break };
            header = change.commit().await?;
        }
        Ok(())
    }

    /// Writes an action, but does not commit it.
    pub async fn prepare(&self, event: &Event, action: Action) -> Result<Option<Change<'_>>, Error> {
        let (id, version) = (&event.header.id, event.header.version);
        if let Action::Wait(until) = action {
            let postpone =
                sql!("UPDATE tournaments SET check_at = $1 WHERE id = $2 AND version = $3", until, id, version);
            self.store.database.execute(postpone).await?;
            return Ok(None);
        }
        let mut change = Change::begin(&self.store, id).await?;
        if change.header.version != version {
            return Ok(None);
        }
        match action {
            Action::Wait(_) => {}
            Action::Start => organising::start_on_time(&mut change).await?,
            Action::Replay(boards) => replay(&mut change, event, &boards).await?,
            Action::Close { absent, next_round_time } => {
                close_round(&mut change, event, &absent, next_round_time).await?
            }
            Action::Pair(round) => open_round(&mut change, event, &round).await?,
            Action::Finish(reason) => {
                organising::end(&mut change, TournamentState::Finished, reason, convert::tournament(event).standings)
                    .await?;
            }
        }
        Ok(Some(change))
    }
}

async fn open_round(change: &mut Change<'_>, event: &Event, round: &Round) -> Result<(), Error> {
    change.header.round += 1;
    change.header.next_round_time = None;
    let (mut rows, mut pairings) = (Vec::new(), Vec::new());
    for (number, board) in (1_usize..).zip(&round.boards) {
        let [first, second] = board.seats.map(|seed| event.entrant(seed).map_or("", |entrant| &entrant.id));
        let ruling = board.games.last().map(|forfeit| Outcome::forfeit(forfeit.scores.map(|score| score > 0.0)));
        pairings.extend(pairing(event, number, 1, board).filter(|_| ruling.is_none()));
        let ruling = ruling.map_or("", Outcome::name);
        rows.push(row![&change.header.id, change.header.round, number, first, second, ruling, round.has_rematch]);
    }
    let boards = "tournament_boards (tournament_id, round, number, first_id, second_id, ruling, in_rematch_round)";
    change.insert(boards, rows).await?;
    // The games' results bring `check_at` forward. A round without games is over already.
    change.header.check_at = if pairings.is_empty() { change.now } else { Moment::NEVER };
    games::arrange(change, pairings).await?;

    let seats = || round.boards.iter().map(|board| board.seats);
    let byes = seats().filter(|seats| seats.contains(&None));
    notices::tell(change, "tournament-round", players(event, seats().flatten().flatten())).await?;
    notices::tell(change, "tournament-bye", players(event, byes.flatten().flatten())).await?;
    if round.has_rematch {
        notices::tell(change, "tournament-rematches", players(event, 0..event.entrants.len())).await?;
    }
    Ok(())
}

async fn replay(change: &mut Change<'_>, event: &Event, numbers: &[usize]) -> Result<(), Error> {
    let mut pairings = Vec::new();
    let boards = event.boards(change.header.round).filter(|(number, _, _)| numbers.binary_search(number).is_ok());
    for (number, board, played) in boards {
        let present = board.seats.map(|seed| event.entrant(seed).is_some_and(|it| it.withdrawal.is_empty()));
        if present == [true; 2] {
            pairings.extend(pairing(event, number, played.games.len() + 1, board));
            continue;
        }
        let rule = "UPDATE tournament_boards SET ruling = $1 WHERE tournament_id = $2 AND round = $3 AND number = $4";
        let ruling = Outcome::forfeit(present).name();
        change.transaction.execute(sql!(rule, ruling, &change.header.id, change.header.round, number)).await?;
    }
    games::arrange(change, pairings).await
}

async fn close_round(
    change: &mut Change<'_>,
    event: &Event,
    absent: &[usize],
    next_round_time: Moment,
) -> Result<(), Error> {
    for seeds in absent.chunks(ROWS_AT_ONCE) {
        let withdraw = "UPDATE tournament_entrants SET withdrawal = 'absent' WHERE tournament_id = $1 AND id IN";
        let ids = seeds.iter().filter_map(|&seed| Some(&event.entrant(Some(seed))?.id));
        change.transaction.execute(sql!(withdraw, &change.header.id).list(ids)).await?;
    }
    notices::tell_of_removal(change, "", players(event, absent.iter().copied())).await?;
    (change.header.next_round_time, change.header.check_at) = (Some(next_round_time), next_round_time);
    Ok(())
}

/// The player ids of those of these seeds who have not withdrawn.
fn players(event: &Event, seeds: impl Iterator<Item = usize>) -> Vec<String> {
    let entrants = seeds.filter_map(|seed| event.entrants.get(seed)).filter(|entrant| entrant.withdrawal.is_empty());
    entrants.map(|entrant| entrant.player_id.clone()).collect()
}

/// A board's next game. Each result that counts swaps the sides.
fn pairing(event: &Event, board_number: usize, number: usize, board: &Board) -> Option<Pairing> {
    let [first, second] = board.seats.map(|seed| event.entrant(seed).cloned());
    let mut entrants = [first?, second?];
    entrants.rotate_left(board.games.len() % 2);
    Some(Pairing { board: board_number, number, entrants })
}
