//! The one place where an [`Error`] becomes a status.

use tonic::Status;
use turnhall_pairing::Refusal;
use turnhall_runtime::error::{explained, internal, invalid_field};
use turnhall_runtime::{Reason, paging};

use crate::error::Error;

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::InvalidField { field, problem } => invalid_field(field, problem),
            Error::BadPageToken => paging::bad_token(),
            Error::UnknownGameType(_) => Reason::UnknownGameType.because(error),
            Error::NoBots => Reason::InvalidSeats.because(error),
            Error::UnknownBotLevel(_) => Reason::UnknownBotLevel.because(error),
            Error::Format(refusal) => of_refusal(refusal),
            Error::NotFound(_) => Reason::TournamentNotFound.because(error),
            Error::Private => Reason::TournamentPrivate.because(error),
            Error::NotOrganiser(_) => Reason::NotOrganiser.because(error),
            Error::TooManyTournaments(_) => Reason::TooManyTournaments.because(error),
            Error::StorageFull(quota) => Reason::StorageFull.with_facts(error, [("limit", quota.to_string())]),
            Error::Finished | Error::Cancelled => Reason::TournamentOver.because(error),
            Error::Started | Error::Withdrew | Error::RemovedAfterStart => Reason::EntriesClosed.because(error),
            Error::RemovedBeforeStart => Reason::RemovedFromTournament.because(error),
            Error::Full(_) => Reason::TournamentFull.because(error),
            Error::NotEntered => Reason::NotEntered.because(error),
            Error::Store(error) => error.failure().into(),
            Error::Peer(status) => explained(status),
            Error::Internal(cause) => internal(cause),
        }
    }
}

fn of_refusal(refusal: Refusal) -> Status {
    match refusal {
        Refusal::UnknownFormat(_) => Reason::InvalidField.with_facts(refusal, [("field", "format".to_owned())]),
        Refusal::TooManyEntrants(_) => Reason::InvalidField.with_facts(refusal, [("field", "maxEntrants".to_owned())]),
        Refusal::TooFewEntrants(_) => Reason::TooFewEntrants.because(refusal),
        Refusal::TooManyRounds(most) => Reason::TooManyRounds.with_facts(refusal, [("mostRounds", most.to_string())]),
        Refusal::InvalidRules(_) => Reason::InvalidField.because(refusal),
    }
}
