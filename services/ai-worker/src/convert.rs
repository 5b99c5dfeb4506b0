//! Between the search's types and the API's.

use std::time::Duration;

use tonic::Status;
use turnhall_domain::game_type::{GameType, Position};
use turnhall_proto::off_thread;
use turnhall_proto::v1::SuggestMoveResponse;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::wire;
use turnhall_search::Answer;

/// Replaying more moves takes long enough to hold up others' calls.
const LONG_GAME: usize = 512;
const SHORTEST_SEARCH: Duration = Duration::from_millis(10);
pub const LONGEST_SEARCH: Duration = Duration::from_secs(2);

/// The position after `moves`, with the history that its rules need.
pub async fn read_position(game_type: &GameType, start_position: &str, moves: &[String]) -> Result<Position, Status> {
    let (mut position, moves) = (wire::read_position(game_type, start_position)?, moves.to_vec());
    off_thread(moves.len() > LONG_GAME, move || {
        for (number, text) in (1..).zip(&moves) {
            position
                .play(text)
                .map_err(|error| wire::move_reason(&error).because(format!("Move {number}: {error}")))?;
        }
        Ok(position)
    })
    .await
}

pub fn check_time_limit(limit: Duration) -> Result<Duration, Status> {
    match (SHORTEST_SEARCH..=LONGEST_SEARCH).contains(&limit) {
        true => Ok(limit),
        false => Err(invalid_field("timeLimit", "must be from 0.01s to 2s")),
    }
}

pub fn suggestion(answer: Answer) -> SuggestMoveResponse {
    SuggestMoveResponse {
        r#move: answer.best_move,
        evaluation: answer.evaluation,
        win_in: answer.win_in.unwrap_or(0),
        best_line: answer.line,
        depth: wire::count(answer.depth),
        nodes: wire::count(answer.nodes),
    }
}
