//! A player's own data, a page at a time. A page's token is the name of a part, a dot and that part's own token.

use tonic::Status;
use turnhall_proto::internal::v1::{ExportPlayerGamesRequest, ExportPlayerTournamentsRequest};
use turnhall_proto::v1::ExportPlayerResponse;
use turnhall_runtime::error::explained;
use turnhall_runtime::paging::{self, Page};

use super::Api;
use crate::players::Viewer;

const PARTS: [&str; 7] = ["", "reports", "ratings", "notifications", "games", "entered", "organised"];

pub async fn page(Api { accounts, context }: &Api, id: &str, token: &str) -> Result<ExportPlayerResponse, Status> {
    let (part, token) = token.split_once('.').unwrap_or((token, ""));
    let (page, mut data) = (Page::new(i32::MAX, token)?, ExportPlayerResponse::default());
    let mut token_within = String::new();
    match part {
        "" => {
            data.player = Some(accounts.profiles.read(id, Viewer::Player(Some(id))).await?);
            data.blocks = accounts.blocks.list(id).await?;
            data.identities = accounts.providers.identities_of(id).await?;
            data.session_times = accounts.sessions.start_times(id).await?;
        }
        "reports" => (data.reports, token_within) = accounts.reports.made_by(id, &page).await?,
        "ratings" => {
            let history = accounts.ratings.history(id, Some(id), "", &page, &context.peers).await?;
            (data.rating_changes, token_within) = (history.rating_changes, history.next_page_token);
        }
        "notifications" => {
            let inbox = accounts.inbox.list(id, false, &page).await?;
            (data.notifications, token_within) = (inbox.notifications, inbox.next_page_token);
        }
        "games" => {
            let request = ExportPlayerGamesRequest { player_id: id.to_owned(), page_token: token.to_owned() };
            let reply = context.peers.game_engine().export_player_games(request).await.map_err(explained)?.into_inner();
            (data.games, data.messages, token_within) = (reply.games, reply.messages, reply.next_page_token);
        }
        "entered" | "organised" => {
            let (player_id, organised, page_token) = (id.to_owned(), part == "organised", token.to_owned());
            let request = ExportPlayerTournamentsRequest { player_id, organised, page_token };
            let reply = context.peers.tournament().export_player_tournaments(request).await;
            let reply = reply.map_err(explained)?.into_inner();
            let list = if organised { &mut data.organised_tournaments } else { &mut data.tournaments };
            (*list, token_within) = (reply.tournaments, reply.next_page_token);
        }
        _ => return Err(paging::bad_token()),
    }
    let next = PARTS.into_iter().skip_while(|&it| it != part).nth(usize::from(token_within.is_empty()));
    data.next_page_token = next.map(|part| format!("{part}.{token_within}")).unwrap_or_default();
    Ok(data)
}
