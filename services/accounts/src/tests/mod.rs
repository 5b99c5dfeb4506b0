mod community;
mod feed;
mod guesses;
mod leaderboard;
mod notifications;
mod providers;
mod ratings;
mod removal;
mod rig;
mod sessions;

/// The reason that a client is given for an error.
pub fn refusal<T: std::fmt::Debug>(outcome: Result<T, impl Into<tonic::Status>>) -> turnhall_runtime::Reason {
    turnhall_testkit::refusal(outcome.map_err(Into::into))
}
