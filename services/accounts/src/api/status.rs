//! The one place where an [`Error`] becomes a status.

use tonic::Status;
use turnhall_runtime::error::{
    explained, internal, invalid_field, rate_limited, sanctioned, session_revoked, suspended,
};
use turnhall_runtime::{Reason, paging};

use crate::error::Error;

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::InvalidField { field, problem } => invalid_field(field, problem),
            Error::BadPageToken => paging::bad_token(),
            Error::PlayerNotFound(_) | Error::ExternalIdNotFound(_) => Reason::PlayerNotFound.because(error),
            Error::InvalidName(_) => Reason::InvalidName.because(error),
            Error::NameTaken(_) => Reason::NameTaken.because(error),
            Error::AlreadyRegistered => Reason::AlreadyRegistered.because(error),
            Error::NotRegistered => Reason::NotRegistered.because(error),
            Error::NotYourAccount => Reason::NotYourAccount.because(error),
            Error::WrongCredentials => Reason::WrongCredentials.because(error),
            Error::WrongPassword => Reason::WrongPassword.because(error),
            Error::SignInTooOld => Reason::SignInTooOld.because(error),
            Error::TooManyGuesses { limit, wait } => rate_limited(error, limit, wait),
            Error::TooManySignIns => Reason::Overloaded.because(error),
            Error::Banned(ref ban) => sanctioned(Reason::PlayerBanned, &error, ban),
            Error::Suspended(ref ban) => suspended(&error, ban),
            Error::NamedPlayerBanned(_) => Reason::PlayerBanned.because(error),
            Error::Muted(ref mute) => sanctioned(Reason::PlayerMuted, &error, mute),
            Error::StaffProtected => Reason::StaffProtected.because(error),
            Error::NeedsAdminKey => Reason::AdminKeyRequired.because(error),
            Error::TooManyBlocks(_) => Reason::TooManyBlocks.because(error),
            Error::ReportNotFound(_) => Reason::ReportNotFound.because(error),
            Error::MailFailed(_) => Reason::MailFailed.because(error),
            Error::TooManyMails { wait } => rate_limited(error, "mail-account", wait),
            Error::InvalidLink => Reason::InvalidLink.because(error),
            Error::InvalidSignIn => Reason::InvalidSignIn.because(error),
            Error::ProviderFailed { .. } => Reason::ProviderFailed.because(error),
            Error::IdentityTaken(_) => Reason::IdentityTaken.because(error),
            Error::LastSignIn => Reason::LastSignIn.because(error),
            Error::UnknownRefreshToken => Reason::TokenInvalid.because(error),
            Error::SessionRevoked => session_revoked(),
            Error::CursorPastRetention => Reason::CursorExpired.with_facts(error, [("cause", "retention".to_owned())]),
            Error::CursorBeforeRestore => Reason::CursorExpired.with_facts(error, [("cause", "restore".to_owned())]),
            Error::FeedOff | Error::MailOff => Reason::Disabled.because(error),
            Error::WebhookNotFound(_) => Reason::WebhookNotFound.because(error),
            Error::TooManyWebhooks(_) => Reason::TooManyWebhooks.because(error),
            Error::Store(error) => error.failure().into(),
            Error::Peer(status) => explained(status),
            Error::Internal(cause) => internal(cause),
        }
    }
}
