//! The lines that tell what happens in a game on a server.

use turnhall_domain::registry::Registry;
use turnhall_sdk::v1::game_event::Kind;
use turnhall_sdk::v1::{self, GameState, SeatState};

use super::connection::Connection;
use super::view::View;
use crate::options::GameLink;
use crate::{time, wording};

/// What kind of game it is: `Chess, 5+2, rated`.
pub fn terms(registry: &Registry, game_type: &str, control: Option<v1::TimeControl>, rated: bool) -> String {
    let title = registry.resolve(game_type).map_or_else(|_| game_type.to_owned(), |known| known.title().to_owned());
    format!("{title}, {}, {}", time::control(control), if rated { "rated" } else { "casual" })
}

pub fn introduction(view: &View, link: &GameLink, connection: &Connection, registry: &Registry) -> Vec<String> {
    let game = &view.game;
    let terms = terms(registry, &game.game_type, game.time_control, game.rated);
    let mut lines = vec![wording::pairing(&terms, &Vec::from_iter(view.seats().map(|seat| view.full_label(seat))))];
    let link = if game.invite_code.is_empty() { link.clone() } else { GameLink::to(game) };
    let mut share = |lead: &str, flag: &str| {
        lines.extend([lead.to_owned(), format!("  {}", connection.command(format_args!("{flag} {link}")))]);
    };
    match game.state() {
        GameState::Waiting if game.private => share("The room is private. To join it, your friend types:", "--join"),
        GameState::Waiting if game.seats.iter().any(|seat| seat.state() == SeatState::Open) => {
            share("The room is in the lobby. To join it, your friend types:", "--join");
        }
        GameState::Waiting => share("The invitation is in your friend's --lobby. To accept it, they type:", "--join"),
        GameState::Finished => {}
        _ if view.is_player() => share("Others can watch with:", "--watch"),
        _ => {}
    }
    let opening = match game.state() {
        GameState::Waiting => "Waiting for the seats to fill.",
        GameState::Finished => "This game is over.",
        _ if view.is_player() => wording::how_to_move(&game.game_type),
        _ => "You are watching.",
    };
    lines.push(format!("{opening} \"help\" lists the commands."));
    lines
}

/// Tells of an event that has been applied. `earlier` are the offers that stood before it.
pub fn event(view: &View, event: &v1::GameEvent, earlier: &[v1::Offer]) -> Option<String> {
    let offer =
        |change: &v1::OfferChange| earlier.iter().chain(&event.offers).find(|offer| offer.id == change.offer_id);
    Some(match event.kind.as_ref()? {
        Kind::Move(played) => self::played(view, played),
        Kind::Forfeit(forfeit) => {
            let what = match forfeit.reason.as_str() {
                "resignation" => "resigns",
                "timeout" => "ran out of time",
                _ => "has left the game",
            };
            format!(
                "{} {what}.{}",
                view.label(forfeit.seat),
                if forfeit.bot.is_empty() { "" } else { " A bot takes the seat." }
            )
        }
        Kind::Joined(change) => format!("{} joins.", view.label(change.seat)),
        Kind::Left(change) => format!("The seat of {} is free again.", view.seat(change.seat)?.side),
        Kind::Offered(change) | Kind::Accepted(change) if !change.agreed_kind.is_empty() => {
            wording::sentence(&format!("{} agreed", change.agreed_kind))
        }
        Kind::Offered(change) => self::offer(view, offer(change)?),
        Kind::Accepted(change) => format!("{} accepts; others have yet to.", view.label(change.seat?)),
        Kind::Declined(change) => {
            let offer = offer(change)?;
            let verb = if change.seat == Some(offer.seat) { "withdraws" } else { "declines" };
            format!("{} {verb} the {} offer.", view.label(change.seat?), offer.kind)
        }
        Kind::Lapsed(change) => format!("The {} offer has lapsed.", offer(change)?.kind),
        Kind::Undone(_) => "Undone.".into(),
        Kind::Voided(_) => "A moderator has voided this game.".into(),
        Kind::Redone(_) => "Redone.".into(),
        Kind::Resumed(_) => "The pause has run out.".into(),
        Kind::Credited(credited) => {
            let credit = time::face(time::from_wire(credited.credit));
            format!("{} gets {credit} back for the outage.", view.label(credited.seat.unwrap_or(event.turn)))
        }
        Kind::Created(_) | Kind::Ended(_) | Kind::Labelled(_) => return None,
    })
}

