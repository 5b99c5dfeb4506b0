//! What an organiser does: creating, starting and cancelling.

use std::sync::Arc;
use std::time::Duration;

use turnhall_domain::time::Moment;
use turnhall_pairing::{Entrant, Refusal, Tournament};
use turnhall_proto::v1::{Standing, StartTournamentRequest, TournamentState};
use turnhall_runtime::auth::invite_code;
use turnhall_runtime::{ids, wire};
use turnhall_store::sql;

use crate::change::Change;
use crate::error::Error;
use crate::header::Header;
use crate::settings::{self, DAY, Settings};
use crate::store::Store;
use crate::{feed, games, notices};

/// Open or running, for each organiser.
const MOST_UNFINISHED: i64 = 10;
/// An organiser cannot delete a tournament, so it counts against their quota only for this long.
const COUNTED_FOR: Duration = DAY.saturating_mul(30);
/// More than a tournament's row takes, so that the quota also bounds how many rows its check must add up.
const TOURNAMENT_BYTES: i64 = 25_000;
/// For an entry, and again for each round.
const ENTRANT_BYTES: i64 = 200;

pub struct Organising {
    pub store: Arc<Store>,
    pub storage_quota: Option<u64>,
}

impl Organising {
    /// `settings` have been checked.
    pub async fn create(&self, organiser_id: &str, settings: Settings, request_id: &str) -> Result<Header, Error> {
        let now = self.store.clock.now();
        let header = Header {
            id: ids::new_id(),
            organiser_id: organiser_id.to_owned(),
            invite_code: invite_code(settings.private)
                .map_err(|_| Error::internal("no invite code could be made"))?
                .unwrap_or_default(),
            state: TournamentState::Open,
            end_reason: String::new(),
            entrant_count: 0,
            round: 0,
            create_time: now,
            next_round_time: None,
            end_time: None,
            version: 0,
            check_at: settings.start_time.map_or(Moment::NEVER, wire::moment),
            swaps_last_rounds: settings.double_round_robin,
            settings,
        };
        let id = header.id.clone();
        let room = self.check_quota(organiser_id).await;
        let mut change = Change::new(&self.store, self.store.database.begin().await?, header);
        let lock = "INSERT INTO tournament_organisers (id) VALUES ($1) ON CONFLICT (id) DO UPDATE SET id = excluded.id";
        change.transaction.execute(sql!(lock, organiser_id)).await?;
        if let Some(made) = change.repeat_of(organiser_id, "create", request_id, &id).await? {
            drop(change);
            return self.store.header(&made).await;
        }
        // Only now, so that a repeated request is not refused for being late.
        settings::check_start_time(&change.header.settings, now)?;
        room?;
        let count = "SELECT COUNT(*) FROM tournaments WHERE organiser_id = $1 AND state IN ('open', 'running')";
        let (unfinished,): (i64,) =
            change.transaction.fetch_optional(sql!(count, organiser_id)).await?.unwrap_or_default();
        if unfinished >= MOST_UNFINISHED && organiser_id != ids::ADMIN {
            return Err(Error::TooManyTournaments(MOST_UNFINISHED));
        }
        Ok(change.commit().await?)
    }

    /// Checked only at creation. The quota never stops an existing tournament, since others play in it.
    async fn check_quota(&self, organiser_id: &str) -> Result<(), Error> {
        let Some(most) = self.storage_quota.filter(|_| organiser_id != ids::ADMIN) else { return Ok(()) };
        let used = "SELECT CAST(COALESCE(SUM($1 + $2 * entrant_count * (round + 1)), 0) AS BIGINT) FROM tournaments \
                    WHERE organiser_id = $3 AND create_time > $4";
        let used = sql!(used, TOURNAMENT_BYTES, ENTRANT_BYTES, organiser_id, self.store.clock.now() - COUNTED_FOR);
        let (used,): (i64,) = self.store.database.fetch_optional(used).await?.unwrap_or_default();
        if used.unsigned_abs() < most { Ok(()) } else { Err(Error::StorageFull(most)) }
    }

