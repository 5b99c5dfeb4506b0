use std::fmt;
use std::time::Duration;

use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

/// The outcome of a call.
pub type Result<T> = std::result::Result<T, Error>;

/// A refusal by the server, or a failure to reach it.
#[derive(Clone, Debug)]
pub struct Error {
    code: Code,
    reason: String,
    message: String,
    details: Box<ErrorDetails>,
}

impl Error {
    /// The stable name to match on, such as `ILLEGAL_MOVE`. A server that cannot be reached is `UNAVAILABLE`.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// The gRPC code.
    pub fn code(&self) -> Code {
        self.code
    }

    /// What went wrong and what to do, for people.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// A fact that the server gave with the reason, such as the `field` at fault.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.details.error_info()?.metadata.get(key).map(String::as_str)
    }

    /// How long the server asked the client to wait before trying again.
    pub fn retry_delay(&self) -> Option<Duration> {
        self.details.retry_info()?.retry_delay
    }

    pub(crate) fn new(code: Code, reason: &str, message: impl Into<String>) -> Self {
        Self { code, reason: reason.to_owned(), message: message.into(), details: Box::default() }
    }

    pub(crate) fn unreachable(cause: impl fmt::Display) -> Self {
        Self::new(Code::Unavailable, "UNAVAILABLE", format!("The server cannot be reached: {cause}"))
    }

    pub(crate) fn from_status(status: Status) -> Self {
        let details = Box::new(status.get_error_details());
        match details.error_info().map(|info| info.reason.clone()) {
            Some(reason) => Self { code: status.code(), reason, message: status.message().to_owned(), details },
            // Turnhall always gives a reason, so this came from the connection or from something in between.
            None => Self::unreachable(status.message()),
        }
    }

    /// Whether the fault is the server's or the network's, and may pass.
    pub(crate) fn is_outage(&self) -> bool {
        matches!(self.code, Code::Unavailable | Code::DeadlineExceeded)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", self.message, self.reason)
    }
}

impl std::error::Error for Error {}
