//! A whole tournament as one version of its rows has it.

use std::cmp::Reverse;
use std::collections::HashMap;

use turnhall_pairing::{self as pairing, Format, Standing};
use turnhall_proto::v1;

use crate::error::Error;
use crate::header::Header;
use crate::outcome::Outcome;
use crate::settings;

pub const ENTRANT_COLUMNS: &str = "id, player_id, bot, rating, rounds_missed, withdrawal, entry_version";
pub type EntrantRow = (String, String, String, i64, i64, String, i64);
type BoardRow = (i64, String, String, String, i64);
type GameRow = (String, i64, i64, String, String);

pub struct Event {
    pub header: Header,
    pub format: &'static dyn Format,
    /// By seed, as in `play`.
    pub entrants: Vec<Entrant>,
    /// What pairing and ranking need.
    pub play: pairing::Tournament,
    /// What else is known of each board in `play`, at the same indexes.
    pub matches: Vec<Vec<Match>>,
    pub standings: Vec<Standing>,
    /// The latest of those who were removed before the start.
    pub removed: Vec<v1::Entrant>,
}

#[derive(Clone, Debug)]
pub struct Entrant {
    pub id: String,
    pub player_id: String,
    pub bot: String,
    /// From 1 among several bots of one level, and otherwise 0.
    pub bot_number: usize,
    pub withdrawal: String,
}

#[derive(Default)]
pub struct Match {
    pub games: Vec<Game>,
    ruling: Option<Outcome>,
}

pub struct Game {
    pub id: String,
    /// Whether the engine is known to have it.
    pub exists: bool,
    /// In the order of the board's seats, whoever moved first.
    pub outcome: Option<Outcome>,
}

impl Match {
    /// The results that count. The first abort does not: that game is played again.
    fn results(&self) -> impl Iterator<Item = pairing::Played> {
        let forgiven = self.games.iter().position(|game| game.outcome == Some(Outcome::Aborted));
        let counted = self.games.iter().enumerate().filter(move |(index, _)| Some(*index) != forgiven);
        counted.filter_map(|(_, game)| game.outcome).chain(self.ruling).map(Outcome::played)
    }

    pub fn is_being_played(&self) -> bool {
        self.games.iter().any(|game| game.outcome.is_none())
    }
}

impl Event {
    pub fn assemble(
        header: Header,
        mut entrant_rows: Vec<EntrantRow>,
        boards: Vec<BoardRow>,
        games: Vec<GameRow>,
        removed: Vec<v1::Entrant>,
    ) -> Result<Self, Error> {
        let rules =
            pairing::Rules { swaps_last_rounds: header.swaps_last_rounds, ..settings::rules_of(&header.settings)? };
        let mut play = pairing::Tournament { rules, ..Default::default() };
        entrant_rows.sort_by_cached_key(|(id, _, _, rating, missed, _, entered)| {
            (*missed, Reverse(*rating), *entered, id.clone())
        });
        let mut entrants = Vec::new();
        for (id, player_id, bot, rating, missed, withdrawal, _) in entrant_rows {
            let (rating, first_round) = (rating.try_into().unwrap_or(0), missed.try_into().unwrap_or(0));
            play.entrants.push(pairing::Entrant { rating, first_round, withdrawn: !withdrawal.is_empty() });
            entrants.push(Entrant { id, player_id, bot, bot_number: 0, withdrawal });
        }
        number_bots(&mut entrants);
        let seeds: HashMap<&str, usize> =
            entrants.iter().enumerate().map(|(seed, it)| (it.id.as_str(), seed)).collect();
        let seed = |id: &str| seeds.get(id).copied();

        let mut games = games.into_iter().peekable();
        let mut matches = Vec::new();
        for rows in boards.chunk_by(|one, next| one.0 == next.0) {
            let (mut round, mut of_round) = (pairing::Round::default(), Vec::new());
            for (number, (round_number, first, second, ruling, in_rematch_round)) in (1..).zip(rows) {
                let mut played = Match { games: Vec::new(), ruling: Outcome::parse(ruling) };
                while let Some((id, _, _, mover, state)) =
                    games.next_if(|game| (game.1, game.2) == (*round_number, number))
                {
                    let outcome = Outcome::parse(&state).map(|it| if mover == *first { it } else { it.swapped() });
                    played.games.push(Game { id, exists: state != "arranged", outcome });
                }
                round
                    .boards
                    .push(pairing::Board { seats: [seed(first), seed(second)], games: played.results().collect() });
                round.has_rematch = *in_rematch_round != 0;
                of_round.push(played);
            }
            play.rounds.push(round);
            matches.push(of_round);
        }
        let (format, standings) = (settings::format_of(&header.settings)?, pairing::standings(&play));
        Ok(Self { header, format, entrants, play, matches, standings, removed })
    }

    /// The boards of a round, each with its number. Both count from 1.
    pub fn boards(&self, round: usize) -> impl Iterator<Item = (usize, &pairing::Board, &Match)> {
        let found = round.checked_sub(1).and_then(|index| self.play.rounds.get(index).zip(self.matches.get(index)));
        let boards = found.into_iter().flat_map(|(round, matches)| round.boards.iter().zip(matches));
        (1..).zip(boards).map(|(number, (board, played))| (number, board, played))
    }

    pub fn entrant(&self, seed: Option<usize>) -> Option<&Entrant> {
        self.entrants.get(seed?)
    }
}

fn number_bots(entrants: &mut [Entrant]) {
    let mut levels = HashMap::<_, Vec<_>>::new();
    for entrant in entrants.iter_mut().filter(|entrant| !entrant.bot.is_empty()) {
        levels.entry(entrant.bot.clone()).or_default().push(entrant);
    }
    for alike in levels.into_values().filter(|alike| alike.len() > 1) {
        (1..).zip(alike).for_each(|(number, bot)| bot.bot_number = number);
    }
}
