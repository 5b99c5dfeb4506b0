//! Sentences about a game, from plain values.

const WIDEST_LINE: usize = 79;

/// `players` has a label for each seat. An aborted game has no scores.
pub fn result(players: &[String], scores: &[f64], reason: &str) -> String {
    let reason = match reason {
        "recorded" => "as recorded".into(),
        "line" => "completed a line".into(),
        _ => reason.replace('-', " "),
    };
    match players.iter().zip(scores).find(|&(_, &score)| score == 1.0) {
        Some((winner, _)) => format!("{winner} wins: {reason}."),
        None if scores.is_empty() => format!("No result: {reason}."),
        None if scores.iter().all(|&score| score == 0.0) => format!("Nobody wins: {reason}."),
        None => format!("Draw: {reason}."),
    }
}

/// A side with its player's name, if that is known: `White (Ada)`.
pub fn player(side: &str, name: &str) -> String {
    // A grid's marks keep the case that they have on the board.
    let side = if side.len() > 1 { capitalised(side) } else { side.to_owned() };
    if name.is_empty() { side } else { format!("{side} ({name})") }
}

/// An error's message as a sentence, unless it starts with a move or a file name, whose case matters.
pub fn sentence(message: &str) -> String {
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
