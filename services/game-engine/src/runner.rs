//! Runs work that may call a game's rules: on the scripts' threads for a script, and inline for any other game.

use turnhall_domain::game_type::GameType;
use turnhall_domain::rules::{Overrun, RulesFailure};
use turnhall_script::{Catalog, Pool, Unanswered};

use crate::error::Error;

pub struct Runner {
    pub catalog: Catalog,
    pub pool: Pool,
}

impl Runner {
    /// If work hangs and is abandoned, further work on the same `subject` is refused until its thread has ended.
    pub async fn run<T: Send + 'static>(
        &self,
        game_type: &GameType,
        subject: impl FnOnce() -> String,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        let Some(manifest) = game_type.manifest() else { return Ok(work()) };
        // Keyed by version, so that a stuck version does not hold up the one that fixes it.
        let (version, subject) = (format!("{} {}", manifest.name, game_type.rules_version()), subject());
        // Boxed, so that other games' moves do not carry the space for it.
        Box::pin(self.pool.run(&version, &subject, work)).await.map_err(|unanswered| {
            if unanswered == Unanswered::Busy {
                return Error::RulesBusy;
            }
            let failure = RulesFailure { cause: unanswered.to_string(), overrun: Some(Overrun::RealTime) };
            turnhall_script::report(&manifest.name, game_type.rules_version(), &failure);
            Error::RulesAbandoned(failure)
        })
    }
}
