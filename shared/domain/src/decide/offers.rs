//! Offers: what players may agree on. Everyone who is asked must accept, and one refusal ends an offer.

use super::creation::creation;
use super::forfeit::draw;
use super::undo::plies_back_to;
use crate::game::{Effect, Event, EventKind, Game, Offer, OfferKind, Phase, Refusal, Setup, Step};
use crate::game_type::GameType;
use crate::time::Moment;

/// A seat cannot make another offer of a kind once this many were not accepted.
const MOST_FRUITLESS: usize = 3;

/// The first step of a game's rematch, by the rules of `game_type`, with everyone moved on by one seat.
pub fn rematch(game: &Game, own_id: &str, game_type: &GameType, now: Moment) -> Result<Step, Refusal> {
    if game.setup().start_position.as_ref().is_some_and(|text| game_type.position(text).is_err()) {
        return Err(Refusal::CannotOffer("the rules have changed, and no longer allow this start position"));
    }
    let mut seats: Vec<_> = game.seats().iter().map(|seat| seat.occupant.clone()).collect();
    // A game that did not count keeps its seats, or a player could abort it to get the first move.
    if game.was_played() {
        seats.rotate_right(1);
    }
    let (rules_version, rematch_of) = (game_type.rules_version(), Some(own_id.to_owned()));
    let options = game.setup().options.as_deref().map(|options| game_type.with_default_options(options.clone()).into());
    // The players ask for a rematch, so it has nothing that the admin key vouches for, such as a stake.
    let (metadata, setup) = (game.setup().metadata.clone().without_trusted(), Setup::clone(game.setup()));
    let setup = Setup { seats, rules_version, rematch_of, options, metadata, imported: None, tag: None, ..setup };
    // New rules may have other defaults.
    creation(Setup { rated: setup.rated && setup.has_rateable_options(game_type), ..setup }, game_type, now)
}

/// Offering what is on offer accepts it, so two players who ask at once agree.
pub(super) fn offer(
    game: &Game,
    player: &str,
    kind: OfferKind,
    rematch_id: &str,
    now: Moment,
) -> Result<Option<Event>, Refusal> {
    let seat = negotiating_seat(game, player)?;
    if kind != OfferKind::Draw && game.is_in_tournament() {
        return Err(Refusal::CannotOffer("a tournament game has no pause, takeback or rematch"));
    }
    if game.is_in_tournament() && game.phase() == Phase::Active && game.is_opening() {
        return Err(Refusal::CannotOffer("in a tournament, both players must move before a draw"));
    }
    if kind == OfferKind::Rematch && game.rematch_id().is_some() {
        return Ok(None);
    }
    game.require(kind.phases())?;
    if let Some(pending) = game.offers().iter().find(|offer| offer.kind == kind) {
        return if game.seats().is_seated(player, pending.seat) {
            Ok(None)
        } else {
            answer(game, player, pending.id, true, rematch_id, now)
        };
    }
    check_not_pestering(game, player, kind)?;
    let effect = effect(game, kind, seat, rematch_id)?;
    let effect = kind.seats_to_ask(game.seats(), seat).is_empty().then_some(effect);
    let expire_time = now + game.setup().timing.offer_lifetime();
    Ok(Some(with_result(game, Event::new(now, EventKind::Offered { kind, seat, expire_time, effect }))))
}

pub(super) fn answer(
    game: &Game,
    player: &str,
    id: u32,
    accepted: bool,
    rematch_id: &str,
    now: Moment,
) -> Result<Option<Event>, Refusal> {
    let seat = negotiating_seat(game, player)?;
    let offer = game.offers().iter().find(|offer| offer.id == id).ok_or(Refusal::NoSuchOffer)?;
    // Whoever made or accepted an offer can still withdraw from it, by declining.
    if accepted && !offer.awaiting.iter().any(|&seat| game.seats().is_seated(player, seat)) {
        return if game.seats().is_seated(player, offer.seat) { Err(Refusal::NoSuchOffer) } else { Ok(None) };
    }
    answer_event(game, offer, seat, accepted, rematch_id, now).map(Some)
}

pub(super) fn answer_event(
    game: &Game,
    offer: &Offer,
    seat: usize,
    accepted: bool,
    rematch_id: &str,
    now: Moment,
) -> Result<Event, Refusal> {
    let is_agreed = accepted && offer.awaiting.iter().all(|&other| game.seats().has_same_occupant(seat, other));
    let effect = is_agreed.then(|| effect(game, offer.kind, offer.seat, rematch_id)).transpose()?;
    Ok(with_result(game, Event::new(now, EventKind::Answered { offer: offer.id, seat, accepted, effect })))
}

/// The seat for which a player makes and answers offers. Once the game is over, that includes seats that dropped
/// out.
fn negotiating_seat(game: &Game, player: &str) -> Result<usize, Refusal> {
    match game.ending() {
        Some(_) => (0..game.seats().len()).find(|&seat| game.seats().is_seated(player, seat)).ok_or(Refusal::NotSeated),
        None => game.seat_of(player),
    }
}

fn check_not_pestering(game: &Game, player: &str, kind: OfferKind) -> Result<(), Refusal> {
    let earlier: Vec<_> = game
        .fruitless_offers()
        .iter()
        .filter(|(offer, _)| offer.kind == kind && game.seats().is_seated(player, offer.seat))
        .collect();
    if earlier.len() >= MOST_FRUITLESS {
        return Err(Refusal::Pestering(
            "you have made this offer three times in this game; it is for the others to make it now",
        ));
    }
    if game.phase() == Phase::Active && earlier.last().is_some_and(|(_, plies)| *plies == game.plies().len()) {
        return Err(Refusal::Pestering("you have just made this offer; you can make it again after the next move"));
    }
    Ok(())
}

fn effect(game: &Game, kind: OfferKind, offerer: usize, rematch_id: &str) -> Result<Effect, Refusal> {
    Ok(match kind {
        OfferKind::Draw => Effect::Drawn,
        OfferKind::Pause => Effect::Paused,
        OfferKind::Resume => Effect::Resumed,
        OfferKind::Takeback if game.game_type().has_secrets() => {
            return Err(Refusal::CannotOffer("a game with secrets has no takeback"));
        }
        OfferKind::Takeback => {
            let player = game.seats()[offerer].occupant.player().unwrap_or_default();
            let plies =
                plies_back_to(game, player, 1).map_err(|_| Refusal::CannotOffer("you have no move to take back"))?;
            Effect::TakenBack { plies }
        }
        OfferKind::Rematch if !game.seats().is_full() => return Err(Refusal::CannotOffer("this game never started")),
        OfferKind::Rematch => {
            rematch(game, "", game.game_type(), game.last_event_time())?;
            Effect::Rematch { game_id: rematch_id.to_owned() }
        }
    })
}

fn with_result(game: &Game, event: Event) -> Event {
    Event { result: (event.effect() == Some(&Effect::Drawn)).then(|| draw(game, "agreement")), ..event }
}