pub fn played(view: &View, played: &v1::Move) -> String {
    let text = if played.notation.is_empty() { &played.r#move } else { &played.notation };
    wording::moved(&view.game.game_type, played.number as usize, &view.label(played.seat), text)
}

pub fn offer(view: &View, offer: &v1::Offer) -> String {
    let what = if offer.kind == "resume" { "to resume".into() } else { format!("a {}", offer.kind) };
    let advice = if view.owes_answer(offer) { " Type accept or decline." } else { "" };
    format!("{} offers {what}.{advice}", view.label(offer.seat))
}

/// What goes under the board: the result, or whose move it is.
pub fn standing(view: &View) -> Vec<String> {
    let game = &view.game;
    if let Some(result) = &game.result {
        let labels: Vec<_> = view.seats().map(|seat| view.label(seat)).collect();
        return [wording::result(&labels, &result.scores, &result.reason)]
            .into_iter()
            .chain(wording::points(&labels, &result.points))
            .collect();
    }
    if view.is(GameState::Paused) {
        return vec![format!("The game is paused.{}", if view.is_in_play() { " Type resume to go on." } else { "" })];
    }
    let claim =
        (view.is_in_play() && !game.claimable_draw.is_empty()).then(|| wording::claimable(&game.claimable_draw));
    let is_in_check = game.last_move.as_ref().is_some_and(|played| played.check);
    let movers: Vec<_> = game.movers.iter().map(|&seat| view.label(seat)).collect();
    claim.into_iter().chain([wording::to_move(&movers.join(", "), is_in_check)]).collect()
}

pub fn clocks(view: &View) -> Option<String> {
    let reading = |seat| {
        Some(format!("{} {}", wording::player(&view.seat(seat)?.side, ""), time::clock_face(view.time_left(seat)?)))
    };
    Some(format!("Clocks: {}.", view.seats().map(reading).collect::<Option<Vec<_>>>()?.join(", ")))
}

pub fn rating_changes(view: &View, changes: &[v1::SeatRatingChange]) -> String {
    let change = |change: &v1::SeatRatingChange| {
        let new = change.rating_after;
        format!("{} {new} ({:+})", view.label(change.seat), new.saturating_sub(change.rating_before))
    };
    format!("Ratings: {}.", changes.iter().map(change).collect::<Vec<_>>().join(", "))
}

/// How the view's presence differs from an earlier one.
pub fn comings_and_goings(view: &View, earlier: &v1::Presence) -> Vec<String> {
    let change = |(seat, now): (i32, &v1::SeatPresence)| {
        let was_away = earlier.seats.get(seat as usize).is_some_and(|then| then.forfeit_time.is_some());
        match now.forfeit_time.map(|time| time::face(view.now.until(time))) {
            _ if view.is_mine(seat) => None,
            Some(left) if !was_away => Some(format!("{} is away, and forfeits in {left}.", view.label(seat))),
            None if was_away && now.present => Some(format!("{} is back.", view.label(seat))),
            _ => None,
        }
    };
    let audience = (view.presence.spectators != earlier.spectators).then(|| format!("{}.", audience(view)));
    (0..).zip(&view.presence.seats).filter_map(change).chain(audience).collect()
}

pub fn audience(view: &View) -> String {
    format!("{} watching", view.presence.spectators)
}

/// The brackets keep anything that is said from passing for a line of the game's.
pub fn chat(view: &View, name: &str, message: &v1::ChatMessage) -> String {
    let name = if view.is_me(&message.player_id) { "you" } else { name };
    let role = if message.channel == "spectators" { ", watching" } else { "" };
    format!("[{name}{role}] {}", message.text)
}

#[cfg(test)]
mod tests {
    use turnhall_sdk::Timestamp;

    use super::*;

    #[test]
    fn an_absence_is_told_once_with_its_countdown_and_so_is_the_return() {
        let mut view = View::new("me".into());
        view.game.seats = vec![v1::Seat { side: "black".into(), player_id: "other".into(), ..Default::default() }];
        view.now = time::ServerTime::told(Some(Timestamp::default()));
        let away = v1::SeatPresence { present: false, forfeit_time: Some(Timestamp { seconds: 178_200, nanos: 0 }) };
        let back = v1::SeatPresence { present: true, forfeit_time: None };
        let told = [(away, 0), (away, 2), (back, 2)].map(|(seat, spectators)| {
            let earlier = std::mem::replace(&mut view.presence, v1::Presence { seats: vec![seat], spectators });
            comings_and_goings(&view, &earlier).concat()
        });
        assert_eq!(
            told,
            ["Black (someone) is away, and forfeits in 2d 1h.", "2 watching.", "Black (someone) is back."]
        );
    }
}
