//! The engine's part in a tournament: its games' limits, who came to them, their results and their file.

use std::sync::Arc;

use futures_util::{StreamExt, stream};
use prost::Message as _;
use tonic::{Code, Status};
use turnhall_domain::game::{Game, NO_SHOW, Setup, Step, Timing};
use turnhall_domain::record::{self, Record};
use turnhall_proto::internal::v1::*;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::{Context, wire};
use turnhall_store::outbox::{Message, Outbox};

use crate::live_game::LiveGame;
use crate::{Engine, convert};

const CONCURRENT_READS: usize = 4;
/// A file ends early at this many moves, to stay under the 4 MiB that gRPC clients take by default.
const FULL_FILE: usize = 50_000;

/// Makes an arranged game its tournament's, if it has one. A bot is no reason for slack there: others are waiting.
pub fn adapt(setup: Setup, arranged: &ArrangedGame) -> Result<Setup, Status> {
    if arranged.tournament_id.is_empty() {
        return Ok(setup);
    }
    let control = setup.timing.control.ok_or_else(|| invalid_field("timeControl", "is needed in a tournament"))?;
    let usual = Timing::suited_to(Some(control), false);
    let first_move = convert::read_timeout("firstMoveTimeout", arranged.first_move_timeout, None)?.or(usual.first_move);
    Ok(Setup {
        timing: Timing { first_move, away: usual.away, ..setup.timing },
        tournament_id: Some(arranged.tournament_id.clone()),
        tournament_round: arranged.round.try_into().ok().filter(|&round| round > 0),
        invite_code: Some(arranged.invite_code.clone()).filter(|code| !code.is_empty()),
        ..setup
    })
}

/// What the tournament is told, if the step ends one of its games.
pub fn report(id: &str, step: &Step) -> Option<Message> {
    let outcome = step.event.result.as_ref()?;
    let report = GameReport {
        tournament_id: step.game.setup().tournament_id.clone()?,
        game_id: id.to_owned(),
        scores: outcome.scores.clone(),
        no_show: outcome.reason == NO_SHOW || (!outcome.scores.is_empty() && !step.game.was_played()),
    };
    Some(Message { id: id.to_owned(), payload: report.encode_to_vec() })
}

pub fn relay(outbox: &Outbox, context: &Context) {
    let tournament = context.peers.tournament();
    outbox.relay_all(&context.lifecycle, "telling tournaments of results", move |reports| {
        let mut tournament = tournament.clone();
        async move { tournament.report_games(ReportGamesRequest { reports }).await }
    });
}

impl Engine {
    /// Turns a walkover into a double forfeit if its winner never came either. Any doubt goes in their favour, and
    /// in a game that holds no seats nobody is expected before their turn.
    pub async fn heed_attendance(&self, live: &Arc<LiveGame>, game: &Game, step: Step) -> Result<Step, Status> {
        let now = step.event.time;
        if let Some(winner) = game.unproven_winner(&step).filter(|_| game.setup().timing.away.is_some())
            && self.presence.attendance(live).await.is_ok_and(|attendance| attendance.never_came(winner, now))
        {
            return game.double_forfeit(now).map_err(convert::refusal);
        }
        Ok(step)
    }

    pub async fn export_games(&self, request: ExportGamesRequest) -> Result<ExportGamesResponse, Status> {
        let read = |wanted: ExportedGame| async move { (self.current_game(&wanted.game_id).await, wanted.round) };
        let mut reads = stream::iter(request.games).map(read).buffered(CONCURRENT_READS);
        let (mut games, mut covered, mut moves) = (Vec::new(), 0_usize, 0);
        while moves < FULL_FILE
            && let Some((game, round)) = reads.next().await
        {
            covered += 1;
            match game {
                Ok(game) => {
                    moves += game.plies().len();
                    games.push((game, round));
                }
                Err(status) if status.code() == Code::NotFound => {}
                Err(status) => return Err(status),
            }
        }
        let players: Vec<&str> = games.iter().flat_map(|(game, _)| game.members()).collect();
        let names = self.names_of(players.into_iter()).await?;
        let write = |(game, round): &(Arc<Game>, String)| {
            let tags = vec![("Event".to_owned(), request.event.clone()), ("Round".to_owned(), round.clone())];
            let text = record::write(&Record { tags, ..game.record(|id| names.get(id).cloned().unwrap_or_default()) });
            format!("{}\n\n", text.trim_end())
        };
        Ok(ExportGamesResponse { text: games.iter().map(write).collect(), covered: wire::count(covered) })
    }
}
