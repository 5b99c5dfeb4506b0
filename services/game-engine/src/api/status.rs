//! The one place where an [`Error`] becomes a status.

use std::time::Duration;

use tonic::Status;
use turnhall_domain::game::{LogError, Refusal};
use turnhall_domain::record::BadFile;
use turnhall_runtime::error::{explained, internal, overloaded_for};
use turnhall_runtime::{Reason, wire};

use crate::error::Error;
use crate::imports::MOST_GAMES;

/// Long enough for a large import to end, since each try sends the whole file.
const IMPORT_RETRY_DELAY: Duration = Duration::from_secs(2);

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(refused) => refusal(refused),
            Error::GameNotFound(_) => Reason::GameNotFound.because(error),
            Error::PlayerNotFound(_) => Reason::PlayerNotFound.because(error),
            Error::TooManyRooms(_) => Reason::TooManyRooms.because(error),
            Error::TooManyBotGames(_) => Reason::TooManyBotGames.because(error),
            Error::ChatFull(_) => Reason::ChatFull.because(error),
            Error::StorageFull(quota) => Reason::StorageFull.with_facts(error, [("limit", quota.to_string())]),
            Error::TooManyImports => overloaded_for(error, IMPORT_RETRY_DELAY),
            Error::BadFile(BadFile::TooLarge) => Reason::MessageTooLarge.because(error),
            Error::BadFile(BadFile::TooManyGames) => Reason::MessageTooLarge
                .because(format!("The file has more than {MOST_GAMES} games. Split it into smaller files.")),
            Error::BadFile(BadFile::NoGames | BadFile::NotText) => Reason::UnreadableFile.because(error),
            Error::Contended => Reason::Overloaded.because(error),
            Error::SlowReader => Reason::SlowReader.because(error),
            Error::Restoring => Reason::Unavailable.because(error),
            // A newer replica beside this one may know them, so another try may work.
            Error::Unreadable { cause: cause @ (LogError::UnknownForm(_) | LogError::UnknownRules(..)), .. } => {
                Reason::Unavailable.because(format!("This server cannot read the game, because {cause}."))
            }
            Error::Unreadable { .. } | Error::Panicked | Error::Internal(_) => internal(error),
            Error::Store(error) => error.failure().into(),
            Error::Peer(status) => explained(status),
        }
    }
}

fn refusal(refusal: Refusal) -> Status {
    let reason = match &refusal {
        Refusal::SeatCount { .. } | Refusal::InvitedTwice => Reason::InvalidSeats,
        Refusal::CannotBeRated => Reason::CannotBeRated,
        Refusal::FinishedPosition(_) => Reason::InvalidPosition,
        Refusal::NotSeated => Reason::NotSeated,
        Refusal::GameOver(_) => Reason::GameOver,
        Refusal::NotStarted => Reason::GameNotStarted,
        Refusal::Paused => Reason::GamePaused,
        Refusal::NotYourTurn(_) => Reason::NotYourTurn,
        Refusal::Move(error) => wire::move_reason(error),
        Refusal::StaleMove { move_number, sequence } => {
            let facts = [("moveNumber", move_number.to_string()), ("sequence", sequence.to_string())];
            return Reason::StaleMove.with_facts(&refusal, facts);
        }
        Refusal::Full => Reason::GameFull,
        Refusal::SeatTaken => Reason::SeatTaken,
        Refusal::Private => Reason::GamePrivate,
        Refusal::CannotAbort => Reason::CannotAbort,
        Refusal::CannotDelete => Reason::CannotDelete,
        Refusal::NoSuchOffer => Reason::OfferNotFound,
        Refusal::UnderWay | Refusal::CannotOffer(_) => Reason::OfferNotAllowed,
        Refusal::Pestering(_) => Reason::TooManyOffers,
        Refusal::NoDrawToClaim => Reason::NoDrawToClaim,
        Refusal::UndoNotAllowed => Reason::UndoNotAllowed,
        Refusal::NothingToUndo(_) => Reason::NothingToUndo,
        Refusal::NothingToRedo(_) => Reason::NothingToRedo,
        Refusal::TooManyInterludes => Reason::GameTooLong,
        Refusal::Overdue => Reason::Unavailable,
        Refusal::Broken(error) => return internal(error),
    };
    reason.because(refusal)
}
