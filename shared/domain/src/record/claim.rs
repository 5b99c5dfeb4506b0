//! A result as people and programs write it.

pub(super) const DASHES: [char; 6] = ['-', '–', '—', '−', '‑', ':'];
/// Each is also written alone, for a draw.
pub(super) const HALVES: [&str; 4] = ["1/2", "½", "0.5", "0,5"];

/// What a file says that the result was.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Claim {
    pub scores: Vec<f64>,
    pub is_forfeit: bool,
}

impl Claim {
    /// Gives `None` unless the text is a result that a game with this many seats can have.
    pub fn parse(text: &str, seats: usize) -> Option<Self> {
        let plain = plain(text);
        let (scores, is_forfeit) = match plain.as_str() {
            "+/-" | "+-" | "+--" => (vec![1.0, 0.0], true),
            "-/+" | "-+" | "--+" => (vec![0.0, 1.0], true),
            "-/-" | "---" => (vec![0.0, 0.0], true),
            "whitewins" | "whitewon" => (vec![1.0, 0.0], false),
            "blackwins" | "blackwon" => (vec![0.0, 1.0], false),
            "=" | "=-=" | "=/=" | "draw" | "drawn" | "remis" => (vec![0.5; seats], false),
            half if HALVES.contains(&half) => (vec![0.5; seats], false),
            // Such as `1-0 (time)`, `1-0 forfeit`, `1-0 ff` and `1F-0F`.
            _ => {
                let (scores, remark) = plain.split_once('(').unwrap_or((&plain, ""));
                let numbers = scores.trim_end_matches("forfeit").split('-');
                let numbers = numbers.map(|score| parse_score(score.trim_end_matches('f')));
                (numbers.collect::<Option<_>>()?, scores.contains('f') || ["forfeit)", "ff)"].contains(&remark))
            }
        };
        // A winner leaves nothing for the others.
        let is_possible = !scores.contains(&1.0) || scores.iter().sum::<f64>() == 1.0;
        (scores.len() == seats && is_possible).then_some(Self { scores, is_forfeit })
    }

    pub fn is_double_loss(&self) -> bool {
        self.scores.iter().all(|&score| score == 0.0)
    }
}

/// Whether the text says that there is no result yet.
pub(super) fn is_open(text: &str) -> bool {
    let plain = plain(text);
    plain.chars().all(|character| "*?-".contains(character))
        || ["unknown", "unfinished", "ongoing", "inprogress"].contains(&plain.as_str())
}

/// What follows the score with which the text starts.
pub(super) fn strip_score(text: &str) -> Option<&str> {
    HALVES.into_iter().chain(["1", "0"]).find_map(|score| text.strip_prefix(score))
}

fn plain(text: &str) -> String {
    text.to_lowercase().replace(char::is_whitespace, "").replace(DASHES, "-")
}

fn parse_score(text: &str) -> Option<f64> {
    if HALVES.contains(&text) { Some(0.5) } else { text.parse().ok().filter(|score| (0.0..=1.0).contains(score)) }
}
