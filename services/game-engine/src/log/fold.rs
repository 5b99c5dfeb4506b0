//! Turns stored events into games, on whichever thread suits their number and their rules.

use std::sync::Arc;

use turnhall_domain::game::{Event, Game, LogError, Step};
use turnhall_domain::game_type::GameType;
use turnhall_domain::registry::Registry;
use turnhall_proto::off_thread;

use super::LONG_GAME;
use super::checkpoints::Checkpoints;
use crate::error::Error;
use crate::runner::Runner;

pub struct Folded {
    pub game: Game,
    /// The steps after `kept_after`, ready to be shown.
    pub steps: Vec<Step>,
    /// Empty unless the fold began at the first event. A script's checkpoints can be folded onto, but not shown.
    pub checkpoints: Checkpoints,
}

/// Folds the events that follow `start`, or a log from its first. Keeps the steps after the sequence `kept_after`.
pub async fn fold(
    runner: &Runner,
    id: &str,
    start: Option<Game>,
    stored: Vec<(String,)>,
    kept_after: u32,
) -> Result<Folded, Error> {
    let unreadable = |cause| Error::Unreadable { id: id.to_owned(), cause };
    let script = match (&start, stored.first()) {
        (Some(game), _) => Some(game.game_type().clone()).filter(|game_type| game_type.manifest().is_some()),
        (None, Some((first,))) if Event::is_of_a_script(first) => {
            script_of(runner, &Event::decode(first).map_err(unreadable)?).await?
        }
        (None, _) => None,
    };
    let (registry, is_long) = (runner.catalog.registry.clone(), stored.len() > LONG_GAME);
    let work = move || fold_here(&registry, start, &stored, kept_after);
    let folded = match &script {
        Some(game_type) => match runner.run(game_type, || id.to_owned(), work).await {
            Err(Error::RulesAbandoned(failure)) => Err(LogError::Script(failure)),
            folded => folded?,
        },
        None => off_thread(is_long, work).await,
    };
    folded.map_err(unreadable)?.ok_or_else(|| Error::GameNotFound(id.to_owned()))
}

/// Fetches the script that a game's first event names, if it names one.
async fn script_of(runner: &Runner, first: &Event) -> Result<Option<GameType>, Error> {
    let Some((name, version)) = first.script() else { return Ok(None) };
    match runner.catalog.hold(name, version).await {
        // The script does not exist, which the fold then reports as missing rules.
        Err(status) if status.code() == tonic::Code::InvalidArgument => Ok(None),
        held => held.map(Some).map_err(Error::Peer),
    }
}

fn fold_here(
    registry: &Registry,
    mut game: Option<Game>,
    stored: &[(String,)],
    kept_after: u32,
) -> Result<Option<Folded>, LogError> {
    let (mut steps, mut checkpoints, is_whole) = (Vec::new(), Checkpoints::default(), game.is_none());
    let evaluated = |game: Game| game.evaluated().map_err(LogError::Script);
    for (text,) in stored {
        let event = Event::decode(text)?;
        let mut after = game.map_or_else(|| Game::from_first(&event, registry), |game| game.after(&event))?;
        if after.sequence() > kept_after {
            after = evaluated(after)?;
            steps.push(Step { event, game: after.clone() });
        }
        if is_whole {
            checkpoints.offer(after.sequence(), || Arc::new(after.clone()));
        }
        game = Some(after);
    }
    Ok(game.map(evaluated).transpose()?.map(|game| Folded { game, steps, checkpoints }))
}
