use turnhall_domain::game::{Effect, Event, EventKind, Game, OfferKind};
use turnhall_proto::v1;
use turnhall_proto::v1::game_event::Kind;
use turnhall_runtime::wire;

use super::game::{clock, last_moves, offers, playable_moves, result, state};

/// An event, given the game after it. The first event's kind is left to the caller, who knows the game's id.
pub(super) fn event(event: &Event, game: &Game, legal_moves: bool) -> v1::GameEvent {
    v1::GameEvent {
        sequence: wire::count(game.sequence()),
        time: Some(wire::timestamp(event.time)),
        state: state(game.phase()).into(),
        position: game.position().text(),
        turn: wire::count(game.position().turn()),
        result: result(game),
        move_count: wire::count(game.plies().len()),
        clock: clock(game),
        deadline: game.shown_deadline().map(wire::timestamp),
        offers: offers(game),
        claimable_draw: game.claimable_draw().unwrap_or_default(),
        redoable_moves: wire::count(game.redoable_plies()),
        rematch_game_id: game.rematch_id().unwrap_or_default().to_owned(),
        legal_moves: if legal_moves { playable_moves(game) } else { Vec::new() },
        kind: kind(event, game),
    }
}

fn kind(event: &Event, game: &Game) -> Option<Kind> {
    let offer = |id: u32, seat: Option<usize>| v1::OfferChange {
        offer_id: id.to_string(),
        seat: seat.map(wire::count),
        agreed_kind: event.effect().map(|effect| agreed_kind(effect).name().to_owned()).unwrap_or_default(),
    };
    Some(match &event.kind {
        EventKind::Created(_) => return None,
        EventKind::Moved { .. } => Kind::Move(last_moves(game, 1).pop()?),
        EventKind::Forfeited { seat, reason } => {
            Kind::Forfeit(v1::Forfeit { seat: wire::count(*seat), reason: reason.clone() })
        }
        EventKind::Joined { seat, player, .. } => {
            Kind::Joined(v1::SeatChange { seat: wire::count(*seat), player_id: player.clone(), ..Default::default() })
        }
        EventKind::Left { seat } => Kind::Left(v1::SeatChange { seat: wire::count(*seat), ..Default::default() }),
        EventKind::Offered { seat, .. } => Kind::Offered(offer(game.sequence(), Some(*seat))),
        EventKind::Answered { offer: id, seat, accepted: true, .. } => Kind::Accepted(offer(*id, Some(*seat))),
        EventKind::Answered { offer: id, seat, accepted: false, .. } => Kind::Declined(offer(*id, Some(*seat))),
        EventKind::Lapsed { offer: id } => Kind::Lapsed(offer(*id, None)),
        EventKind::Undone { plies } => Kind::Undone(v1::Undone { count: wire::count(*plies) }),
        EventKind::Redone { plies } => Kind::Redone(v1::Redone { moves: last_moves(game, *plies) }),
        EventKind::Resumed => Kind::Resumed(v1::Resumed {}),
        EventKind::Credited { credit, .. } => Kind::Credited(v1::Credited { credit: Some(wire::duration(*credit)) }),
        EventKind::Ended => Kind::Ended(v1::Ended {}),
    })
}

fn agreed_kind(effect: &Effect) -> OfferKind {
    match effect {
        Effect::Drawn => OfferKind::Draw,
        Effect::TakenBack { .. } => OfferKind::Takeback,
        Effect::Paused => OfferKind::Pause,
        Effect::Resumed => OfferKind::Resume,
        Effect::Rematch { .. } => OfferKind::Rematch,
    }
}
