//! The one error model: a gRPC status whose `ErrorInfo` holds a stable [`Reason`].

use std::collections::HashMap;
use std::time::Duration;

use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};
use turnhall_proto::v1::Sanction;

const DOMAIN: &str = "turnhall";
const RETRY_DELAY: Duration = Duration::from_millis(250);
/// In bytes. A message travels twice in the headers, escaped, and gRPC clients drop a reply with over 8 KiB of those.
const LONGEST_MESSAGE: usize = 1500;

macro_rules! reasons {
    ($($variant:ident $name:literal $code:ident,)*) => {
        /// Why a call was refused. Clients match on the names, so a name never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Reason {
            $($variant,)*
        }

        impl Reason {
            pub const ALL: &[Reason] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn code(self) -> Code {
                match self {
                    $(Self::$variant => Code::$code,)*
                }
            }
        }
    };
}

reasons! {
    MalformedRequest "MALFORMED_REQUEST" InvalidArgument,
    InvalidField "INVALID_FIELD" InvalidArgument,
    MessageTooLarge "MESSAGE_TOO_LARGE" ResourceExhausted,
    UnknownMethod "UNKNOWN_METHOD" Unimplemented,
    WrongHttpMethod "WRONG_HTTP_METHOD" Unimplemented,
    UnsupportedCompression "UNSUPPORTED_COMPRESSION" Unimplemented,

    TokenMissing "TOKEN_MISSING" Unauthenticated,
    TokenInvalid "TOKEN_INVALID" Unauthenticated,
    TokenExpired "TOKEN_EXPIRED" Unauthenticated,
    SessionRevoked "SESSION_REVOKED" Unauthenticated,
    AdminKeyRequired "ADMIN_KEY_REQUIRED" PermissionDenied,
    OriginNotAllowed "ORIGIN_NOT_ALLOWED" PermissionDenied,
    RateLimited "RATE_LIMITED" ResourceExhausted,
    Disabled "DISABLED" PermissionDenied,

    PlayerNotFound "PLAYER_NOT_FOUND" NotFound,
    InvalidName "INVALID_NAME" InvalidArgument,
    NameTaken "NAME_TAKEN" AlreadyExists,
    AlreadyRegistered "ALREADY_REGISTERED" FailedPrecondition,
    NotRegistered "NOT_REGISTERED" FailedPrecondition,
    WrongCredentials "WRONG_CREDENTIALS" Unauthenticated,
    WrongPassword "WRONG_PASSWORD" PermissionDenied,
    NotYourAccount "NOT_YOUR_ACCOUNT" PermissionDenied,
    PlayerBanned "PLAYER_BANNED" PermissionDenied,
    PlayerMuted "PLAYER_MUTED" PermissionDenied,
    InvalidLink "INVALID_LINK" InvalidArgument,
    InvalidSignIn "INVALID_SIGN_IN" InvalidArgument,
    IdentityTaken "IDENTITY_TAKEN" AlreadyExists,
    LastSignIn "LAST_SIGN_IN" FailedPrecondition,
    SignInTooOld "SIGN_IN_TOO_OLD" PermissionDenied,
    MailFailed "MAIL_FAILED" FailedPrecondition,
    ProviderFailed "PROVIDER_FAILED" FailedPrecondition,

    TooManyBlocks "TOO_MANY_BLOCKS" FailedPrecondition,
    ReportNotFound "REPORT_NOT_FOUND" NotFound,
    MessageNotFound "MESSAGE_NOT_FOUND" NotFound,
    StaffProtected "STAFF_PROTECTED" PermissionDenied,
    CannotVoid "CANNOT_VOID" FailedPrecondition,
    QueueCooldown "QUEUE_COOLDOWN" FailedPrecondition,
    HintNotAllowed "HINT_NOT_ALLOWED" FailedPrecondition,

    UnknownGameType "UNKNOWN_GAME_TYPE" InvalidArgument,
    UnknownBotLevel "UNKNOWN_BOT_LEVEL" InvalidArgument,
    InvalidPosition "INVALID_POSITION" InvalidArgument,
    InvalidSeats "INVALID_SEATS" InvalidArgument,
    InvalidOptions "INVALID_OPTIONS" InvalidArgument,
    InvalidTimeControl "INVALID_TIME_CONTROL" InvalidArgument,
    CannotBeRated "CANNOT_BE_RATED" InvalidArgument,

    GameNotFound "GAME_NOT_FOUND" NotFound,
    NotSeated "NOT_SEATED" PermissionDenied,
    MalformedMove "MALFORMED_MOVE" InvalidArgument,
    IllegalMove "ILLEGAL_MOVE" InvalidArgument,
    NotYourTurn "NOT_YOUR_TURN" FailedPrecondition,
    StaleMove "STALE_MOVE" Aborted,
    GameOver "GAME_OVER" FailedPrecondition,
    GameNotStarted "GAME_NOT_STARTED" FailedPrecondition,
    GamePaused "GAME_PAUSED" FailedPrecondition,
    GameTooLong "GAME_TOO_LONG" FailedPrecondition,
    RulesFailed "RULES_FAILED" FailedPrecondition,
    InvalidScript "INVALID_SCRIPT" InvalidArgument,

    GamePrivate "GAME_PRIVATE" PermissionDenied,
    GameFull "GAME_FULL" FailedPrecondition,
    SeatTaken "SEAT_TAKEN" FailedPrecondition,
    TooManyRooms "TOO_MANY_ROOMS" FailedPrecondition,
    TooManyBotGames "TOO_MANY_BOT_GAMES" FailedPrecondition,
    CannotAbort "CANNOT_ABORT" FailedPrecondition,
    CannotDelete "CANNOT_DELETE" FailedPrecondition,
    StorageFull "STORAGE_FULL" FailedPrecondition,

    OfferNotFound "OFFER_NOT_FOUND" NotFound,
    OfferNotAllowed "OFFER_NOT_ALLOWED" FailedPrecondition,
    TooManyOffers "TOO_MANY_OFFERS" FailedPrecondition,
    NoDrawToClaim "NO_DRAW_TO_CLAIM" FailedPrecondition,
    UndoNotAllowed "UNDO_NOT_ALLOWED" FailedPrecondition,
    NothingToUndo "NOTHING_TO_UNDO" FailedPrecondition,
    NothingToRedo "NOTHING_TO_REDO" FailedPrecondition,
    ChatFull "CHAT_FULL" FailedPrecondition,

    UnreadableFile "UNREADABLE_FILE" InvalidArgument,
    UnsupportedVariant "UNSUPPORTED_VARIANT" InvalidArgument,

    TicketNotFound "TICKET_NOT_FOUND" NotFound,
    AlreadyQueued "ALREADY_QUEUED" AlreadyExists,
    QueueNotFound "QUEUE_NOT_FOUND" NotFound,
    TooManyQueues "TOO_MANY_QUEUES" FailedPrecondition,

    TournamentNotFound "TOURNAMENT_NOT_FOUND" NotFound,
    TournamentPrivate "TOURNAMENT_PRIVATE" PermissionDenied,
    NotOrganiser "NOT_ORGANISER" PermissionDenied,
    NotEntered "NOT_ENTERED" FailedPrecondition,
    TournamentFull "TOURNAMENT_FULL" FailedPrecondition,
    EntriesClosed "ENTRIES_CLOSED" FailedPrecondition,
    RemovedFromTournament "REMOVED_FROM_TOURNAMENT" PermissionDenied,
    TournamentOver "TOURNAMENT_OVER" FailedPrecondition,
    TooFewEntrants "TOO_FEW_ENTRANTS" FailedPrecondition,
    TooManyRounds "TOO_MANY_ROUNDS" FailedPrecondition,
    TooManyTournaments "TOO_MANY_TOURNAMENTS" FailedPrecondition,

    CursorExpired "CURSOR_EXPIRED" FailedPrecondition,
    WebhookNotFound "WEBHOOK_NOT_FOUND" NotFound,
    TooManyWebhooks "TOO_MANY_WEBHOOKS" FailedPrecondition,

    Overloaded "OVERLOADED" Unavailable,
    SlowReader "SLOW_READER" Unavailable,
    StartingUp "STARTING_UP" Unavailable,
    ShuttingDown "SHUTTING_DOWN" Unavailable,
    Unavailable "UNAVAILABLE" Unavailable,
    DeadlineExceeded "DEADLINE_EXCEEDED" DeadlineExceeded,
    Internal "INTERNAL" Internal,
}

