//! Sentences about a game, from plain values.

use turnhall_domain::game_type::Position;
use turnhall_domain::hearts;
use turnhall_domain::rules::MoveView;

use crate::family::Family;

const WIDEST_LINE: usize = 79;

/// Other people's text as one harmless line: no control characters, and none that reorder or break a line.
pub fn printable(text: &str) -> String {
    let steers = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, "\u{fffd}")
}

/// A game's title, with a label for each seat.
pub fn pairing(title: &str, players: &[String]) -> String {
    format!("{title}: {}.", players.join(" vs "))
}

pub fn how_to_move(game_type: &str) -> &'static str {
    match Family::of(game_type) {
        Some(Family::Chess) => "Type a move such as e4, Nf3 or g1f3.",
        Some(Family::Grid) => "Type a cell such as b2.",
        Some(Family::Hearts) => "Type a card such as QS or 2C: first three to pass, one at a time.",
        None => "Type one of the legal moves.",
    }
}

pub fn plays(mover: &str, notation: &str) -> String {
    format!("{mover} plays {notation}.")
}

/// The move with this number, which may be hidden.
pub fn moved(game_type: &str, number: usize, mover: &str, text: &str) -> String {
    match (Family::of(game_type) == Some(Family::Hearts) && number <= hearts::PASSING_MOVES, text) {
        (true, MoveView::HIDDEN) => format!("{mover} passes a card."),
        (true, _) => format!("{mover} passes {text}."),
        (false, MoveView::HIDDEN) => format!("{mover} has moved."),
        (false, _) => plays(mover, text),
    }
}

pub fn to_move(mover: &str, is_in_check: bool) -> String {
    format!("{mover} to move{}.", if is_in_check { ", in check" } else { "" })
}

pub fn claimable(reason: &str) -> String {
    format!("Type \"draw\" to claim a draw: {}.", reason.replace('-', " "))
}

/// A move as people write it. A server may have games whose rules, and so whose `position`, this program lacks.
pub fn notation(position: Option<&Position>, text: &str) -> String {
    let played = position.and_then(|position| position.clone().play(text).ok());
    played.map_or_else(|| text.to_owned(), |played| played.details.notation)
}

pub fn legal_moves(position: Option<&Position>, mut moves: Vec<String>) -> String {
    if position.is_some_and(|position| Family::of(position.game_type().name()) == Some(Family::Chess)) {
        moves = moves.iter().map(|text| notation(position, text)).collect();
        moves.sort();
    }
    wrapped(std::iter::once("Legal moves:".into()).chain(moves))
}

pub fn history(moves: Vec<String>) -> String {
    if moves.is_empty() { "No moves yet.".into() } else { wrapped(moves) }
}

/// `win_in` is negative for a forced loss, and 0 when neither was found.
pub fn hint(notation: &str, win_in: i32) -> String {
    match win_in {
        1.. => format!("Hint: {notation}, which wins in {win_in}."),
        0 => format!("Hint: {notation}."),
        _ => format!("Hint: {notation}, though best play beats it."),
    }
}

/// `players` has a label for each seat. An aborted game has no scores.
pub fn result(players: &[String], scores: &[f64], reason: &str) -> String {
    let is_forfeit = matches!(reason, "resignation" | "timeout" | "abandonment");
    let reason = match reason {
        "recorded" => "as recorded".into(),
        "line" => "completed a line".into(),
        _ => reason.replace('-', " "),
    };
    let best = scores.iter().copied().fold(0.0, f64::max);
    let first: Vec<_> = players.iter().zip(scores).filter(|&(_, &score)| score == best).map(|(it, _)| &**it).collect();
    match (best > 0.5 || first.len() == 1).then_some(&first[..]) {
        Some([winner]) => format!("{winner} wins: {reason}."),
        Some(winners) => format!("{} win: {reason}.", winners.join(" and ")),
        None if scores.is_empty() => format!("No result: {reason}."),
        None if scores.iter().all(|&score| score == 0.0) => format!("Nobody wins: {reason}."),
        None if is_forfeit && scores.iter().all(|&score| score == 0.5) => {
            format!("Draw: {reason}, but the other side could never have won.")
        }
        None => format!("Draw: {reason}."),
    }
}

/// A game's own tally, if it has one.
pub fn points(players: &[String], points: &[f64]) -> Option<String> {
    let tally: Vec<_> = players.iter().zip(points).map(|(player, points)| format!("{player} {points}")).collect();
    (!tally.is_empty()).then(|| format!("Points: {}.", tally.join(", ")))
}

/// A side with its player's name, if that is known: `White (Ada)`.
pub fn player(side: &str, name: &str) -> String {
    // A grid's marks keep the case that they have on the board.
    let side = if side.len() > 1 { capitalised(side) } else { side.to_owned() };
    if name.is_empty() { side } else { format!("{side} ({name})") }
}

/// An error's message as a sentence, unless it starts with a move or a file name, whose case matters.
pub fn sentence(message: &str) -> String {
    let message = message.strip_suffix('.').unwrap_or(message);
    let starts_with_word = message.split(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic));
    format!("{}.", if starts_with_word { capitalised(message) } else { message.to_owned() })
}

/// Joins items with spaces, breaking lines only between them.
pub fn wrapped(items: impl IntoIterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut().filter(|line| line.len() + 1 + item.len() <= WIDEST_LINE) {
            Some(line) => *line += &format!(" {item}"),
            None => lines.push(item),
        }
    }
    lines.join("\n")
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn nothing_that_steers_a_terminal_is_printable() {
        let shown = super::printable("é\u{1b}[2J\u{9b}\u{7}\r\n\u{7f}\u{202e}\u{2066}♞");
        assert_eq!(shown.replace('\u{fffd}', "?"), "é?[2J???????♞");
    }
}
