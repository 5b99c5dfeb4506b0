use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Failure>;

/// Why a call, or a game, went wrong.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message} ({reason})")]
pub struct Failure {
    /// What failures are counted by.
    pub reason: String,
    pub message: String,
}

impl Failure {
    pub fn new(reason: &str, message: impl Display) -> Self {
        Self { reason: reason.to_owned(), message: message.to_string() }
    }

    pub fn connection(cause: impl Display) -> Self {
        Self::new("UNAVAILABLE", format!("The connection failed: {cause}"))
    }

    /// The server answered, but not as its protocol says.
    pub fn unexpected(what: impl Display) -> Self {
        Self::new("UNEXPECTED_REPLY", what)
    }
}

impl From<turnhall_sdk::Error> for Failure {
    fn from(error: turnhall_sdk::Error) -> Self {
        Self::new(error.reason(), error.message())
    }
}

/// Fails work that a silent server would never let end.
pub async fn patiently<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let patience = std::time::Duration::from_secs(30);
    let silent = |_| Failure::new("NO_ANSWER", format!("Nothing came for {patience:?}."));
    tokio::time::timeout(patience, work).await.map_err(silent)?
}
