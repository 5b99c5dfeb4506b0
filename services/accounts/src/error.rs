//! Why a part did not do what was asked. `api` gives each error its reason and status.

use std::time::Duration;

use turnhall_domain::metadata::BadMetadata;
use turnhall_runtime::error::quoted;
use turnhall_store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// `field` is named as in JSON, and `problem` completes a sentence that begins with it.
    #[error("`{field}` {problem}.")]
    InvalidField { field: &'static str, problem: String },
    #[error("The page token is not from this list.")]
    BadPageToken,
    #[error("There is no player {}. Check the id.", quoted(.0))]
    PlayerNotFound(String),
    #[error("A name {0}")]
    InvalidName(String),
    #[error("The name {}, or one that looks like it, is taken. Choose another.", quoted(.0))]
    NameTaken(String),
    #[error("Another account has that email. Sign in to it, or use another.")]
    EmailTaken,
    #[error("You have an account already. To make another, send no token.")]
    AlreadyRegistered,
    #[error("This player has no password or email. A guest gets them with Register.")]
    NotRegistered,
    #[error("You can change only your own account, which is `me`.")]
    NotYourAccount,
    #[error("The name, email or password is wrong.")]
    WrongCredentials,
    #[error("To change the email or password, or to delete the account, send the right `currentPassword`.")]
    WrongPassword,
    /// The rate limit named `limit` allows another after `wait`.
    #[error("There have been too many wrong passwords for this account.")]
    TooManyGuesses { limit: &'static str, wait: Duration },
    #[error("Too many are signing in at once. Try again.")]
    TooManySignIns,
    #[error("This player has been banned. Ask the server's operator.")]
    Banned,
    #[error("This refresh token is unknown or has expired. Sign in again.")]
    UnknownRefreshToken,
    #[error("The session has been revoked.")]
    SessionRevoked,
    #[error("No player has the external id {}. They get one when they first sign in.", quoted(.0))]
    ExternalIdNotFound(String),
    #[error("The player {} has been banned, and cannot play.", quoted(.0))]
    NamedPlayerBanned(String),
    #[error(
        "Events after this cursor have passed their retention. Go on from the oldest that is kept, with no `after`."
    )]
    CursorPastRetention,
    #[error(
        "This cursor is from before the database was restored, or from another server. Read again with no `after`, and \
         skip the ids that you have."
    )]
    CursorBeforeRestore,
    #[error("This server keeps no events. Its operator has set `--event-retention off`.")]
    FeedOff,
    #[error("There is no webhook {}. Check the id.", quoted(.0))]
    WebhookNotFound(String),
    #[error("There are {0} webhooks, which is the limit. Delete one first.")]
    TooManyWebhooks(i64),
    #[error(transparent)]
    Store(#[from] StoreError),
    /// How a call to another service failed.
    #[error(transparent)]
    Peer(tonic::Status),
    /// A fault of the server's own.
    #[error("{0}")]
    Internal(String),
}

impl From<BadMetadata> for Error {
    fn from(BadMetadata { field, problem }: BadMetadata) -> Self {
        Self::InvalidField { field, problem }
    }
}

impl Error {
    pub fn invalid_field(field: &'static str, problem: impl Into<String>) -> Self {
        Self::InvalidField { field, problem: problem.into() }
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self::Internal(cause.to_string())
    }
}