impl Reason {
    /// An error with a message that a person can act on.
    pub fn because(self, message: impl ToString) -> Status {
        self.with_facts(message, [])
    }

    /// An error whose message is not made into a sentence, such as one that begins with a file's name.
    pub fn verbatim(self, message: impl ToString) -> Status {
        let details = ErrorDetails::with_error_info(self.name(), DOMAIN, []);
        Status::with_error_details(self.code(), shortened(message.to_string()), details)
    }

    /// An error with facts that a program can act on, too.
    pub fn with_facts<const N: usize>(self, message: impl ToString, facts: [(&str, String); N]) -> Status {
        self.with_delay(message, facts, (self.code() == Code::Unavailable).then_some(RETRY_DELAY))
    }

    fn with_delay<const N: usize>(
        self,
        message: impl ToString,
        facts: [(&str, String); N],
        retry_delay: Option<Duration>,
    ) -> Status {
        let metadata: HashMap<_, _> = facts.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        let mut details = ErrorDetails::with_error_info(self.name(), DOMAIN, metadata);
        if retry_delay.is_some() {
            details.set_retry_info(retry_delay);
        }
        Status::with_error_details(self.code(), shortened(as_sentence(message.to_string())), details)
    }

    /// The reason that a status carries, if this release knows it.
    pub fn of(status: &Status) -> Option<Reason> {
        let info = status.get_details_error_info()?;
        Self::ALL.iter().copied().find(|reason| reason.name() == info.reason)
    }
}

