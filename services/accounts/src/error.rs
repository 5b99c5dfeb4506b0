//! Why a part did not do what was asked. `api` gives each error its reason and status.

use std::time::Duration;

use turnhall_domain::metadata::BadMetadata;
use turnhall_domain::rules::quote;
use turnhall_proto::v1::Sanction;
use turnhall_store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// `field` is named as in JSON, and `problem` completes a sentence that begins with it.
    #[error("`{field}` {problem}.")]
    InvalidField { field: &'static str, problem: String },
    #[error("The page token is not from this list.")]
    BadPageToken,
    #[error("There is no player {}. Check the id.", quote(.0))]
    PlayerNotFound(String),
    #[error("A name {0}")]
    InvalidName(String),
    #[error("The name {}, or one that looks like it, is taken. Choose another.", quote(.0))]
    NameTaken(String),
    #[error("You have an account already. To make another, send no token.")]
    AlreadyRegistered,
    #[error("This player has no password or email. A guest gets them with Register.")]
    NotRegistered,
    #[error("You can change only your own account, which is `me`.")]
    NotYourAccount,
    #[error("The name, email or password is wrong.")]
    WrongCredentials,
    #[error("To change how you sign in, or to delete the account, send the right `currentPassword`.")]
    WrongPassword,
    #[error("To change how you sign in, or to delete the account, first sign in again through your provider.")]
    SignInTooOld,
    /// The rate limit named `limit` allows another after `wait`.
    #[error("There have been too many wrong passwords for this account.")]
    TooManyGuesses { limit: &'static str, wait: Duration },
    #[error("Too many are signing in at once. Try again.")]
    TooManySignIns,
    #[error("This player has been banned")]
    Banned(Sanction),
    /// A ban of a guest, whose session goes on after it.
    #[error("This player has been banned")]
    Suspended(Sanction),
    #[error("You cannot change your name or metadata, since you are muted")]
    Muted(Sanction),
    #[error("This player has a role, so only an admin can act on them.")]
    StaffProtected,
    #[error("Only the admin key writes `trustedMetadata`.")]
    NeedsAdminKey,
    #[error("You have blocked {0} players, which is the limit. Unblock one first.")]
    TooManyBlocks(i64),
    #[error("There is no report {}. One is kept for 90 days.", quote(.0))]
    ReportNotFound(String),
    #[error("This server sends no mail. Its operator has set no `--smtp-url`.")]
    MailOff,
    #[error("The mail could not be sent: {0}. Try again later, or tell the server's operator.")]
    MailFailed(&'static str),
    #[error("Too many links have been mailed for this account. Use one of those.")]
    TooManyMails { wait: Duration },
    #[error("This link has been used, has expired or is another account's. Ask for a new one.")]
    InvalidLink,
    #[error("This sign-in has been used, has expired or was begun elsewhere. Start again.")]
    InvalidSignIn,
    #[error("Signing in through {name} failed: {problem}. Try again later, or tell the server's operator.")]
    ProviderFailed { name: String, problem: &'static str },
    #[error("That identity at {0} belongs to another account here. Sign in to that one, and unlink it there first.")]
    IdentityTaken(String),
    #[error("That is your only way to sign in. Set a password first.")]
    LastSignIn,
    #[error("This refresh token is unknown or has expired. Sign in again.")]
    UnknownRefreshToken,
    #[error("The session has been revoked.")]
    SessionRevoked,
    #[error("No player has the external id {}. They get one when they first sign in.", quote(.0))]
    ExternalIdNotFound(String),
    #[error("The player {} has been banned, and cannot play.", quote(.0))]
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
    #[error("There is no webhook {}. Check the id.", quote(.0))]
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

    /// Refuses text that is longer than `longest` characters, or is not one line.
    pub fn check_line(field: &'static str, text: &str, longest: usize) -> Result<(), Self> {
        match text.chars().nth(longest).is_some() || text.contains(char::is_control) {
            true => Err(Self::invalid_field(field, format!("must be one line of at most {longest} characters"))),
            false => Ok(()),
        }
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self::Internal(cause.to_string())
    }
}
