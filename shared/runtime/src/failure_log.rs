use std::fmt::Display;

/// Logs when something that is retried begins to fail and when it works again, rather than at every try.
#[derive(Debug)]
pub struct FailureLog {
    subject: &'static str,
    failing: bool,
}

impl FailureLog {
    pub fn new(subject: &'static str) -> Self {
        Self { subject, failing: false }
    }

    /// Notes how one try went.
    pub fn note<T, E: Display>(&mut self, outcome: Result<T, E>) -> Option<T> {
        match (&outcome, self.failing) {
            (Err(error), false) => tracing::warn!("{} is failing, and will be tried again: {error}", self.subject),
            (Ok(_), true) => tracing::info!("{} works again", self.subject),
            _ => {}
        }
        self.failing = outcome.is_err();
        outcome.ok()
    }
}
