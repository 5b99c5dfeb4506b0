//! Drawing a deal of Hearts, as one seat sees it.

use anstyle::AnsiColor;
use turnhall_domain::hearts::{Card, Cards, Hearts, Trick, View};
use turnhall_domain::rules::GeneralRules;

use crate::look::Look;
use crate::wording;

/// Whole lines, each with its line end.
pub fn draw(view: &View, look: Look) -> String {
    let sides: Vec<_> = Hearts.sides(view.points.len()).iter().map(|side| wording::player(side, "")).collect();
    let cards = |cards: Cards| Vec::from_iter(cards.iter().map(|card| face(card, look))).join(" ");
    let plays = |trick: &Trick| {
        let plays = trick.plays().map(|(seat, card)| format!("{} {}", sides[seat], face(card, look)));
        let taker = trick.winner.and_then(|seat| sides.get(seat)).map(|side| format!("; {side} took it"));
        Vec::from_iter(plays).join(", ") + &taker.unwrap_or_default()
    };
    let points = sides.iter().zip(view.points).map(|(side, points)| format!("{side} {points}"));
    let is_passing = view.tricks.is_empty();
    let rows = [
        ("Points", if is_passing { String::new() } else { Vec::from_iter(points).join(", ") }),
        ("Passed", if view.tricks.len() <= 1 { cards(view.passed) } else { String::new() }),
        ("Received", if view.tricks.len() <= 1 { cards(view.received) } else { String::new() }),
        ("Last trick", view.tricks.iter().rfind(|trick| trick.winner.is_some()).map(plays).unwrap_or_default()),
        ("Trick", view.tricks.last().filter(|trick| trick.winner.is_none()).map(plays).unwrap_or_default()),
        ("Hand", cards(view.hand)),
    ];
    rows.iter().filter(|(_, text)| !text.is_empty()).map(|(name, text)| format!("{name:>10}: {text}\n")).collect()
}

fn face(card: Card, look: Look) -> String {
    let Look::Colour { figurines } = look else { return card.to_string() };
    let is_red = matches!(card.suit_name(), "hearts" | "diamonds");
    let style = if is_red { AnsiColor::Red.on_default() } else { anstyle::Style::new() }.bold();
    format!("{style}{}{style:#}", if figurines { card.symbol() } else { card.to_string() })
}