    pub async fn start(&self, player_id: &str, request: StartTournamentRequest) -> Result<Header, Error> {
        let StartTournamentRequest { tournament_id: id, rounds, request_id } = request;
        let mut change = Change::begin(&self.store, &id).await?;
        change.header.require_organiser(player_id, "start the tournament")?;
        if change.repeat_of(player_id, &format!("start {id}"), &request_id, &ids::new_id()).await?.is_some() {
            return Ok(change.header);
        }
        change.header.require_not_over()?;
        if change.header.state == TournamentState::Running {
            return Ok(change.header);
        }
        if rounds != 0 {
            settings::check_rounds(settings::format_of(&change.header.settings)?, rounds)?;
            change.header.settings.rounds = rounds;
        }
        start_now(&mut change)??;
        Ok(change.commit().await?)
    }

    /// Cancelling twice changes nothing, so a request's id need not be kept.
    pub async fn cancel(&self, player_id: &str, id: &str) -> Result<Header, Error> {
        let mut change = Change::begin(&self.store, id).await?;
        change.header.require_organiser(player_id, "cancel the tournament")?;
        if change.header.state == TournamentState::Cancelled {
            return Ok(change.header);
        }
        change.header.require_not_over()?;
        end(&mut change, TournamentState::Cancelled, "cancelled", Vec::new()).await?;
        Ok(change.commit().await?)
    }

    /// Cancels a removed player's open tournaments, which nobody else could start or cancel. Running ones go on.
    pub async fn remove_organiser(&self, player_id: &str) -> Result<(), Error> {
        let open = sql!("SELECT id FROM tournaments WHERE organiser_id = $1 AND state = 'open'", player_id);
        for (id,) in self.store.database.fetch::<(String,)>(open).await? {
            let mut change = Change::begin(&self.store, &id).await?;
            if change.header.state == TournamentState::Open {
                end(&mut change, TournamentState::Cancelled, "organiser-removed", Vec::new()).await?;
                change.commit().await?;
            }
        }
        Ok(())
    }
}

/// The inner error is why the format cannot run with this many entrants.
fn start_now(change: &mut Change<'_>) -> Result<Result<(), Refusal>, Error> {
    let header = &mut change.header;
    let (format, mut rules) = (settings::format_of(&header.settings)?, settings::rules_of(&header.settings)?);
    if rules.rounds == 0 {
        // Enough for one player alone to win every game.
        rules.rounds = header.entrant_count.max(2).next_power_of_two().ilog2() as usize;
    }
    if let Err(refusal) = format.check(&rules, header.entrant_count) {
        return Ok(Err(refusal));
    }
    let field = Tournament { rules, entrants: vec![Entrant::default(); header.entrant_count], rounds: Vec::new() };
    header.settings.rounds = wire::count(format.round_count(&field));
    header.settings.start_time = Some(wire::timestamp(change.now));
    (header.state, header.next_round_time, header.check_at) = (TournamentState::Running, Some(change.now), change.now);
    Ok(Ok(()))
}

/// A scheduled start has no caller to refuse, so a Swiss with too many rounds is shortened instead.
pub async fn start_on_time(change: &mut Change<'_>) -> Result<(), Error> {
    let mut started = start_now(change)?;
    if let Err(Refusal::TooManyRounds(most)) = started {
        change.header.settings.rounds = wire::count(most);
        started = start_now(change)?;
    }
    match started {
        Ok(()) => Ok(()),
        Err(_) => end(change, TournamentState::Cancelled, "too-few-entrants", Vec::new()).await,
    }
}

pub async fn end(
    change: &mut Change<'_>,
    state: TournamentState,
    reason: &str,
    standings: Vec<Standing>,
) -> Result<(), Error> {
    let header = &mut change.header;
    (header.state, header.end_reason, header.end_time) = (state, reason.to_owned(), Some(change.now));
    (header.next_round_time, header.check_at) = (None, Moment::NEVER);
    games::call_off(change, None).await?;
    change.send(&change.store.feed, vec![feed::ending(&change.header, standings)]).await?;
    let organiser = change.header.organiser_id.clone();
    let others = "SELECT player_id FROM tournament_entrants WHERE tournament_id = $1 AND player_id <> $2";
    let others: Vec<(String,)> = change.transaction.fetch(sql!(others, &change.header.id, &organiser)).await?;
    let players = others.into_iter().map(|(id,)| id).chain([organiser]).collect();
    let kind = if state == TournamentState::Finished { "tournament-finished" } else { "tournament-cancelled" };
    Ok(notices::tell(change, kind, players).await?)
}
