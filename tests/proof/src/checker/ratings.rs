//! Ratings, statistics and leaderboards equal a recount from the final logs.
//!
//! Results may reach the ratings in any order, so the order is taken from the players' own lists of changes.
//! A voided game is there twice: as it was rated, and then as a refund.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use turnhall_proto::v1::RatingChange;

use super::Report;
use super::counts::{RATED, REFUNDS};
use super::property::MISCOUNTED;
use super::tally::{MOST_ARRANGED_GAIN, Tally};
use crate::history::{FinalGame, FinalLeaderboard, Reading};

/// By player and pool.
type Tallies<'a> = BTreeMap<(&'a str, &'a str), Tally<'a>>;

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
        let counted = tallies.iter().filter(|((id, _), _)| *id == player.id).filter_map(|(_, tally)| tally.shown());
        let (counted, mut shown) = (Vec::from_iter(counted), player.ratings.clone());
        shown.sort_by(|one, other| one.rating_pool.cmp(&other.rating_pool));
        if shown != counted {
            report.violate(MISCOUNTED, format!("player {} has {shown:?}, and a recount gives {counted:?}", player.id));
        }
    }
    reading.leaderboards.iter().for_each(|leaderboard| check_leaderboard(leaderboard, &tallies, report));
}

fn lists_each_game_once(reading: &Reading, rated: &BTreeMap<&str, &FinalGame>, report: &mut Report) -> bool {
    // For each player, game and whether it is a refund: how often it should be listed, and how often it is.
    let mut times = BTreeMap::<_, (usize, usize)>::new();
    for (&game_id, read) in rated {
        for seat in &read.game.seats {
            times.entry((&seat.player_id, game_id, false)).or_default().0 += 1;
            times.entry((&seat.player_id, game_id, true)).or_default().0 += usize::from(read.game.voided);
        }
    }
    for read in &reading.players {
        read.rating_changes
            .iter()
            .for_each(|change| times.entry((&read.player.id, &change.game_id, change.refund)).or_default().1 += 1);
    }
    times.retain(|_, (due, listed)| due != listed);
    for ((player, game, is_refund), (due, listed)) in &times {
        let did = if *is_refund { "refunded" } else { "changed" };
        report.violate(MISCOUNTED, format!("game {game} {did} player {player}'s rating {listed} times, and not {due}"));
    }
    times.is_empty()
}

/// Applies each game once it is the oldest one left for both its players. A refund waits for nobody else.
fn recount<'a>(reading: &'a Reading, rated: &BTreeMap<&str, &'a FinalGame>, report: &mut Report) -> Tallies<'a> {
    let lists =
        reading.players.iter().map(|read| (read.player.id.as_str(), read.rating_changes.iter().rev().collect()));
    let mut lists: BTreeMap<&str, VecDeque<&RatingChange>> = lists.collect();
    let (mut tallies, mut to_try) = (Tallies::new(), lists.keys().copied().collect::<Vec<_>>());
    while let Some(player) = to_try.pop() {
        if let Some(list) = lists.get_mut(player)
            && let Some(&change) = list.front().filter(|change| change.refund)
        {
            list.pop_front();
            refund(player, change, &mut tallies, report);
            to_try.push(player);
            continue;
        }
        let oldest = |player: &str| lists.get(player)?.front().copied();
        let Some(read) = oldest(player).and_then(|change| rated.get(change.game_id.as_str()).copied()) else {
            continue;
        };
        let (game, pool) = (&read.game, read.game.rating_pool.as_str());
        let (Some(&[first_score, second_score]), [first, second]) = (read.rated_scores(), &game.seats[..]) else {
            continue;
        };
        let players = [first.player_id.as_str(), second.player_id.as_str()];
        if players.iter().any(|player| oldest(player).is_none_or(|change| change.refund || change.game_id != game.id)) {
            continue;
        }
        report.count(RATED);
        let before = players.map(|player| tallies.get(&(player, pool)).cloned().unwrap_or_else(|| Tally::new(pool)));
        for (seat, score) in [first_score, second_score].into_iter().enumerate() {
            let is_limited = read.is_self_arranged() && before[1 - seat].is_provisional();
            let (player, after) =
                (players[seat], before[seat].after(&game.id, score, before[1 - seat].exact, is_limited));
            if before[seat].arranged_gain >= MOST_ARRANGED_GAIN && after.arranged_gain > before[seat].arranged_gain {
                report.violate(MISCOUNTED, format!("game {} took player {player} past the limit", game.id));
            }
            let listed = lists.get_mut(player).and_then(VecDeque::pop_front);
            let listed = listed.map(figures);
            let counted = (pool, score, before[seat].rating(), after.rating());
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

fn refund<'a>(player: &'a str, change: &'a RatingChange, tallies: &mut Tallies<'a>, report: &mut Report) {
    report.count(REFUNDS);
    let (id, listed) = (&change.game_id, figures(change));
    let counted = tallies.get_mut(&(player, change.rating_pool.as_str())).and_then(|tally| {
        let (before, score) = (tally.rating(), tally.take_back(id)?);
        Some((tally.pool, score, before, tally.rating()))
    });
    let fault = match counted {
        None => format!("game {id} was refunded to player {player} before it counted"),
        Some(counted) if counted == listed => return,
        Some(counted) => format!("the refund of game {id} gave player {player} {listed:?}, and a recount {counted:?}"),
    };
    report.violate(MISCOUNTED, fault);
}

fn figures(change: &RatingChange) -> (&str, f64, i32, i32) {
    (&change.rating_pool, change.score, change.rating_before, change.rating_after)
}

fn check_leaderboard(leaderboard: &FinalLeaderboard, tallies: &Tallies, report: &mut Report) {
    let FinalLeaderboard { rating_pool: pool, entries, total_players } = leaderboard;
    if *total_players as usize != entries.len() {
        report.violate(
            MISCOUNTED,
            format!("leaderboard {pool} counts {total_players} players and has {}", entries.len()),
        );
    }
    for ((player, _), tally) in tallies.iter().filter(|((_, of_pool), _)| of_pool == pool) {
        let own = entries.iter().filter(|entry| entry.player_id == *player);
        let listed: Vec<_> = own.map(|entry| (entry.rank as usize, entry.rating, entry.games)).collect();
        let rank = 1 + entries.iter().filter(|entry| entry.rating > tally.rating()).count();
        let counted = Vec::from_iter(tally.shown().map(|shown| (rank, shown.rating, shown.games)));
        if listed != counted {
            let difference = format!("the rank, rating and games {listed:?}, and a recount {counted:?}");
            report.violate(MISCOUNTED, format!("leaderboard {pool} gives player {player} {difference}"));
        }
    }
}
