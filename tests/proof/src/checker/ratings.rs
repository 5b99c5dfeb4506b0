//! Ratings, statistics and leaderboards equal a recount from the final logs.
//!
//! Results may reach the ratings in any order, so the order is taken from the players' own lists of changes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use turnhall_proto::v1::{Rating, RatingChange};

use super::Report;
use super::coverage::RATED;
use super::property::MISCOUNTED;
use crate::history::{FinalGame, FinalLeaderboard, Reading};

const PROVISIONAL_GAMES: i32 = 30;
/// The limit is for a day, which is longer than any run.
const MOST_ARRANGED_GAIN: f64 = 100.0;

/// A player's standing in one pool: what the server should show, and the rating before it is rounded.
#[derive(Clone)]
struct Tally {
    shown: Rating,
    exact: f64,
    /// From self-arranged games against provisional players.
    arranged_gain: f64,
    has_reached_limit: bool,
}

/// By player and pool.
type Tallies<'a> = BTreeMap<(&'a str, &'a str), Tally>;

pub fn check(reading: &Reading, report: &mut Report) {
    let rated = reading.games.iter().filter(|read| read.rated_scores().is_some());
    let changes = reading.players.iter().flat_map(|read| &read.rating_changes);
    let listed: BTreeSet<_> = changes.map(|change| &change.game_id).collect();
    let (left_out, rated): (Vec<_>, Vec<_>) =
        rated.partition(|read| read.is_self_arranged() && !listed.contains(&read.game.id));
    let rated: BTreeMap<&str, &FinalGame> = rated.into_iter().map(|read| (read.game.id.as_str(), read)).collect();
    // A recount needs lists that have the right games.
    if !lists_each_game_once(reading, &rated, report) {
        return;
    }
    let tallies = recount(reading, &rated, report);
    for FinalGame { game, .. } in left_out {
        let mut players = game.seats.iter().filter_map(|seat| tallies.get(&(&*seat.player_id, &*game.rating_pool)));
        if !players.any(|tally| tally.has_reached_limit) {
            report.violate(MISCOUNTED, format!("game {} changed no rating, with no player at the limit", game.id));
        }
    }
    for player in reading.players.iter().map(|read| &read.player) {
        let counted = tallies.iter().filter(|((id, _), _)| *id == player.id).map(|(_, tally)| &tally.shown);
        let (counted, mut shown): (Vec<_>, Vec<_>) = (counted.collect(), player.ratings.iter().collect());
        shown.sort_by_key(|rating| &rating.rating_pool);
        if shown != counted {
            report.violate(MISCOUNTED, format!("player {} has {shown:?}, and a recount gives {counted:?}", player.id));
        }
    }
    reading.leaderboards.iter().for_each(|leaderboard| check_leaderboard(leaderboard, &tallies, report));
}

fn lists_each_game_once(reading: &Reading, rated: &BTreeMap<&str, &FinalGame>, report: &mut Report) -> bool {
    // For each player and game: how often it should be listed, and how often it is.
    let mut times = BTreeMap::<_, (usize, usize)>::new();
    for (&game_id, read) in rated {
        read.game.seats.iter().for_each(|seat| times.entry((&seat.player_id, game_id)).or_default().0 += 1);
    }
    for read in &reading.players {
        read.rating_changes
            .iter()
            .for_each(|change| times.entry((&read.player.id, &change.game_id)).or_default().1 += 1);
    }
    times.retain(|_, (due, listed)| due != listed);
    for ((player, game), (due, listed)) in &times {
        report
            .violate(MISCOUNTED, format!("game {game} changed player {player}'s rating {listed} times, and not {due}"));
    }
    times.is_empty()
}