fn shortened(mut message: String) -> String {
    if message.len() > LONGEST_MESSAGE {
        message.truncate(message.floor_char_boundary(LONGEST_MESSAGE - '…'.len_utf8()));
        message.push('…');
    }
    message
}

/// The domain's errors are phrases, as Rust's are; a client shows a sentence.
fn as_sentence(mut message: String) -> String {
    // A cell such as `b2` is notation, and keeps its case.
    let starts_with_a_cell = message.split(' ').next().is_some_and(|word| word.contains(|c: char| c.is_ascii_digit()));
    if let Some(first) = message.get_mut(..1).filter(|_| !starts_with_a_cell) {
        first.make_ascii_uppercase();
    }
    if !message.ends_with(['.', '?']) {
        message.push('.');
    }
    message
}

/// Refuses one field of a request, named as in JSON. `problem` completes a sentence that begins with the name.
pub fn invalid_field(field: &str, problem: impl std::fmt::Display) -> Status {
    Reason::InvalidField.with_facts(format!("`{field}` {problem}."), [("field", field.to_owned())])
}

/// Logs a fault of the server's own, and tells the caller no more than that there was one.
pub fn internal(cause: impl std::fmt::Display) -> Status {
    tracing::error!("{cause}");
    Reason::Internal.because("The server failed on this request. Its log has the cause.")
}

/// The ways in which a store can fail a call. A cause is for the log alone.
pub enum StoreFailure {
    Down(String),
    Overloaded,
    Fault(String),
}

