//! Runs work that may call a game's rules. A script's is done on the scripts' threads, and any other at once.

use turnhall_domain::rules::{GameType, RulesFailure};
use turnhall_script::{Catalog, Pool, Unanswered};

use crate::error::Error;

pub struct Runner {
    pub catalog: Catalog,
    pub pool: Pool,
}

impl Runner {
    /// Work that has had to be abandoned is refused for the same `subject`, until its thread has ended.
    pub async fn run<T: Send + 'static>(
        &self,
        game_type: &GameType,
        subject: impl FnOnce() -> String,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        let Some(manifest) = game_type.manifest() else { return Ok(work()) };
        // A stuck version must not hold up the one that mends it.
        let (version, subject) = (format!("{} {}", manifest.name, game_type.rules_version()), subject());
        // Boxed, so that other games' moves do not carry the space for it.
        Box::pin(self.pool.run(&version, &subject, work)).await.map_err(|unanswered| {
            if unanswered == Unanswered::Busy {
                return Error::RulesBusy;
            }
            let failure = RulesFailure { cause: unanswered.to_string(), is_out_of_time: true };
            turnhall_script::report(&manifest.name, game_type.rules_version(), &failure);
            Error::RulesAbandoned(failure)
        })
    }
}
