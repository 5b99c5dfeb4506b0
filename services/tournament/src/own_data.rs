//! A player's tournaments, for the download of their data.

use tonic::Status;
use turnhall_proto::internal::v1::{ExportPlayerTournamentsRequest, ExportPlayerTournamentsResponse};
use turnhall_proto::v1::{ListStandingsRequest, ListTournamentsRequest, ListTournamentsResponse};
use turnhall_runtime::paging::Page;

use crate::reading::Reader;

/// Few, since a standing takes a read of its whole tournament.
const PAGE_SIZE: i32 = 5;

pub async fn page(
    reader: &Reader,
    ExportPlayerTournamentsRequest { player_id, organised, page_token }: ExportPlayerTournamentsRequest,
) -> Result<ExportPlayerTournamentsResponse, Status> {
    let (viewer, mut filter) = (Some(player_id.as_str()), ListTournamentsRequest::default());
    *if organised { &mut filter.organiser_id } else { &mut filter.player_id } = player_id.clone();
    let ListTournamentsResponse { mut tournaments, next_page_token } =
        reader.list(viewer, &Page::new(PAGE_SIZE, &page_token)?, filter).await?;
    for tournament in tournaments.iter_mut().filter(|_| !organised) {
        let (tournament_id, player_id) = (tournament.id.clone(), player_id.clone());
        let own = ListStandingsRequest { tournament_id, player_id, ..Default::default() };
        tournament.standings = reader.standings(viewer, &Page::new(1, "")?, own).await?.standings;
    }
    Ok(ExportPlayerTournamentsResponse { tournaments, next_page_token })
}
