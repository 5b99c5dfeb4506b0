//! Reading, listing and watching tournaments.

use std::sync::Arc;
use std::time::Duration;

use futures_util::Stream;
use turnhall_domain::registry::Registry;
use turnhall_proto::v1::*;
use turnhall_runtime::ids;
use turnhall_runtime::paging::Page;
use turnhall_store::sql;

use crate::error::Error;
use crate::event::Event;
use crate::header::{self, Header};
use crate::overview::Overviews;
use crate::store::Store;
use crate::{convert, settings};

/// Changes that come closer together than this reach a watcher as one.
const WATCH_PACE: Duration = Duration::from_millis(100);

pub struct Reader {
    pub store: Arc<Store>,
    pub overviews: Arc<Overviews>,
    pub registry: Registry,
}

impl Reader {
    /// A tournament's header, for a viewer who may see it.
    pub async fn admit(&self, viewer: Option<&str>, id: &str, invite_code: &str) -> Result<Header, Error> {
        let header = self.store.header(id).await?;
        if header.lets_in(viewer, invite_code) {
            return Ok(header);
        }
        let player_id = viewer.ok_or(Error::Private)?;
        let entry =
            sql!("SELECT id FROM tournament_entrants WHERE player_id = $1 AND tournament_id = $2", player_id, id);
        // A removed player may still look, because the notification of their removal links to the tournament.
        match self.store.database.fetch_optional::<(String,)>(entry).await?.is_some()
            || self.store.was_removed(id, player_id).await?
        {
            true => Ok(header),
            false => Err(Error::Private),
        }
    }

    /// The whole tournament, for such a viewer.
    pub async fn admitted(&self, viewer: Option<&str>, id: &str, invite_code: &str) -> Result<Arc<Event>, Error> {
        self.store.event(self.admit(viewer, id, invite_code).await?).await
    }

    pub async fn list(
        &self,
        viewer: Option<&str>,
        page: &Page,
        request: ListTournamentsRequest,
    ) -> Result<ListTournamentsResponse, Error> {
        let (player, organiser) = (request.player_id.as_str(), request.organiser_id.as_str());
        if [player, organiser].iter().any(|id| !id.is_empty() && !ids::is_id(id)) {
            return Ok(ListTournamentsResponse::default());
        }
        let is_own = [player, organiser].iter().any(|&id| viewer == Some(id));
        let mut query = Header::select().then(if is_own { "1 = 1" } else { "invite_code = ''" });
        if !player.is_empty() {
            let entered = "AND id IN (SELECT tournament_id FROM tournament_entrants WHERE player_id =";
            query = query.then(entered).value(player).then(")");
        }
        if !organiser.is_empty() {
            query = query.then("AND organiser_id =").value(organiser);
        }
        match TournamentState::try_from(request.state)
            .map_err(|_| Error::invalid_field("state", "must be a TournamentState"))?
        {
            TournamentState::Unspecified => {}
            state => query = query.then("AND state =").value(header::state_name(state)),
        }
        if !request.game_type.is_empty() {
            query =
                query.then("AND game_type =").value(settings::game_type(&self.registry, &request.game_type)?.name());
        }
        if let Some(after) = &page.after {
            query = query.then("AND id <").value(after);
        }
        let rows = self.store.database.fetch(query.then("ORDER BY id DESC LIMIT").value(page.limit())).await?;
        let summary = |row| Header::from_row(row).map(|header| convert::summary(&header));
        let mut tournaments = rows.into_iter().map(summary).collect::<Result<Vec<_>, _>>()?;
        let next_page_token = page.close(&mut tournaments, |tournament| tournament.id.clone());
        Ok(ListTournamentsResponse { tournaments, next_page_token })
    }

    pub async fn standings(
        &self,
        viewer: Option<&str>,
        page: &Page,
        request: ListStandingsRequest,
    ) -> Result<ListStandingsResponse, Error> {
        let player = request.player_id.as_str();
        let event = self.admitted(viewer, &request.tournament_id, &request.invite_code).await?;
        let wanted = event.standings.iter().filter(|standing| concerns(&event, player, &[Some(standing.entrant)]));
        let (standings, next_page_token) = page_of(page, wanted)?;
        let standings = standings.into_iter().filter_map(|standing| convert::standing(&event, standing)).collect();
        Ok(ListStandingsResponse { standings, next_page_token })
    }

    pub async fn boards(
        &self,
        viewer: Option<&str>,
        page: &Page,
        request: ListBoardsRequest,
    ) -> Result<ListBoardsResponse, Error> {
        let player = request.player_id.as_str();
        let event = self.admitted(viewer, &request.tournament_id, &request.invite_code).await?;
        let rounds =
            match usize::try_from(request.round).map_err(|_| Error::invalid_field("round", "must not be negative"))? {
                0 => 1..=event.header.round,
                round => round..=round,
            };
        let all = rounds.flat_map(|round| event.boards(round).map(move |board| (round, board)));
        let (boards, next_page_token) =
            page_of(page, all.filter(|(_, (_, it, _))| concerns(&event, player, &it.seats)))?;
        let boards = boards.into_iter().map(|(round, board)| convert::board(&event, round, board)).collect();
        Ok(ListBoardsResponse { boards, next_page_token })
    }

    /// The tournament now and after each change, until it is over.
    pub async fn follow(
        self: Arc<Self>,
        viewer: Option<&str>,
        request: WatchTournamentRequest,
    ) -> Result<impl Stream<Item = Result<Tournament, Error>> + use<>, Error> {
        let first = self.admit(viewer, &request.tournament_id, &request.invite_code).await?;
        // A change between that read and this is found by the next check.
        let mut tail = self.store.versions.follow(&first.id);
        let mut shown = self.overviews.shown(first).await?.unwrap_or_default();
        Ok(async_stream::try_stream! {
            loop {
                let (version, is_over) = (shown.version, shown.end_time.is_some());
                yield shown;
                if is_over {
                    break;
                }
                tokio::time::sleep(WATCH_PACE).await;
                tail.next_after(version.into()).await;
                let id = &request.tournament_id;
                shown = self.overviews.overview(id, tail.newest(), self.store.header(id)).await?;
            }
        })
    }
}

/// An empty `player_id` is no filter.
fn concerns(event: &Event, player_id: &str, seeds: &[Option<usize>]) -> bool {
    player_id.is_empty() || seeds.iter().any(|&seed| event.entrant(seed).is_some_and(|it| it.player_id == player_id))
}

fn page_of<T>(page: &Page, all: impl Iterator<Item = T>) -> Result<(Vec<T>, String), Error> {
    let offset: usize = page.after_or(0).map_err(|_| Error::BadPageToken)?;
    let mut items: Vec<T> = all.skip(offset).take(page.limit()).collect();
    let token = page.close(&mut items, |_| (offset + page.size).to_string());
    Ok((items, token))
}
