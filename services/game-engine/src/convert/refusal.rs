use tonic::Status;
use turnhall_domain::game::Refusal;
use turnhall_domain::record::{BadGame, Problem};
use turnhall_proto::v1::ImportProblem;
use turnhall_runtime::error::internal;
use turnhall_runtime::{Reason, wire};

pub fn refusal(refusal: Refusal) -> Status {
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

pub fn import_problem(bad: &BadGame) -> ImportProblem {
    let reason = match bad.problem {
        Problem::IllegalMove => Reason::IllegalMove,
        Problem::MalformedMove => Reason::MalformedMove,
        Problem::InvalidPosition => Reason::InvalidPosition,
        Problem::UnknownGameType => Reason::UnknownGameType,
        Problem::UnsupportedVariant => Reason::UnsupportedVariant,
        Problem::TooLong => Reason::GameTooLong,
    };
    let problem = import_refusal(wire::count(bad.number), &reason.because(bad));
    ImportProblem { line: wire::count(bad.line), r#move: bad.move_text.clone(), ..problem }
}

/// A game of a file that was refused with an error of the API's.
pub fn import_refusal(game_number: i32, status: &Status) -> ImportProblem {
    let reason = Reason::of(status).unwrap_or(Reason::Internal).name().to_owned();
    ImportProblem { game_number, reason, message: status.message().to_owned(), ..Default::default() }
}