/// Applies each game once it is the oldest one left for both its players.
fn recount<'a>(reading: &'a Reading, rated: &BTreeMap<&str, &'a FinalGame>, report: &mut Report) -> Tallies<'a> {
    let lists =
        reading.players.iter().map(|read| (read.player.id.as_str(), read.rating_changes.iter().rev().collect()));
    let mut lists: BTreeMap<&str, VecDeque<&RatingChange>> = lists.collect();
    let (mut tallies, mut to_try) = (Tallies::new(), lists.keys().copied().collect::<Vec<_>>());
    while let Some(player) = to_try.pop() {
        let oldest = |player: &str| lists.get(player)?.front().copied();
        let Some(read) = oldest(player).and_then(|change| rated.get(change.game_id.as_str()).copied()) else {
            continue;
        };
        let (game, pool) = (&read.game, read.game.rating_pool.as_str());
        let (Some(&[first_score, second_score]), [first, second]) = (read.rated_scores(), &game.seats[..]) else {
            continue;
        };
        let players = [first.player_id.as_str(), second.player_id.as_str()];
        if players.iter().any(|player| oldest(player).is_none_or(|change| change.game_id != game.id)) {
            continue;
        }
        report.count(RATED);
        let before = players.map(|player| tallies.get(&(player, pool)).cloned().unwrap_or_else(|| Tally::new(pool)));
        for (seat, score) in [first_score, second_score].into_iter().enumerate() {
            let is_limited = read.is_self_arranged() && before[1 - seat].shown.games < PROVISIONAL_GAMES;
            let (player, after) = (players[seat], before[seat].after(score, before[1 - seat].exact, is_limited));
            if before[seat].arranged_gain >= MOST_ARRANGED_GAIN && after.arranged_gain > before[seat].arranged_gain {
                report.violate(MISCOUNTED, format!("game {} took player {player} past the limit", game.id));
            }
            let listed = lists.get_mut(player).and_then(VecDeque::pop_front);
            let listed = listed.map(|it| (it.rating_pool.as_str(), it.score, it.rating_before, it.rating_after));
            let counted = (pool, score, before[seat].shown.rating, after.shown.rating);
            if listed != Some(counted) {
                let id = &game.id;
                report.violate(
                    MISCOUNTED,
                    format!("game {id} gave player {player} {listed:?}, and a recount {counted:?}"),
                );
            }
            tallies.insert((player, pool), after);
            to_try.push(player);
        }
    }
    let left: BTreeSet<_> = lists.values().filter_map(|list| Some(&list.front()?.game_id)).collect();
    if !left.is_empty() {
        report.violate(MISCOUNTED, format!("players disagree on the order in which these games were rated: {left:?}"));
    }
    tallies
}

fn check_leaderboard(leaderboard: &FinalLeaderboard, tallies: &Tallies, report: &mut Report) {
    let FinalLeaderboard { rating_pool: pool, entries, total_players } = leaderboard;
    if *total_players as usize != entries.len() {
        report.violate(
            MISCOUNTED,
            format!("leaderboard {pool} counts {total_players} players and has {}", entries.len()),
        );
    }
    for ((player, _), Tally { shown, .. }) in tallies.iter().filter(|((_, of_pool), _)| of_pool == pool) {
        let own = entries.iter().filter(|entry| entry.player_id == *player);
        let listed: Vec<_> = own.map(|entry| (entry.rank as usize, entry.rating, entry.games)).collect();
        let counted =
            (1 + entries.iter().filter(|entry| entry.rating > shown.rating).count(), shown.rating, shown.games);
        if listed != [counted] {
            let difference = format!("the rank, rating and games {listed:?}, and a recount {counted:?}");
            report.violate(MISCOUNTED, format!("leaderboard {pool} gives player {player} {difference}"));
        }
    }
}

impl Tally {
    fn new(pool: &str) -> Self {
        let shown = Rating { rating_pool: pool.to_owned(), rating: 1500, ..Default::default() };
        Self { shown, exact: 1500.0, arranged_gain: 0.0, has_reached_limit: false }
    }

    fn after(&self, score: f64, opponent: f64, is_limited: bool) -> Self {
        let mut shown = self.shown.clone();
        let k = if shown.games < PROVISIONAL_GAMES { 40.0 } else { 20.0 };
        let exact = self.exact + k * (score - 1.0 / (1.0 + 10f64.powf((opponent - self.exact) / 400.0)));
        if score > 0.5 {
            (shown.wins, shown.streak) = (shown.wins + 1, shown.streak.max(0) + 1);
        } else if score < 0.5 {
            (shown.losses, shown.streak) = (shown.losses + 1, shown.streak.min(0) - 1);
        } else {
            (shown.draws, shown.streak) = (shown.draws + 1, 0);
        }
        shown.games += 1;
        shown.provisional = shown.games < PROVISIONAL_GAMES;
        shown.best_streak = shown.best_streak.max(shown.streak);
        shown.rating = exact.round() as i32;
        let arranged_gain = self.arranged_gain + if is_limited { exact - self.exact } else { 0.0 };
        let has_reached_limit = self.has_reached_limit || arranged_gain >= MOST_ARRANGED_GAIN;
        Self { shown, exact, arranged_gain, has_reached_limit }
    }
}
