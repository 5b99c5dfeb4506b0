//! The engine's part of a player's export: their games, and then their chat.

use tonic::Status;
use turnhall_proto::internal::v1::{ExportPlayerGamesRequest, ExportPlayerGamesResponse};
use turnhall_proto::v1::SentMessage;
use turnhall_runtime::paging::{self, Page};

use crate::directory::Filter;
use crate::engine::Engine;
use crate::error::Error;

/// Few, since each comes with all of its moves.
const GAMES_IN_A_PAGE: i32 = 10;
const MESSAGES_IN_A_PAGE: usize = 500;

/// While games are paged, the page token holds a game's id. For chat it holds a game's id, a space and a sequence.
pub async fn page(engine: &Engine, request: &ExportPlayerGamesRequest) -> Result<ExportPlayerGamesResponse, Status> {
    let (page, player) = (Page::new(GAMES_IN_A_PAGE, &request.page_token)?, request.player_id.as_str());
    let Some((game_id, sequence)) = page.after.as_deref().and_then(|key| key.split_once(' ')) else {
        let filter = Filter { caller: Some(player), player, ..Filter::default() };
        let (games, last) = engine.listing.list(&filter, &page, false).await?;
        let next_page_token = paging::token(last.as_deref().unwrap_or(" 0"));
        return Ok(ExportPlayerGamesResponse { games, next_page_token, ..Default::default() });
    };
    let after = (game_id, sequence.parse().map_err(|_| paging::bad_token())?);
    let page = Page { size: MESSAGES_IN_A_PAGE, after: None };
    let mut messages = engine.transcripts.sent_by(player, after, page.limit()).await.map_err(Error::from)?;
    let key = |sent: &SentMessage| format!("{} {}", sent.game_id, sent.message.as_ref().map_or(0, |it| it.sequence));
    let next_page_token = page.close(&mut messages, key);
    Ok(ExportPlayerGamesResponse { messages, next_page_token, ..Default::default() })
}
