use std::fmt::Display;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What was asked cannot be done. A game in progress says so and goes on.
    #[error("{0}")]
    Refused(String),
    /// Standard input or output failed.
    #[error(transparent)]
    Stream(#[from] std::io::Error),
}

impl From<turnhall_sdk::Error> for Error {
    fn from(error: turnhall_sdk::Error) -> Self {
        refused(error.message())
    }
}

pub type Result<T = ()> = std::result::Result<T, Error>;

pub fn refused(cause: impl Display) -> Error {
    Error::Refused(cause.to_string())
}
