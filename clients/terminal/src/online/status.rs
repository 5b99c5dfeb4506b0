//! The rows that stay above the prompt: players, clocks, and whatever is counting down.

use turnhall_sdk::v1::{GameState, SeatState};

use super::narration;
use super::view::View;
use crate::time;

pub fn rows(view: &View, is_lost: bool, premove: Option<&str>) -> Vec<String> {
    let mut rows = vec!["-".repeat(40)];
    rows.extend(view.seats().map(|seat| seat_row(view, seat, is_lost)));
    if is_lost {
        rows.push("Reconnecting...".into());
        return rows;
    }
    let notes = [deadline(view), (view.presence.spectators > 0).then(|| narration::audience(view))];
    rows.extend(Some(Vec::from_iter(notes.into_iter().flatten()).join(" | ")).filter(|notes| !notes.is_empty()));
    rows.extend(view.game.offers.iter().map(|offer| narration::offer(view, offer)));
    rows.extend(premove.map(|text| format!("{text} will be played on your turn. An empty line cancels it.")));
    rows
}

pub fn prompt(view: &View) -> &str {
    let mover = view.my_mover().and_then(|seat| view.seat(seat)).filter(|_| view.is(GameState::Active));
    mover.map_or("", |seat| &seat.side)
}

fn seat_row(view: &View, seat: i32, is_lost: bool) -> String {
    let marker = if view.is(GameState::Active) && view.game.movers.contains(&seat) { '*' } else { ' ' };
    // Only the server knows how an outage will be counted.
    let clock = view.time_left(seat).map(|left| if is_lost { "-:--".into() } else { time::clock_face(left) });
    let presence = view.presence.seats.get(seat as usize).filter(|_| !is_lost && !view.is(GameState::Finished));
    let note = match (view.seat(seat).map(|seat| seat.state()), presence) {
        (Some(SeatState::Invited), _) => "invited".into(),
        (Some(SeatState::Out), _) => "out".into(),
        (Some(SeatState::Taken), Some(presence)) if !presence.present && !view.is_mine(seat) => {
            let left = presence.forfeit_time.map(|moment| time::face(view.now.until(moment)));
            left.map_or("away".into(), |left| format!("away, forfeits in {left}"))
        }
        _ => String::new(),
    };
    let clock = clock.map(|clock| format!("{clock:>6}  ")).unwrap_or_default();
    format!("{marker} {clock}{}  {note}", view.full_label(seat))
}

/// The deadline, unless it is only the mover's clock running out.
fn deadline(view: &View) -> Option<String> {
    let left = time::face(view.now.until(view.game.deadline?));
    let is_clock_running = view.game.clock.as_ref().is_some_and(|clock| clock.running_since.is_some());
    match view.game.state() {
        GameState::Waiting => Some(format!("The room closes in {left}")),
        GameState::Paused => Some(format!("Paused for up to {left}")),
        GameState::Active if !is_clock_running && !view.has_everyone_moved() => {
            Some(format!("{left} for the first move"))
        }
        _ => None,
    }
}