impl From<StoreFailure> for Status {
    fn from(failure: StoreFailure) -> Self {
        match failure {
            StoreFailure::Down(cause) => {
                tracing::debug!("{cause}");
                Reason::Unavailable.because(
                    "The database is not answering. Try again; a write is safe to repeat with the same `requestId`.",
                )
            }
            StoreFailure::Overloaded => {
                Reason::Overloaded.because("The server has too many writes waiting. Try again.")
            }
            StoreFailure::Fault(cause) => internal(cause),
        }
    }
}

pub fn session_revoked() -> Status {
    Reason::SessionRevoked.because("This session has been revoked. Sign in again.")
}

/// `what` is a sentence without its full stop, such as "You are muted".
pub fn sanctioned(reason: Reason, what: impl std::fmt::Display, sanction: &Sanction) -> Status {
    let (message, facts) = describe_sanction(what, sanction);
    reason.with_facts(message, facts)
}

/// Refuses the refresh token of a banned guest, and tells their client to keep it.
pub fn suspended(what: impl std::fmt::Display, ban: &Sanction) -> Status {
    let (message, [end, cause]) = describe_sanction(what, ban);
    Reason::PlayerBanned.with_facts(message, [end, cause, ("sessionKept", "true".to_owned())])
}

fn describe_sanction(what: impl std::fmt::Display, sanction: &Sanction) -> (String, [(&'static str, String); 2]) {
    let end = sanction.end_time.map(|time| time.to_string()).unwrap_or_default();
    let until = if end.is_empty() { String::new() } else { format!(" until {end}") };
    let why = if sanction.reason.is_empty() { String::new() } else { format!(" The reason: {}", sanction.reason) };
    (format!("{what}{until}.{why}"), [("endTime", end), ("cause", sanction.reason.clone())])
}

/// Refuses a call that the rate limit named `limit` will allow after `wait`.
pub fn rate_limited(cause: impl std::fmt::Display, limit: &str, wait: Duration) -> Status {
    let labels = [("limit", limit.to_owned())];
    metrics::counter!(description: "Refusals by a rate limit", "turnhall_rate_limited_total", &labels).increment(1);
    let message = format!("{cause} Try again in {} s.", wait.as_millis().div_ceil(1000));
    Reason::RateLimited.with_delay(message, [("limit", limit.to_owned())], Some(wait))
}

/// Refuses a call for which there should be room after `wait`.
pub fn overloaded_for(cause: impl ToString, wait: Duration) -> Status {
    Reason::Overloaded.with_delay(cause, [], Some(wait))
}

/// A temporary failure of one game, marked so that [`is_outage`] does not count it against the server.
pub fn of_one_game(reason: Reason, cause: impl ToString) -> Status {
    reason.with_facts(cause, [("scope", "game".to_owned())])
}

/// Whether a call failed because the server, or some part of it, is out of service.
pub fn is_outage(status: &Status) -> bool {
    status.code() == Code::Unavailable
        && status.get_details_error_info().is_none_or(|info| !info.metadata.contains_key("scope"))
}

pub fn shutting_down() -> Status {
    Reason::ShuttingDown.because("This server is shutting down. Call again; a stream resumes from its cursor.")
}

pub(crate) fn deadline_exceeded() -> Status {
    Reason::DeadlineExceeded
        .because("The call ran out of time. A write may have happened: repeat it with the same `requestId`.")
}

/// Gives a reason to a status that came from the transport and so has none.
pub fn explained(status: Status) -> Status {
    if !status.details().is_empty() {
        return status;
    }
    match status.code() {
        Code::DeadlineExceeded => deadline_exceeded(),
        Code::OutOfRange => {
            Reason::MessageTooLarge.because("The message is too large. Send or ask for less at a time.")
        }
        Code::Unimplemented => {
            Reason::UnknownMethod.because("The service does not have this method. It may need an upgrade.")
        }
        _ => {
            tracing::debug!("a service call broke off: {status}");
            Reason::Unavailable.because("A service could not be reached. Try again.")
        }
    }
}
