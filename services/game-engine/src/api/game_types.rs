//! The RPCs that read game types and their versions.

use tonic::Status;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::GameType;
use turnhall_domain::registry::without_seats;
use turnhall_domain::rules::quote;
use turnhall_proto::v1::{
    GameTypeVersion, GetGameTypeRequest, GetGameTypeResponse, ListGameTypeVersionsRequest,
    ListGameTypeVersionsResponse, ListGameTypesRequest, ListGameTypesResponse,
};
use turnhall_runtime::error::explained;
use turnhall_runtime::paging::{self, Page};
use turnhall_runtime::{Reason, wire};

use crate::engine::Engine;
use crate::error::Error;
use crate::view;

pub fn list(engine: &Engine, request: &ListGameTypesRequest) -> Result<ListGameTypesResponse, Status> {
    let page = Page::new(request.page_size, &request.page_token)?;
    let mut game_types: Vec<_> = engine.registry.list().iter().map(view::game_type).collect();
    if let Some(after) = &page.after {
        let last = game_types.iter().position(|game_type| game_type.name == *after).ok_or_else(paging::bad_token)?;
        game_types.drain(..=last);
    }
    let next_page_token = page.close(&mut game_types, |game_type| game_type.name.clone());
    let bot_levels = BotLevel::NAMED.map(|level| level.to_string()).into();
    Ok(ListGameTypesResponse { game_types, bot_levels, next_page_token })
}

pub async fn get(engine: &Engine, request: GetGameTypeRequest) -> Result<GetGameTypeResponse, Status> {
    let game_type = match request.rules_version {
        0 => engine
            .registry
            .resolve_even_retired(&request.game_type)
            .map_err(wire::unknown_game_type(&engine.registry))?,
        version => in_version(engine, &request.game_type, version).await?,
    };
    let board = match game_type.manifest().filter(|manifest| manifest.has_board) {
        Some(manifest) => engine.scripts.board(&manifest.name, game_type.rules_version()).await?,
        None => String::new(),
    };
    Ok(GetGameTypeResponse { game_type: Some(view::game_type(&game_type)), board })
}

async fn in_version(engine: &Engine, name: &str, version: u32) -> Result<GameType, Status> {
    // The active version may be for other numbers of seats.
    let resolve = |name| engine.registry.resolve_even_retired(name);
    let active =
        resolve(name).or_else(|_| resolve(without_seats(name))).map_err(wire::unknown_game_type(&engine.registry))?;
    let _held = match active.manifest() {
        Some(manifest) => Some(engine.log.runner.catalog.hold(&manifest.name, version).await.map_err(explained)?),
        None => None,
    };
    let name = if active.is_general() { name } else { active.name() };
    let missing = || Reason::UnknownGameType.because(format!("There is no version {version} of {}.", quote(name)));
    engine.registry.resolve_version(name, version, active.kind()).ok_or_else(missing)
}

pub async fn list_versions(
    engine: &Engine,
    request: &ListGameTypeVersionsRequest,
) -> Result<ListGameTypeVersionsResponse, Status> {
    let page = Page::new(request.page_size, &request.page_token)?;
    let after = page.after.as_deref().unwrap_or(" 0").split_once(' ');
    let after = after.and_then(|(name, version)| Some((name, version.parse().ok()?))).ok_or_else(paging::bad_token)?;
    let mut versions = engine.scripts.list(read_name(&request.name)?, after, page.limit()).await?;
    let key = |version: &GameTypeVersion| format!("{} {}", version.name, version.rules_version);
    let next_page_token = page.close(&mut versions, key);
    Ok(ListGameTypeVersionsResponse { versions, next_page_token })
}

/// Refuses control characters, which no script's name has and some of which PostgreSQL would reject.
pub fn read_name(name: &str) -> Result<&str, Error> {
    if name.contains(char::is_control) { Err(Error::ScriptNotFound(name.to_owned(), None)) } else { Ok(name) }
}
