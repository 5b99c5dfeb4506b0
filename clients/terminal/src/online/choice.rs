//! Chooses where to go, from the flags and from the games that exist.

use turnhall_domain::registry::Registry;

use super::connection::Connection;
use super::lobby;
use super::plan::{Plan, creates_game};
use crate::error::Result;
use crate::options::Options;
use crate::screen::Screen;

/// `None` if there is no game to go to.
pub async fn choose(
    connection: &Connection,
    options: &Options,
    registry: &Registry,
    screen: &mut Screen,
) -> Result<Option<Plan>> {
    let flags = &options.online;
    if flags.lobby {
        return lobby::browse(connection, options.named_game().unwrap_or_default(), registry, screen).await;
    }
    if let Some(link) = &flags.decline {
        return lobby::decline(connection, link, screen).await.map(|()| None);
    }
    if let Some(link) = &flags.join {
        return Ok(Some(Plan::Join(link.clone())));
    }
    let existing = match (&flags.watch, &flags.resume) {
        (Some(Some(link)), _) | (_, Some(Some(link))) => Some(link.clone()),
        (Some(None), _) => Some(lobby::newest_to_watch(connection).await?),
        (_, Some(None)) => Some(lobby::newest_own(connection).await?),
        (None, None) if creates_game(options)? => None,
        (None, None) => lobby::awaited_in(connection, screen).await?,
    };
    if let Some(link) = existing {
        return Ok(Some(Plan::Open(link)));
    }
    // A name goes to the server unjudged, since it may have games that this program lacks.
    let game_type = match options.named_game() {
        Some(name) => name,
        None => match options.choose_game(registry, screen)? {
            Some(chosen) => chosen.name().to_owned(),
            None => return Ok(None),
        },
    };
    Plan::new_game(game_type, options, registry).map(Some)
}
