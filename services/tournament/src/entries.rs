//! Joining and leaving.

use futures_util::future::try_join_all;
use turnhall_domain::bot_level::BotLevel;
use turnhall_proto::internal::v1::GetRatingRequest;
use turnhall_proto::v1::{JoinTournamentRequest, TournamentState, WithdrawTournamentRequest};
use turnhall_runtime::{ids, wire};
use turnhall_store::{StoreError, row, sql};

use crate::Director;
use crate::change::Change;
use crate::error::Error;
use crate::header::Header;
use crate::settings::size;

/// More would only wait for the accounts service's connections.
const RATINGS_AT_ONCE: usize = 8;

/// An entrant's id, player id and withdrawal.
type Entry = (String, String, String);

impl Director {
    /// Returns the entrant's id too.
    pub async fn join(&self, caller: &str, request: JoinTournamentRequest) -> Result<(Header, String), Error> {
        let JoinTournamentRequest { tournament_id: id, invite_code, bot, request_id } = request;
        // A bot has no rating, and so is seeded below every person.
        let (player_id, level, rating) = match bot.as_str() {
            "" => (caller, None, self.rating_of(caller, &self.header(&id).await?).await?),
            level => ("", Some(level.parse::<BotLevel>().map_err(Error::unknown_bot_level)?), 0),
        };

        let mut change = self.change(&id).await?;
        if let Some(level) = level {
            change.header.require_organiser(caller, "add a bot")?;
            let game_type = self.game_type(&change.header.settings.game_type)?;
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
            && let Some(entrant_id) = change.present_entry(player_id).await?
        {
            return Ok((change.header, entrant_id));
        }
        if !change.header.lets_in(Some(caller), &invite_code) {
            return Err(Error::Private);
        }
        change.enter(&entrant_id, player_id, &level.map(String::from).unwrap_or_default(), rating).await?;
        Ok((change.commit().await?, entrant_id))
    }

    /// Enters all of the players for the admin key, or none.
    pub async fn enter_all(&self, id: &str, player_ids: &[String], request_id: &str) -> Result<Header, Error> {
        let (header, mut ratings) = (self.header(id).await?, Vec::new());
        for players in player_ids.chunks(RATINGS_AT_ONCE) {
            ratings.extend(try_join_all(players.iter().map(|player_id| self.rating_of(player_id, &header))).await?);
        }
        let mut change = self.change(id).await?;
        if change.repeat_of(ids::ADMIN, &format!("enter {id}"), request_id, &ids::new_id()).await?.is_some() {
            return Ok(change.header);
        }
        for (player_id, rating) in player_ids.iter().zip(ratings) {
            if change.present_entry(player_id).await?.is_none() {
                change.enter(&ids::new_id(), player_id, "", rating).await?;
            }
        }
        Ok(change.commit().await?)
    }

    pub async fn withdraw(&self, caller: &str, request: WithdrawTournamentRequest) -> Result<Header, Error> {
        let WithdrawTournamentRequest { tournament_id: id, entrant_id, may_rejoin, request_id } = request;
        let mut change = self.change(&id).await?;
        if change.repeat_of(caller, &format!("withdraw {id}"), &request_id, &ids::new_id()).await?.is_some() {
            return Ok(change.header);
        }
        let is_open = change.header.state == TournamentState::Open;
        if may_rejoin {
            change.header.require_organiser(caller, "let a player join again")?;
            change.header.require_not_over()?;
            if ids::is_id(&entrant_id) && change.let_back(&entrant_id).await? {
                return Ok(change.commit().await?);
            }
            if !is_open {
                return Err(Error::invalid_field("mayRejoin", "is only for a removal before the start"));
            }
        }
        let entry = match entrant_id.as_str() {
            "" => change.entry("player_id =", caller).await?,
            named if ids::is_id(named) => change.entry("id =", named).await?,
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
        change.withdraw(&entrant_id, if is_removal { "removed" } else { "withdrew" }).await?;
        if is_removal && !player_id.is_empty() {
            if is_open && !may_rejoin {
                change.keep_out(&entrant_id, &player_id).await?;
            }
            change.tell_of_removal(caller, vec![player_id]).await?;
        }
        Ok(change.commit().await?)
    }

    /// Withdraws a banned or deleted player from everything that is not over.
    pub async fn remove_entrant(&self, player_id: &str) -> Result<(), Error> {
        let entered = "SELECT tournament_id FROM tournament_entrants JOIN tournaments ON tournaments.id = tournament_id \
            WHERE player_id = $1 AND withdrawal = '' AND state IN ('open', 'running')";
        for (id,) in self.database.fetch::<(String,)>(sql!(entered, player_id)).await? {
            let mut change = self.change(&id).await?;
            if let Some((entrant_id, _, withdrawal)) = change.entry("player_id =", player_id).await?
                && withdrawal.is_empty()
                && !change.header.is_over()
            {
                change.withdraw(&entrant_id, "account-closed").await?;
                change.commit().await?;
            }
        }
        Ok(())
    }

    async fn rating_of(&self, player_id: &str, header: &Header) -> Result<i32, Error> {
        let rating_pool = wire::rating_pool(&self.game_type(&header.settings.game_type)?);
        let request = GetRatingRequest { player_id: player_id.to_owned(), rating_pool };
        Ok(self.context.peers.accounts().get_rating(request).await.map_err(Error::Peer)?.into_inner().rating)
    }
}

impl Change<'_> {
    async fn entry(&mut self, column_is: &'static str, value: &str) -> Result<Option<Entry>, StoreError> {
        let select = "SELECT id, player_id, withdrawal FROM tournament_entrants WHERE tournament_id = $1 AND";
        self.transaction.fetch_optional(sql!(select, &self.header.id).then(column_is).value(value)).await
    }

    /// The player's id as an entrant, if they are one. It refuses those who may not enter again.
    async fn present_entry(&mut self, player_id: &str) -> Result<Option<String>, Error> {
        match self.entry("player_id =", player_id).await? {
            Some((entrant_id, _, withdrawal)) if withdrawal.is_empty() => Ok(Some(entrant_id)),
            Some((_, _, withdrawal)) if withdrawal == "removed" => Err(Error::RemovedAfterStart),
            Some(_) => Err(Error::Withdrew),
            None if self.was_removed(player_id).await? => Err(Error::RemovedBeforeStart),
            None => Ok(None),
        }
    }

    async fn enter(&mut self, entrant_id: &str, player_id: &str, bot: &str, rating: i32) -> Result<(), Error> {
        require_room(&self.header)?;
        let columns =
            "tournament_entrants (tournament_id, id, player_id, bot, rating, rounds_missed, withdrawal, entry_version)";
        let Header { id, round, version, .. } = &self.header;
        self.insert(columns, vec![row![id, entrant_id, player_id, bot, rating, *round, "", *version]]).await?;
        self.header.entrant_count += 1;
        Ok(())
    }

    /// Before the start an entry is deleted. After it the entrant keeps their place in the standings.
    async fn withdraw(&mut self, entrant_id: &str, why: &str) -> Result<(), Error> {
        let statement = if self.header.state == TournamentState::Open {
            self.header.entrant_count = self.header.entrant_count.saturating_sub(1);
            sql!("DELETE FROM tournament_entrants")
        } else {
            self.call_off(Some(entrant_id)).await?;
            sql!("UPDATE tournament_entrants SET withdrawal = $1", why)
        };
        let statement =
            statement.then("WHERE tournament_id =").value(&self.header.id).then("AND id =").value(entrant_id);
        self.transaction.execute(statement).await?;
        Ok(())
    }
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
