//! Writing a record: PGN's export format for chess, and the move list for the rest.

use super::header::{is_field, name_tag};
use super::lexer::{Lexer, Token};
use super::words::WITHDRAWAL_PREFIX;
use super::{Entry, MOST_TAGS, Record, is_chess, result, tag, times, version};
use crate::chess::ChessState;

const WIDEST_LINE: usize = 79;

/// The text of a file that holds this game. It ends in a blank line, so that several can be joined into one file.
pub fn write(record: &Record) -> String {
    let mut text = String::new();
    for (name, value) in tags(record) {
        text += &format!("[{name} {}]\n", tag::quoted(&value));
    }
    let mut width = 0;
    for word in movetext(record, true).into_iter().chain([closing_result(record)]) {
        let length = word.chars().count();
        let fits = width > 0 && width + 1 + length <= WIDEST_LINE;
        text.push(if fits { ' ' } else { '\n' });
        width = if fits { width + 1 + length } else { length };
        text += &word;
    }
    text + "\n\n"
}

/// Tags in order. The first value that a name is given stands.
#[derive(Default)]
struct Tags(Vec<(String, String)>);

impl Tags {
    fn add(&mut self, name: &str, value: impl Into<String>) {
        if !self.0.iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(name)) {
            self.0.push((name.to_owned(), value.into()));
        }
    }
}

fn tags(record: &Record) -> Vec<(String, String)> {
    let (game_type, outcome) = (record.start.game_type(), record.result.as_ref());
    let kept = record.tags.iter().filter(|(name, _)| tag::is_name(name) && !is_field(record, name)).take(MOST_TAGS);
    let kept: Vec<_> = kept.map(|(name, value)| (name.as_str(), tag::clean(value))).collect();
    let kept_value =
        |name| kept.iter().find(|(kept, _)| kept.eq_ignore_ascii_case(name)).map(|(_, value)| value.clone());
    let date = record.date.and_then(times::format_date);

    let mut tags = Tags::default();
    if !is_chess(game_type) {
        tags.add("GameType", game_type.name());
    }
    if game_type.rules_version() != version::UNNAMED {
        tags.add(tag::RULES_VERSION, game_type.rules_version().to_string());
    }
    for (name, unknown) in [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?")] {
        let day = date.as_ref().filter(|_| name == "Date").map(|(day, _)| day.clone());
        if let Some(value) = day.or_else(|| kept_value(name)).or_else(|| is_chess(game_type).then(|| unknown.into())) {
            tags.add(name, value);
        }
    }
    for seat in 0..game_type.sides().len() {
        let name = record.names.get(seat).map(|name| tag::clean(name)).filter(|name| !name.is_empty());
        tags.add(&name_tag(game_type, seat), name.unwrap_or_else(|| "?".into()));
    }
    tags.add("Result", result::format_scores(outcome));
    let start = record.start.text();
    match (start == game_type.start().text(), is_chess(game_type)) {
        (true, _) => {}
        (false, true) => {
            tags.add("SetUp", "1");
            tags.add("FEN", start);
        }
        (false, false) => tags.add("Position", start),
    }
    if let Some((day, time)) = date {
        tags.add("UTCDate", day);
        tags.add("UTCTime", time);
    }
    if let Some(time_control) = record.time_control {
        tags.add("TimeControl", times::format_time_control(time_control));
    }
    // The file that a result came from knows best how the game ended.
    let is_recorded = outcome.is_some_and(|outcome| outcome.reason == result::RECORDED && !outcome.scores.is_empty());
    let termination = kept_value("Termination").filter(|_| is_recorded);
    tags.add("Termination", termination.unwrap_or_else(|| result::termination(outcome).into()));
    if let Some(outcome) = outcome.filter(|_| !is_recorded) {
        tags.add("EndReason", tag::clean(&outcome.reason));
    }
    for (name, value) in kept {
        let is_count = name.eq_ignore_ascii_case("PlyCount");
        tags.add(name, if is_count { record.moves().len().to_string() } else { value });
    }
    tags.0
}

/// The entries as a file has them, without clocks: `1. e4`, `e5`, `2. Nf3`.
pub fn numbered_moves(record: &Record) -> Vec<String> {
    movetext(record, false)
}

/// The entries as words. A line may break between any two.
fn movetext(record: &Record, with_clocks: bool) -> Vec<String> {
    let mut position = record.start.clone();
    let chess = position.state::<ChessState>().map(|state| usize::from(state.board().raw().move_number));
    let mut round = chess.unwrap_or(1);
    let (mut previous_mover, mut was_interrupted) = (None, true);
    let mut words = Vec::new();
    for entry in &record.entries {
        let (text, clock) = match entry {
            Entry::Move { text, clock } => (text, clock.filter(|_| with_clocks)),
            Entry::Withdrawal { seat } => {
                position.withdraw(*seat);
                words.push(format!("{WITHDRAWAL_PREFIX}{}", seat.saturating_add(1)));
                continue;
            }
        };
        let mover = position.turn();
        let starts_round = previous_mover.map_or(mover == 0, |previous| mover < previous);
        round += usize::from(starts_round && previous_mover.is_some());
        let notation = position.play(text).ok().filter(|_| chess.is_some()).map(|played| played.details.notation);
        let notation = notation.unwrap_or_else(|| if is_plain(text) { text.clone() } else { tag::quoted(text) });
        words.push(match (starts_round, was_interrupted) {
            (true, _) => format!("{round}. {notation}"),
            (false, true) => format!("{round}... {notation}"),
            (false, false) => notation,
        });
        words.extend(clock.map(times::format_clock));
        (previous_mover, was_interrupted) = (Some(mover), clock.is_some() && chess.is_some());
    }
    words
}

/// Scores such as `0-0` would be read as a move, so only their tag has them.
fn closing_result(record: &Record) -> String {
    let scores = result::format_scores(record.result.as_ref());
    let is_readable = matches!(Lexer::new(&scores).next(), Some((Token::Result(_), _)));
    if is_readable { scores } else { "*".into() }
}

/// Whether a move cannot be mistaken for anything else without quotes.
fn is_plain(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_=+@/".contains(&byte))
}
