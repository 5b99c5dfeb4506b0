use std::fmt::Display;

/// Why a server did not start. The message names the cause, and never holds a secret.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StartError(String);

impl StartError {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }

    /// `problem` completes a sentence that begins with the flag.
    pub(crate) fn flag(name: &str, problem: impl Display) -> Self {
        Self(format!("--{name} (TURNHALL_{}) {problem}", name.to_uppercase().replace('-', "_")))
    }
}
