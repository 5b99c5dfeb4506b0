//! The one place where an [`Error`] becomes a status.

use std::time::Duration;

use tonic::Status;
use turnhall_domain::game::{LogError, Refusal};
use turnhall_domain::record::BadFile;
use turnhall_runtime::error::{explained, internal, invalid_field, of_one_game, overloaded_for};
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
            Error::Muted(ref mute) => turnhall_runtime::error::sanctioned(Reason::PlayerMuted, &error, mute),
            Error::MessageNotFound(_) => Reason::MessageNotFound.because(error),
            Error::StaffProtected => Reason::StaffProtected.because(error),
            Error::NotInGame => invalid_field("playerId", error),
            Error::StorageFull(quota) => Reason::StorageFull.with_facts(error, [("limit", quota.to_string())]),
            Error::TooManyImports => overloaded_for(error, IMPORT_RETRY_DELAY),
            Error::BadFile(BadFile::TooLarge) => Reason::MessageTooLarge.because(error),
            Error::BadFile(BadFile::TooManyGames) => Reason::MessageTooLarge
                .because(format!("The file has more than {MOST_GAMES} games. Split it into smaller files.")),
            Error::BadFile(BadFile::NoGames | BadFile::NotText) => Reason::UnreadableFile.because(error),
            Error::BadScript(_) => Reason::InvalidScript.verbatim(error),
            Error::ScriptNotFound(..) => Reason::UnknownGameType.because(error),
            Error::Contended | Error::RulesBusy => of_one_game(Reason::Overloaded, error),
            Error::RulesAbandoned(failure) => Error::Refused(failure.into()).into(),
            Error::QueueNotFound(_) => Reason::QueueNotFound.because(error),
            Error::TooManyQueues(_) => Reason::TooManyQueues.because(error),
            Error::PoolTaken { .. } => invalid_field("ratingPool", error),
            Error::SlowReader => Reason::SlowReader.because(error),
            Error::Restoring => of_one_game(Reason::Unavailable, error),
            // A replica of a newer release may know this event format or these rules, so a retry may work.
            Error::Unreadable { cause: cause @ (LogError::UnknownForm(_) | LogError::UnknownRules(..)), .. } => {
                of_one_game(Reason::Unavailable, format!("This server cannot read the game, because {cause}."))
            }
            Error::Unreadable { cause: LogError::Script(failure), .. } if failure.overrun.is_some() => {
                of_one_game(Reason::Unavailable, "The game's rules ran out of time while it was read. Try again.")
            }
            Error::Unreadable { .. } | Error::Panicked | Error::Internal(_) => internal(error),
            Error::Store(error) => error.failure().into(),
            Error::Peer(status) => explained(status),
        }
    }
}

fn refusal(refusal: Refusal) -> Status {
    let reason = match &refusal {
        Refusal::SeatCount { .. } | Refusal::InvitedTwice | Refusal::NoBots => Reason::InvalidSeats,
        Refusal::BotLevel(_) => Reason::UnknownBotLevel,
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
        Refusal::Metadata(bad) => return wire::bad_metadata(bad.clone()),
        Refusal::Full => Reason::GameFull,
        Refusal::SeatTaken => Reason::SeatTaken,
        Refusal::Private => Reason::GamePrivate,
        Refusal::CannotAbort => Reason::CannotAbort,
        Refusal::CannotVoid => Reason::CannotVoid,
        Refusal::CannotDelete => Reason::CannotDelete,
        Refusal::NoSuchOffer => Reason::OfferNotFound,
        Refusal::UnderWay | Refusal::CannotOffer(_) => Reason::OfferNotAllowed,
        Refusal::Pestering(_) => Reason::TooManyOffers,
        Refusal::NoDrawToClaim => Reason::NoDrawToClaim,
        Refusal::UndoNotAllowed | Refusal::UndoWouldReveal => Reason::UndoNotAllowed,
        Refusal::NothingToUndo(_) => Reason::NothingToUndo,
        Refusal::NothingToRedo(_) => Reason::NothingToRedo,
        Refusal::TooManyNonMoveEvents => Reason::GameTooLong,
        Refusal::Overdue => return of_one_game(Reason::Unavailable, refusal),
        Refusal::Broken(error) => return internal(error),
    };
    reason.because(refusal)
}

#[cfg(test)]
mod tests {
    use turnhall_runtime::error::is_outage;
    use turnhall_store::StoreError;

    use super::*;

    /// An outage stops every game's clock.
    #[test]
    fn no_failure_that_a_player_can_bring_about_is_an_outage() {
        let cause = LogError::UnknownForm("format 9".into());
        let unreadable = Error::Unreadable { id: "g".into(), cause };
        let bad_data = StoreError::Refused("a NUL".into()).into();
        for error in [Error::Contended, Error::Restoring, Refusal::Overdue.into(), unreadable, bad_data] {
            assert!(!is_outage(&error.into()));
        }
        for error in [StoreError::Interrupted("the disk is full".into()), StoreError::Overloaded] {
            assert!(is_outage(&Error::from(error).into()));
        }
    }
}
