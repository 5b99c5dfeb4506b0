//! Joining and leaving.

use std::sync::Arc;

use futures_util::future::try_join_all;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::registry::Registry;
use turnhall_proto::internal::v1::GetRatingRequest;
use turnhall_proto::v1::{JoinTournamentRequest, TournamentState, WithdrawTournamentRequest};
use turnhall_runtime::rpc::Peers;
use turnhall_runtime::{ids, wire};
use turnhall_store::{StoreError, row, sql};

use crate::change::Change;
use crate::error::Error;
use crate::header::Header;
use crate::settings::{self, size};
use crate::store::{Store, removal_of};
use crate::{games, notices};

/// How many ratings are fetched together. More would only queue for the accounts service's database.
const RATINGS_AT_ONCE: usize = 8;

/// An entrant's id, player id and withdrawal.
type Entry = (String, String, String);

pub struct Entries {
    pub store: Arc<Store>,
    pub peers: Peers,
    pub registry: Registry,
}

impl Entries {
    /// Returns the entrant's id too.
    pub async fn join(&self, caller: &str, request: JoinTournamentRequest) -> Result<(Header, String), Error> {
        let JoinTournamentRequest { tournament_id: id, invite_code, bot, request_id } = request;
        // A bot has no rating, and so is seeded below every person.
        let (player_id, level, rating) = match bot.as_str() {
            "" => (caller, None, self.rating_of(caller, &self.store.header(&id).await?).await?),
            level => ("", Some(level.parse::<BotLevel>().map_err(Error::unknown_bot_level)?), 0),
        };

        let mut change = Change::begin(&self.store, &id).await?;
        if let Some(level) = level {
            change.header.require_organiser(caller, "add a bot")?;
            let game_type = settings::game_type(&self.registry, &change.header.settings.game_type)?;
            if game_type.has_free_form_moves() {
                return Err(Error::NoBots);
            }
            level.check(&game_type).map_err(Error::unknown_bot_level)?;
        }
        let entrant_id = ids::new_id();
        if let Some(made) = change.repeat_of(caller, &format!("join {id}"), &request_id, &entrant_id).await? {
            return Ok((change.header, made));
        }
        if !player_id.is_empty()
            && let Some(entrant_id) = present_entry(&mut change, player_id).await?
        {
            return Ok((change.header, entrant_id));
        }
        if !change.header.lets_in(Some(caller), &invite_code) {
            return Err(Error::Private);
        }
        enter(&mut change, &entrant_id, player_id, &level.map(String::from).unwrap_or_default(), rating).await?;
        Ok((change.commit().await?, entrant_id))
    }

    /// Enters all of the players for the admin key, or none.
    pub async fn enter_all(&self, id: &str, player_ids: &[String], request_id: &str) -> Result<Header, Error> {
        let (header, mut ratings) = (self.store.header(id).await?, Vec::new());
        for players in player_ids.chunks(RATINGS_AT_ONCE) {
            ratings.extend(try_join_all(players.iter().map(|player_id| self.rating_of(player_id, &header))).await?);
        }
        let mut change = Change::begin(&self.store, id).await?;
        if change.repeat_of(ids::ADMIN, &format!("enter {id}"), request_id, &ids::new_id()).await?.is_some() {
            return Ok(change.header);
        }
        for (player_id, rating) in player_ids.iter().zip(ratings) {
            if present_entry(&mut change, player_id).await?.is_none() {
                enter(&mut change, &ids::new_id(), player_id, "", rating).await?;
            }
        }
        Ok(change.commit().await?)
    }

    pub async fn withdraw(&self, caller: &str, request: WithdrawTournamentRequest) -> Result<Header, Error> {
        let WithdrawTournamentRequest { tournament_id: id, entrant_id, may_rejoin, request_id } = request;
        let mut change = Change::begin(&self.store, &id).await?;
        if change.repeat_of(caller, &format!("withdraw {id}"), &request_id, &ids::new_id()).await?.is_some() {
            return Ok(change.header);
        }
        let is_open = change.header.state == TournamentState::Open;
        if may_rejoin {
            change.header.require_organiser(caller, "let a player join again")?;
            change.header.require_not_over()?;
            if ids::is_id(&entrant_id) && let_back(&mut change, &entrant_id).await? {
                return Ok(change.commit().await?);
            }
            if !is_open {
                return Err(Error::invalid_field("mayRejoin", "is only for a removal before the start"));
            }
        }
        let entry = match entrant_id.as_str() {
            "" => entry(&mut change, "player_id =", caller).await?,
            named if ids::is_id(named) => entry(&mut change, "id =", named).await?,
            _ => None,
        };
        let (entrant_id, player_id, withdrawal) = entry.ok_or(Error::NotEntered)?;
        if player_id != caller {
            change.header.require_organiser(caller, "remove another entrant")?;
        }
        if !withdrawal.is_empty() {
            return Ok(change.header);
        }
        change.header.require_not_over()?;
        let is_removal = player_id != caller;
        withdraw_entrant(&mut change, &entrant_id, if is_removal { "removed" } else { "withdrew" }).await?;
        if is_removal && !player_id.is_empty() {
            if is_open && !may_rejoin {
                keep_out(&mut change, &entrant_id, &player_id).await?;
            }
            notices::tell_of_removal(&mut change, caller, vec![player_id]).await?;
        }
        Ok(change.commit().await?)
    }

