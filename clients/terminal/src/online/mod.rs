//! Play on a server, through the SDK and the public API alone.

mod choice;
mod commands;
mod connection;
mod console;
mod feed;
mod lobby;
mod narration;
mod parting;
mod plan;
mod players;
mod profile;
mod queue;
mod reply;
mod requests;
mod session;
mod status;
mod view;

use turnhall_domain::registry::Registry;
use turnhall_sdk::v1;

use self::commands::Next;
use self::connection::Connection;
use self::console::Console;
use self::plan::Plan;
use self::session::Session;
use crate::error::Result;
use crate::options::{GameLink, Options};
use crate::screen::Screen;

pub fn run(address: &str, options: &Options, registry: &Registry, screen: &mut Screen) -> Result {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let outcome = runtime.block_on(async {
        let connection = Connection::open(address, options.online.profile(), screen).await?;
        let outcome = tokio::select! {
            outcome = visit(&connection, options, registry, screen) => outcome,
            failure = connection.keep_session() => failure,
        };
        outcome.and(connection.store_session())
    });
    screen.close_footer();
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    outcome
}

/// Plays one game after another, until the person leaves.
async fn visit(connection: &Connection, options: &Options, registry: &Registry, screen: &mut Screen) -> Result {
    let Some(mut plan) = choice::choose(connection, options, registry, screen).await? else { return Ok(()) };
    let mut console = Console::open(screen)?;
    while let Some(mut link) = enter(&plan, connection, registry, &mut console).await? {
        loop {
            match Session::play(&link, connection, registry, &mut console).await? {
                Next::Rematch(game_id) => link.id = game_id,
                Next::Another(last) => break plan = plan.again(&last),
                Next::Quit => return Ok(()),
            }
        }
    }
    Ok(())
}

/// Carries out a plan as far as its game. `None` if the person gave up waiting.
async fn enter(
    plan: &Plan,
    connection: &Connection,
    registry: &Registry,
    console: &mut Console<'_>,
) -> Result<Option<GameLink>> {
    Ok(match plan {
        Plan::QuickMatch(pool) => queue::wait(pool, connection, registry, console).await?,
        Plan::Create(request) => connection.client.call(request.clone()).await?.game.as_ref().map(GameLink::to),
        Plan::Join(link) => {
            let (game_id, invite_code) = (link.id.clone(), link.code.clone());
            connection.client.call(v1::JoinGameRequest { game_id, invite_code, ..Default::default() }).await?;
            Some(link.clone())
        }
        Plan::Open(link) => Some(link.clone()),
    })
}
