//! FIDE's Tournament Report File, TRF16, whose fields stand in fixed columns.

use any_ascii::any_ascii;

use crate::card::{Card, Kind, Line, cards};
use crate::{Tournament, format, standings};

const NAME_WIDTH: usize = 33;

/// `names` is in the order of the entrants. A round takes as many columns as its longest match has games.
pub fn trf(tournament: &Tournament, title: &str, names: &[String]) -> String {
    let format = format(&tournament.rules.format).ok();
    let cards = cards(tournament, format.is_some_and(|format| format.pairs_by_score()));
    let widths: Vec<_> = (tournament.rounds.iter())
        .map(|round| round.boards.iter().map(|board| board.games.len()).fold(1, usize::max))
        .collect();
    let rounds_left = format.map_or(0, |format| format.round_count(tournament)).saturating_sub(widths.len());
    let mut lines = vec![
        format!("012 {}", ascii(title)),
        format!("062 {}", cards.len()),
        format!("092 Individual: {}", ascii(&tournament.rules.format)),
        format!("XXR {}", widths.iter().sum::<usize>() + rounds_left),
    ];

    let mut standings = standings(tournament);
    standings.sort_by_key(|standing| standing.entrant);
    for (index, ((entrant, card), standing)) in tournament.entrants.iter().zip(&cards).zip(standings).enumerate() {
        let name = ascii(names.get(index).map_or("", String::as_str));
        // A number too wide for its field takes the blank before it, so that later columns stay put.
        lines.push(format!(
            "001{:>5}      {name:<NAME_WIDTH$.NAME_WIDTH$} {:>4}{:27}{:>5.1}{:>5}{}",
            index + 1,
            entrant.rating.clamp(0, 9999),
            "",
            card.points,
            standing.rank,
            results(card, &widths),
        ));
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\r\n"]).collect()
}

fn results(card: &Card, widths: &[usize]) -> String {
    let rounds = card.lines.chunk_by(|one, other| one.round == other.round).zip(widths);
    rounds.flat_map(|(lines, &width)| (0..width).map(|game| cell(lines.get(game)))).collect()
}

fn cell(line: Option<&Line>) -> String {
    let Some(line) = line else { return "  0000 - Z".into() };
    let result = match line.kind {
        Kind::Pending => return " ".repeat(10),
        Kind::Game if line.points > line.conceded => '1',
        Kind::Game if line.points == line.conceded && line.points > 0.0 => '=',
        Kind::Game => '0',
        Kind::Forfeit if line.points > line.conceded => '+',
        Kind::Forfeit => '-',
        Kind::Bye if line.points > 0.0 => 'U',
        Kind::HalfPointBye => 'H',
        Kind::Bye | Kind::Absent => 'Z',
    };
    match line.opponent {
        Some(opponent) => format!("{:>6} {} {result}", opponent + 1, if line.side == 0 { 'w' } else { 'b' }),
        None => format!("  0000 - {result}"),
    }
}

/// The format names no encoding, so only in ASCII do all readers count the same columns.
fn ascii(text: &str) -> String {
    any_ascii(text).replace(|letter: char| letter.is_ascii_control(), " ")
}
