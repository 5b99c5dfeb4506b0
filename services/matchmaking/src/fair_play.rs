//! What a player's recent quick matches mean for their next: which side they get, and whether they must wait.

use std::collections::BTreeMap;
use std::time::Duration;

use turnhall_domain::time::Moment;
use turnhall_proto::v1::Seat;
use turnhall_store::{Database, StoreError, Transaction, row, sql};

const SEATS_REMEMBERED: usize = 10;
const MEMORY: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// This many dodges earn no wait, since anyone can be called away now and then.
const FREE_DODGES: u32 = 2;
const MOST_DOUBLINGS: u32 = 6;

/// How long after their last dodge a player may queue, if they have made this many in a day.
pub fn wait_after(dodges: u32, first_wait: Duration) -> Duration {
    dodges.checked_sub(FREE_DODGES + 1).map_or(Duration::ZERO, |more| first_wait * (1 << more.min(MOST_DOUBLINGS)))
}

/// By player and game type: the seats that they had, and their last opponents.
#[derive(Default)]
pub struct RecentMatches(BTreeMap<(String, String), Recent>);

#[derive(Default)]
struct Recent {
    seats: Vec<usize>,
    /// Set once they have been dealt into a new match.
    opponents: Option<String>,
}

impl RecentMatches {
    pub async fn read(transaction: &mut Transaction, players: Vec<&String>) -> Result<Self, StoreError> {
        let read = sql!("SELECT player_id, game_type, seats FROM recent_matches WHERE player_id IN").list(players);
        let recent = |(player, game_type, seats): (String, String, String)| {
            let seats = seats.split(' ').filter_map(|seat| seat.parse().ok()).collect();
            ((player, game_type), Recent { seats, opponents: None })
        };
        Ok(Self(transaction.fetch(read).await?.into_iter().map(recent).collect()))
    }

    /// Shuffles the seats, and then swaps two players if, between them, they have had each other's seat less often.
    pub fn deal(&mut self, game_type: &str, seats: &mut [Seat]) {
        let key = |seat: &Seat| (seat.player_id.clone(), game_type.to_owned());
        let times = |seat: &Seat, index| self.0.get(&key(seat)).map_or(0, |it| it.times_in(index));
        fastrand::shuffle(seats);
        for one in 0..seats.len() {
            for other in 0..one {
                let (a, b) = (&seats[one], &seats[other]);
                if times(a, other) + times(b, one) < times(a, one) + times(b, other) {
                    seats.swap(one, other);
                }
            }
        }
        let people = || seats.iter().enumerate().filter(|(_, seat)| !seat.player_id.is_empty());
        for (index, seat) in people() {
            let others = people().filter(|(other, _)| *other != index).map(|(_, other)| other.player_id.as_str());
            let recent = self.0.entry(key(seat)).or_default();
            recent.seats.drain(..recent.seats.len().saturating_sub(SEATS_REMEMBERED - 1));
            recent.seats.push(index);
            recent.opponents = Some(Vec::from_iter(others).join(" "));
        }
    }

    /// Call this only after [`Self::deal`], since it needs at least one row to write.
    pub async fn write(self, transaction: &mut Transaction, now: Moment) -> Result<(), StoreError> {
        let rows = self.0.into_iter().filter_map(|((player, game_type), Recent { seats, opponents })| {
            Some(row![player, game_type, Vec::from_iter(seats.iter().map(usize::to_string)).join(" "), opponents?, now])
        });
        let insert = sql!("INSERT INTO recent_matches (player_id, game_type, seats, opponents, match_time)").rows(rows);
        let replace = "ON CONFLICT (player_id, game_type) DO UPDATE \
                       SET seats = excluded.seats, opponents = excluded.opponents, match_time = excluded.match_time";
        transaction.execute(insert.then(replace)).await.map(drop)
    }
}

impl Recent {
    fn times_in(&self, seat: usize) -> usize {
        self.seats.iter().filter(|&&had| had == seat).count()
    }
}

pub async fn last_opponents(database: &Database, player_id: &str, game_type: &str) -> Result<String, StoreError> {
    let read =
        sql!("SELECT opponents FROM recent_matches WHERE player_id = $1 AND game_type = $2", player_id, game_type);
    Ok(database.fetch_optional(read).await?.map(|(opponents,)| opponents).unwrap_or_default())
}

pub async fn forget_old(database: &Database, now: Moment) -> Result<(), StoreError> {
    database.purge("recent_matches", "player_id, game_type", sql!("match_time < $1", now - MEMORY)).await
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::convert::seat_of;

    #[test]
    fn the_wait_begins_with_the_third_dodge_and_doubles_to_a_limit() {
        let minutes =
            [0, 2, 3, 4, 5, 9, 10, u32::MAX].map(|dodges| wait_after(dodges, Duration::from_secs(60)).as_secs() / 60);
        assert_eq!(minutes, [0, 0, 1, 2, 4, 64, 64, 64]);
    }

    #[test]
    fn a_regular_has_each_side_about_as_often_against_newcomers() {
        fastrand::seed(1);
        let (mut recent, mut sides) = (RecentMatches::default(), Vec::new());
        for newcomer in 0..200 {
            let mut seats = ["ada".to_owned(), newcomer.to_string()].map(seat_of);
            recent.deal("chess", &mut seats);
            sides.push(seats[0].player_id == "ada");
        }
        assert!(sides.windows(11).all(|games| (4..=7).contains(&games.iter().filter(|&&first| first).count())));
    }
}
