use turnhall_domain::clocks;
use turnhall_domain::game::{Effect, Event, EventKind, OfferKind};
use turnhall_proto::v1;
use turnhall_proto::v1::game_event::Kind;
use turnhall_runtime::wire;

use super::View;
use super::game::{clock, last_moves, movers, offers, result, state};

/// An event, given the game after it. The first event's kind is left to the caller, who knows the game's id.
pub(super) fn event(event: &Event, view: View, legal_moves: bool) -> v1::GameEvent {
    let View { game, seen, .. } = view;
    v1::GameEvent {
        sequence: wire::count(game.sequence()),
        time: Some(wire::timestamp(event.time)),
        state: state(game.phase()).into(),
        position: seen.position(),
        turn: wire::count(game.turn()),
        movers: movers(game),
        result: result(game),
        move_count: wire::count(game.plies().len()),
        clock: clock(game),
        deadline: clocks::shown_deadline(game).map(wire::timestamp),
        offers: offers(game),
        claimable_draw: game.claimable_draw().unwrap_or_default(),
        redoable_moves: wire::count(game.redoable_plies()),
        rematch_game_id: game.rematch_id().unwrap_or_default().to_owned(),
        legal_moves: if legal_moves { seen.legal_moves() } else { Vec::new() },
        kind: kind(event, view),
    }
}

fn kind(event: &Event, view: View) -> Option<Kind> {
    let offer = |id: u32, seat: Option<usize>| v1::OfferChange {
        offer_id: id.to_string(),
        seat: seat.map(wire::count),
        agreed_kind: event.effect().map(|effect| agreed_kind(effect).name().to_owned()).unwrap_or_default(),
    };
    Some(match &event.kind {
        EventKind::Created(_) => return None,
        EventKind::Moved { .. } => Kind::Move(last_moves(view, 1).pop()?),
        EventKind::Forfeited { seat, reason, substitute } => {
            let bot = substitute.filter(|_| event.result.is_none()).map(|level| level.to_string());
            Kind::Forfeit(v1::Forfeit {
                seat: wire::count(*seat),
                reason: reason.clone(),
                bot: bot.unwrap_or_default(),
            })
        }
        EventKind::Joined { seat, player, .. } => {
            Kind::Joined(v1::SeatChange { seat: wire::count(*seat), player_id: player.clone(), ..Default::default() })
        }
        EventKind::Left { seat } => Kind::Left(v1::SeatChange { seat: wire::count(*seat), ..Default::default() }),
        EventKind::Offered { seat, .. } => Kind::Offered(offer(view.game.sequence(), Some(*seat))),
        EventKind::Answered { offer: id, seat, accepted: true, .. } => Kind::Accepted(offer(*id, Some(*seat))),
        EventKind::Answered { offer: id, seat, accepted: false, .. } => Kind::Declined(offer(*id, Some(*seat))),
        EventKind::Lapsed { offer: id } => Kind::Lapsed(offer(*id, None)),
        EventKind::Undone { plies } => Kind::Undone(v1::Undone { count: wire::count(*plies) }),
        EventKind::Redone { plies } => Kind::Redone(v1::Redone { moves: last_moves(view, *plies) }),
        EventKind::Resumed => Kind::Resumed(v1::Resumed {}),
        EventKind::Credited { credit, seat, .. } => {
            Kind::Credited(v1::Credited { credit: Some(wire::duration(*credit)), seat: seat.map(wire::count) })
        }
        EventKind::Labelled(metadata) => {
            Kind::Labelled(v1::Labelled { metadata: metadata.own(), trusted_metadata: metadata.trusted() })
        }
        EventKind::Voided => Kind::Voided(v1::Voided {}),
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
