//! Who meets whom: the cheapest perfect matching, where a pair costs what it departs from the ideal.
//!
//! Matching takes cubic time, so a large field is cut into windows. That never forces a rematch: after `r` rounds,
//! each player in a window of `2r + 2` or more has yet to meet at least half of it, and by Dirac's theorem such a
//! graph has a perfect matching.

use integer_blossom::min_weight_perfect_matching;

use super::player::Player;

const SMALLEST_WINDOW: usize = 64;

// Each fault outweighs any sum of those below it, in the largest window that the limit on rounds allows.
const BYE_AFTER_UNPLAYED_WIN: i128 = 1 << 103;
const REMATCH: i128 = 1 << 87;
const BROKEN_SIDE_LIMIT: i128 = 1 << 78;
/// FIDE allows this one, so it is the way out of a last round in which some limit must break.
const BROKEN_SIDE_LIMIT_WITH_TOPSCORER: i128 = 1 << 69;
const BYE_AFTER_HALF_POINT_BYE: i128 = 1 << 68;
const BYE_ABOVE_LAST: i128 = 1 << 58;
const SCORE_GAP: i128 = 1 << 32;
const SIDE_DISCOMFORT: i128 = 1 << 20;

type Pair<'a> = [&'a Player; 2];

/// The pairs and the bye, for a field that is sorted best first.
pub fn pair(field: &[Player], rounds_played: usize) -> (Vec<Pair<'_>>, Option<&Player>) {
    let window = SMALLEST_WINDOW.max(2 * rounds_played + 2);
    let mut players: Vec<_> = field.iter().collect();
    if players.len() < 2 * window {
        return solve(&ideal_order(&players));
    }

    // Any rest of this size is pairable, so the bye needs no search.
    let lowest = (0..players.len()).rev().min_by_key(|&index| bye_fault(players[index]));
    let bye = lowest.filter(|_| !players.len().is_multiple_of(2)).map(|index| players.remove(index));
    let order = ideal_order(&players);
    let (whole, last) = order.split_at((order.len() / window).saturating_sub(1) * window);
    let mut pairs: Vec<_> = whole.chunks(window).chain([last]).flat_map(|window| solve(window).0).collect();
    mend_sides(&mut pairs);
    (pairs, bye)
}

/// Lists ideal opponents side by side: in each score group the top half meets the bottom half, and an odd player
/// out meets the best of the next group.
fn ideal_order<'a>(players: &[&'a Player]) -> Vec<&'a Player> {
    let mut order = Vec::with_capacity(players.len());
    for group in players.chunk_by(|one, other| one.half_points == other.half_points) {
        let (meets_floater, rest) = group.split_at(order.len() % 2);
        let (top, bottom) = rest.split_at(rest.len() / 2);
        order.extend(meets_floater);
        order.extend(top.iter().zip(bottom).flat_map(|(&top, &bottom)| [top, bottom]));
        order.extend(&bottom[top.len()..]);
    }
    order
}

/// Matches players who are in their ideal order. An odd number gains a dummy, whose opponent has the bye.
fn solve<'a>(players: &[&'a Player]) -> (Vec<Pair<'a>>, Option<&'a Player>) {
    let size = players.len().next_multiple_of(2);
    let mut costs = vec![0; size * size];
    for (row, player) in players.iter().enumerate() {
        for column in row + 1..size {
            costs[row * size + column] = match players.get(column) {
                Some(opponent) => pair_cost(player, opponent) + displacement(row, column),
                None => bye_cost(player, players),
            };
        }
    }
    let (mut pairs, mut bye) = (Vec::new(), None);
    for (index, (&player, mate)) in players.iter().zip(min_weight_perfect_matching(&costs, size)).enumerate() {
        match players.get(mate) {
            Some(&opponent) if index < mate => pairs.push([player, opponent]),
            Some(_) => {}
            None => bye = Some(player),
        }
    }
    (pairs, bye)
}

fn pair_cost(one: &Player, other: &Player) -> i128 {
    let strain = one.strain_with(other);
    let gap = i128::from(one.half_points.abs_diff(other.half_points).min(255));
    let broken_limit =
        if one.is_topscorer || other.is_topscorer { BROKEN_SIDE_LIMIT_WITH_TOPSCORER } else { BROKEN_SIDE_LIMIT };
    REMATCH * one.meetings(other).min(255) as i128
        + broken_limit * strain.broken_limits as i128
        // Squared, so that two short floats beat one long one.
        + SCORE_GAP * gap * gap
        + SIDE_DISCOMFORT * strain.discomfort as i128
}

fn bye_cost(player: &Player, field: &[&Player]) -> i128 {
    let below = field.iter().filter(|other| other.order() > player.order()).count();
    bye_fault(player) + BYE_ABOVE_LAST * below as i128
}

/// What speaks against a bye for someone who has already had points without playing.
fn bye_fault(player: &Player) -> i128 {
    BYE_AFTER_UNPLAYED_WIN * player.unplayed_wins.min(255) as i128
        + BYE_AFTER_HALF_POINT_BYE * i128::from(player.had_half_point_bye)
}

/// How far apart two places' ideal boards are. Meeting one's own half of a group is worse than any such distance.
fn displacement(earlier: usize, later: usize) -> i128 {
    let same_half = if earlier % 2 == later % 2 { 256 } else { 0 };
    (later / 2 - earlier / 2 + same_half) as i128
}

/// Trades opponents across windows where a pair breaks a limit on sides. In a game that the first mover tends to
/// win, a whole window can be due the same side.
fn mend_sides(pairs: &mut [Pair]) {
    let keeps_limits = |[one, other]: &Pair| one.strain_with(other).broken_limits == 0;
    for index in 0..pairs.len() {
        if keeps_limits(&pairs[index]) {
            continue;
        }
        let [a, b] = pairs[index];
        let nearest_first = (1..pairs.len()).flat_map(|step| [index + step, index.wrapping_sub(step)]);
        let trade = nearest_first.filter(|&other| other < pairs.len()).find_map(|other| {
            let [c, d] = pairs[other];
            [[[a, d], [c, b]], [[a, c], [b, d]]]
                .into_iter()
                .find(|trade| trade.iter().all(keeps_limits) && trade.iter().all(|[x, y]| x.meetings(y) == 0))
                .map(|trade| (other, trade))
        });
        if let Some((other, trade)) = trade {
            [pairs[index], pairs[other]] = trade;
        }
    }
}