    /// Withdraws a banned or deleted player from everything that is not over.
    pub async fn remove_entrant(&self, player_id: &str) -> Result<(), Error> {
        let entered = "SELECT tournament_id FROM tournament_entrants JOIN tournaments ON tournaments.id = tournament_id \
            WHERE player_id = $1 AND withdrawal = '' AND state IN ('open', 'running')";
        for (id,) in self.store.database.fetch::<(String,)>(sql!(entered, player_id)).await? {
            let mut change = Change::begin(&self.store, &id).await?;
            if let Some((entrant_id, _, withdrawal)) = entry(&mut change, "player_id =", player_id).await?
                && withdrawal.is_empty()
                && !change.header.is_over()
            {
                withdraw_entrant(&mut change, &entrant_id, "account-closed").await?;
                change.commit().await?;
            }
        }
        Ok(())
    }

    async fn rating_of(&self, player_id: &str, header: &Header) -> Result<i32, Error> {
        let rating_pool = wire::rating_pool(&settings::game_type(&self.registry, &header.settings.game_type)?);
        let request = GetRatingRequest { player_id: player_id.to_owned(), rating_pool };
        Ok(self.peers.accounts().get_rating(request).await.map_err(Error::Peer)?.into_inner().rating)
    }
}

async fn entry(change: &mut Change<'_>, column_is: &'static str, value: &str) -> Result<Option<Entry>, StoreError> {
    let select = "SELECT id, player_id, withdrawal FROM tournament_entrants WHERE tournament_id = $1 AND";
    change.transaction.fetch_optional(sql!(select, &change.header.id).then(column_is).value(value)).await
}

/// The player's id as an entrant, if they are one. It refuses those who may not enter again.
async fn present_entry(change: &mut Change<'_>, player_id: &str) -> Result<Option<String>, Error> {
    match entry(change, "player_id =", player_id).await? {
        Some((entrant_id, _, withdrawal)) if withdrawal.is_empty() => Ok(Some(entrant_id)),
        Some((_, _, withdrawal)) if withdrawal == "removed" => Err(Error::RemovedAfterStart),
        Some(_) => Err(Error::Withdrew),
        None if was_removed(change, player_id).await? => Err(Error::RemovedBeforeStart),
        None => Ok(None),
    }
}

async fn enter(
    change: &mut Change<'_>,
    entrant_id: &str,
    player_id: &str,
    bot: &str,
    rating: i32,
) -> Result<(), Error> {
    require_room(&change.header)?;
    let columns =
        "tournament_entrants (tournament_id, id, player_id, bot, rating, rounds_missed, withdrawal, entry_version)";
    let Header { id, round, version, .. } = &change.header;
    change.insert(columns, vec![row![id, entrant_id, player_id, bot, rating, *round, "", *version]]).await?;
    change.header.entrant_count += 1;
    Ok(())
}

/// Before the start an entry is deleted. After it the entrant keeps their place in the standings.
async fn withdraw_entrant(change: &mut Change<'_>, entrant_id: &str, why: &str) -> Result<(), Error> {
    let statement = if change.header.state == TournamentState::Open {
        change.header.entrant_count = change.header.entrant_count.saturating_sub(1);
        sql!("DELETE FROM tournament_entrants")
    } else {
        games::call_off(change, Some(entrant_id)).await?;
        sql!("UPDATE tournament_entrants SET withdrawal = $1", why)
    };
    let statement = statement.then("WHERE tournament_id =").value(&change.header.id).then("AND id =").value(entrant_id);
    change.transaction.execute(statement).await?;
    Ok(())
}

async fn was_removed(change: &mut Change<'_>, player_id: &str) -> Result<bool, StoreError> {
    Ok(change.transaction.fetch_optional::<(String,)>(removal_of(&change.header.id, player_id)).await?.is_some())
}

async fn keep_out(change: &mut Change<'_>, entrant_id: &str, player_id: &str) -> Result<(), StoreError> {
    let removal = row![&change.header.id, player_id, entrant_id, change.header.version];
    change.insert("tournament_removals (tournament_id, player_id, entrant_id, version)", vec![removal]).await
}

/// Returns whether they had been removed.
async fn let_back(change: &mut Change<'_>, entrant_id: &str) -> Result<bool, StoreError> {
    let delete = "DELETE FROM tournament_removals WHERE tournament_id = $1 AND entrant_id = $2";
    Ok(change.transaction.execute(sql!(delete, &change.header.id, entrant_id)).await? > 0)
}

fn require_room(header: &Header) -> Result<(), Error> {
    header.require_not_over()?;
    let settings = &header.settings;
    if header.state == TournamentState::Running && !(settings.late_entry && header.round < size(settings.rounds)) {
        return Err(Error::Started);
    }
    if header.entrant_count >= size(settings.max_entrants) {
        return Err(Error::Full(settings.max_entrants));
    }
    Ok(())
}
