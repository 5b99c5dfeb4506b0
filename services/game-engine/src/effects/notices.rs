//! Notices, which tell players of what they may not be watching.

use std::collections::BTreeSet;

use prost::Message as _;
use turnhall_domain::decide::{DELETED, EXPIRED};
use turnhall_domain::game::{Effect, EventKind, Game, Occupant, OfferKind, Origin, Phase, Step, access};
use turnhall_proto::internal::v1::{GameMoment, Notice};
use turnhall_proto::v1::Notification;
use turnhall_runtime::wire;
use turnhall_store::outbox::Message;

/// Notices that ask a player to act. Accounts marks them as read at the player's next notice of the same game.
const PROMPTS: [&str; 4] = ["invitation", "match-found", "game-started", "your-turn"];
/// Shows no notification. It only marks the prompts that a player has answered as read.
const ANSWERED: &str = "answered";

struct Draft<'a> {
    kind: &'static str,
    to: Vec<&'a str>,
    from: Option<&'a str>,
    /// The game that it is about, if that is this one's rematch.
    rematch_id: Option<&'a str>,
}

impl<'a> Draft<'a> {
    /// Leaves `from` out of the recipients, so that nobody is told of their own action.
    fn new(kind: &'static str, to: impl IntoIterator<Item = &'a str>, from: Option<&'a str>) -> Self {
        Self { kind, to: to.into_iter().filter(|&player| Some(player) != from).collect(), from, rematch_id: None }
    }
}

pub(super) fn of_step(id: &str, before: Option<&Game>, step: &Step) -> Vec<Message> {
    let Step { event, game } = step;
    let message = |Draft { kind, to, from, rematch_id }| {
        let (game_id, sequence) = rematch_id.map_or((id, game.sequence()), |rematch_id| (rematch_id, 1));
        let notification = Notification {
            kind: kind.to_owned(),
            game_id: game_id.to_owned(),
            from_player_id: from.unwrap_or_default().to_owned(),
            tournament_id: game.setup().tournament_id.clone().unwrap_or_default(),
            create_time: Some(wire::timestamp(event.time)),
            ..Default::default()
        };
        let is_offer = OfferKind::ALL.map(offered).contains(&kind);
        let notice = Notice {
            id: format!("{game_id} {sequence} {kind}"),
            player_ids: to.into_iter().map(str::to_owned).collect(),
            notification: Some(notification).filter(|_| kind != ANSWERED),
            cause: Some(GameMoment { game_id: game_id.to_owned(), sequence: wire::count(sequence) }),
            prompt: PROMPTS.contains(&kind) || is_offer,
            // An offer must not clear a `your-turn` prompt, since it may still be the player's turn.
            keeps_prompts: is_offer,
            invited_ids: invited(game).map(str::to_owned).collect(),
            inviter_id: invited(game).next().and(game.setup().creator.clone()).unwrap_or_default(),
        };
        Message { payload: notice.encode_to_vec(), id: notice.id }
    };
    let mut drafts = drafts(before, step);
    drafts.iter_mut().for_each(|draft| draft.to.retain(|player| !access::is_hidden_from(game, player)));
    drafts.into_iter().filter(|draft| !draft.to.is_empty()).map(message).collect()
}

fn drafts<'a>(before: Option<&'a Game>, step @ Step { event, game }: &'a Step) -> Vec<Draft<'a>> {
    let setup = game.setup();
    let player_in = |seat: usize| game.seats().get(seat)?.occupant.member();
    let mut drafts = Vec::new();
    match (&event.kind, event.effect()) {
        (EventKind::Created(_), _) => {
            drafts.push(Draft::new("invitation", invited(game), setup.creator.as_deref()));
            match setup.origin() {
                Origin::QuickMatch => drafts.push(Draft::new("match-found", game.seats().members(), None)),
                Origin::Admin => drafts.push(Draft::new("game-started", game.seats().members(), None)),
                _ => {}
            }
        }
        (EventKind::Joined { player, .. }, _) => {
            let was_invited = before.into_iter().flat_map(invited).filter(|invited| invited == player);
            drafts.push(Draft::new(ANSWERED, was_invited, None));
            let seated = game.seats().members().filter(|_| game.phase() == Phase::Active);
            drafts.push(Draft::new("game-started", seated, Some(player)));
        }
        (EventKind::Offered { seat, .. } | EventKind::Answered { seat, .. }, Some(Effect::Rematch { game_id })) => {
            let started = Draft::new("game-started", game.seats().members(), player_in(*seat));
            drafts.push(Draft { rematch_id: Some(game_id), ..started });
        }
        (EventKind::Offered { kind, seat, .. }, None) if setup.timing.is_slow() => {
            let offer = game.offers().iter().find(|offer| offer.id == game.sequence());
            let asked = offer.into_iter().flat_map(|offer| &offer.awaiting).filter_map(|&seat| player_in(seat));
            drafts.push(Draft::new(offered(*kind), asked, player_in(*seat)));
        }
        _ => {}
    }
    if let Some(result) = event.result.as_ref().filter(|_| before.is_some()) {
        drafts.extend(of_unanswered_invitations(step, &result.reason));
        let is_news = !setup.is_practice() && result.reason != DELETED;
        drafts.push(Draft::new("game-over", game.seats().members().filter(|_| is_news), None));
    } else if setup.timing.is_slow() && !setup.is_solo() {
        let waits_for = |game: &'a Game| game.moving_players().filter(|_| game.phase() == Phase::Active).collect();
        let (earlier, now): (BTreeSet<_>, _) = (before.map(waits_for).unwrap_or_default(), waits_for(game));
        drafts.push(Draft::new(ANSWERED, earlier.difference(&now).copied(), None));
        drafts.push(Draft::new("your-turn", now.difference(&earlier).copied(), None));
    }
    // Whoever answers an offer, or makes the same one, has seen its notification.
    if let (EventKind::Answered { seat, .. }, _) | (EventKind::Offered { seat, .. }, Some(_)) =
        (&event.kind, event.effect())
        && setup.timing.is_slow()
    {
        match drafts.iter_mut().find(|draft| draft.kind == ANSWERED) {
            Some(draft) => draft.to.extend(player_in(*seat).filter(|player| !draft.to.contains(player))),
            None => drafts.push(Draft::new(ANSWERED, player_in(*seat), None)),
        }
    }
    drafts
}

/// What became of the invitations to a room that has closed.
fn of_unanswered_invitations<'a>(Step { event, game }: &'a Step, reason: &str) -> Vec<Draft<'a>> {
    let creator = game.setup().creator.as_deref();
    let everyone = game.seats().members().chain(creator).filter(|_| invited(game).next().is_some());
    match event.declined_seat.and_then(|seat| game.seats().get(seat)?.occupant.member()) {
        Some(decliner) => vec![Draft::new("invitation-declined", everyone, Some(decliner))],
        None if reason == EXPIRED => vec![Draft::new("invitation-expired", everyone, None)],
        None => vec![Draft::new("invitation-withdrawn", invited(game), creator)],
    }
}

fn offered(kind: OfferKind) -> &'static str {
    match kind {
        OfferKind::Draw => "draw-offered",
        OfferKind::Takeback => "takeback-offered",
        OfferKind::Pause => "pause-offered",
        OfferKind::Resume => "resume-offered",
        OfferKind::Rematch => "rematch-offered",
    }
}

fn invited(game: &Game) -> impl Iterator<Item = &str> {
    let occupants = game.seats().iter().map(|seat| &seat.occupant);
    occupants.filter(|occupant| matches!(occupant, Occupant::Invited(_))).filter_map(Occupant::member)
}
