//! A player's ratings and their history.

use std::collections::HashMap;

use turnhall_domain::elo::{self, Rating};
use turnhall_domain::time::Moment;
use turnhall_proto::internal::v1::{FindPublicGamesRequest, SeatDescription, SeatedPlayer};
use turnhall_proto::v1::{self, ListRatingChangesResponse, RatingChange, SeatRatingChange};
use turnhall_runtime::paging::Page;
use turnhall_runtime::rpc::Peers;
use turnhall_runtime::{ids, wire};
use turnhall_store::{Database, Sql, StoreError, Transaction, row, sql};

use crate::error::Error;
use crate::players::Players;

/// What a [`Row`] holds.
pub const COLUMNS: &str = "player_id, rating_pool, rating, ranked, wins, losses, draws, streak, best_streak";
pub type Row = (String, String, f64, i64, i64, i64, i64, i64, i64);

pub const CHANGE_COLUMNS: &str =
    "(game_id, player_id, rating_pool, number, score, rating_before, rating_after, end_time, visibility, limited)";
/// Follows the game's id in a refund's `game_id`.
pub const REFUND: &str = " refund";

type ChangeRow = (i64, String, String, f64, f64, f64, i64, String);
const UNKNOWN: &str = "unknown";

/// With [`DESCRIBE_END`], turns rows of an index, a player, a pool, a time and a game into [`SeatRow`]s.
/// A game that ended in the asked millisecond counts as earlier if its id is lower than the asked game's.
const DESCRIBE: &str = "SELECT column1, name, earlier.rating_after, earlier.end_time, \
    (SELECT end_time FROM rating_changes WHERE player_id = column2 AND rating_pool = column3 AND end_time >= column4 \
    AND (end_time > column4 OR game_id >= column5) ORDER BY end_time LIMIT 1) FROM (";
const DESCRIBE_END: &str = ") AS seats JOIN players ON id = column2 \
    LEFT JOIN rating_changes AS earlier ON earlier.player_id = column2 AND earlier.game_id = \
    (SELECT game_id FROM rating_changes WHERE player_id = column2 AND rating_pool = column3 AND end_time <= column4 \
    AND (end_time < column4 OR game_id < column5) ORDER BY end_time DESC, number DESC LIMIT 1) \
    WHERE state <> 'deleted'";
/// The index, the name, the rating and time of the last earlier change, and the time of the next change.
type SeatRow = (i64, String, Option<f64>, Option<i64>, Option<i64>);

/// A player and a rating pool.
pub type Key = (String, String);

/// A row of `ratings`.
#[derive(Clone, Copy)]
pub struct Standing {
    pub rating: f64,
    pub ranked: bool,
    pub wins: i64,
    pub losses: i64,
    pub draws: i64,
    pub streak: i64,
    pub best_streak: i64,
}

impl Default for Standing {
    fn default() -> Self {
        Self { rating: Rating::default().value, ranked: false, wins: 0, losses: 0, draws: 0, streak: 0, best_streak: 0 }
    }
}

impl Standing {
    pub fn from_row((player, pool, rating, ranked, wins, losses, draws, streak, best_streak): Row) -> (Key, Self) {
        ((player, pool), Self { rating, ranked: ranked != 0, wins, losses, draws, streak, best_streak })
    }

    pub fn games(self) -> i64 {
        self.wins + self.losses + self.draws
    }

    /// The standing after making these scores against the opponents of one game.
    pub fn after(self, opponents: &[(Standing, f64)]) -> Standing {
        let ratings: Vec<_> = opponents.iter().map(|&(opponent, score)| (opponent.elo(), score)).collect();
        Standing { rating: elo::after_game(self.elo(), &ratings).value, ..self.counting(overall_score(opponents)) }
    }

    /// The standing with one earlier game taken out. Streaks are left as they are.
    pub fn without(self, score: f64, gain: f64) -> Standing {
        let game = Standing::default().counting(score);
        let (wins, losses, draws) = (self.wins - game.wins, self.losses - game.losses, self.draws - game.draws);
        Standing { rating: self.rating - gain, wins, losses, draws, ..self }
    }

    /// With one more game in its statistics.
    pub fn counting(self, score: f64) -> Standing {
        let (won, lost) = (score > 0.5, score < 0.5);
        let streak = match (won, lost) {
            (true, _) => self.streak.max(0) + 1,
            (_, true) => self.streak.min(0) - 1,
            _ => 0,
        };
        Standing {
            wins: self.wins + i64::from(won),
            losses: self.losses + i64::from(lost),
            draws: self.draws + i64::from(!won && !lost),
            streak,
            best_streak: self.best_streak.max(streak),
            ..self
        }
    }

    fn elo(self) -> Rating {
        Rating { value: self.rating, games: self.games().try_into().unwrap_or(u32::MAX) }
    }
}

/// A game is won by coming first alone, and drawn by sharing first place.
pub fn overall_score(opponents: &[(Standing, f64)]) -> f64 {
    opponents.iter().map(|&(_, score)| score).fold(1.0, f64::min)
}

#[derive(Clone)]
pub struct Ratings {
    pub database: Database,
    pub players: Players,
}

impl Ratings {
    /// By player.
    pub async fn of_all(&self, player_ids: Vec<String>) -> Result<HashMap<String, Vec<v1::Rating>>, Error> {
        let read = sql!("SELECT").then(COLUMNS).then("FROM ratings WHERE player_id IN").list(player_ids);
        let shown = |rating_pool, standing: Standing| v1::Rating {
            rating_pool,
            rating: rounded(standing.rating),
            games: wire::count(standing.games()),
            wins: wire::count(standing.wins),
            losses: wire::count(standing.losses),
            draws: wire::count(standing.draws),
            provisional: elo::is_provisional(standing.games()),
            streak: wire::count(standing.streak),
            best_streak: wire::count(standing.best_streak),
        };
        let mut ratings = HashMap::<_, Vec<_>>::new();
        for row in self.database.fetch(read.then("ORDER BY rating_pool")).await? {
            let ((player_id, rating_pool), standing) = Standing::from_row(row);
            ratings.entry(player_id).or_default().push(shown(rating_pool, standing));
        }
        Ok(ratings)
    }

    /// A game's rating changes. Every `seat` is 0, since accounts does not know the seats.
    pub async fn changed_by(&self, game_id: &str) -> Result<Vec<SeatRatingChange>, Error> {
        let read =
            sql!("SELECT player_id, rating_before, rating_after FROM rating_changes WHERE game_id = $1", game_id);
        let change = |(player_id, before, after)| SeatRatingChange {
            seat: 0,
            player_id,
            rating_before: rounded(before),
            rating_after: rounded(after),
        };
        Ok(self.database.fetch(read).await?.into_iter().map(change).collect())
    }

    pub async fn in_pool(&self, player_id: &str, rating_pool: &str) -> Result<i32, Error> {
        let read = sql!("SELECT rating FROM ratings WHERE player_id = $1 AND rating_pool = $2", player_id, rating_pool);
        Ok(rounded(self.database.fetch_optional(read).await?.map_or(Rating::default().value, |(rating,)| rating)))
    }

    /// Each seat's name, its rating after the last game that had ended by the seat's time, and how long that held.
    pub async fn describe(&self, seats: &[SeatedPlayer]) -> Result<Vec<SeatDescription>, Error> {
        let mut descriptions = vec![SeatDescription::default(); seats.len()];
        if seats.is_empty() {
            return Ok(descriptions);
        }
        let rows = seats.iter().enumerate().map(|(index, seat)| {
            row![index, &seat.player_id, &seat.rating_pool, wire::moment(seat.time.unwrap_or_default()), &seat.game_id]
        });
        let read = sql!(DESCRIBE).rows(rows).then(DESCRIBE_END);
        let timestamp = |time: Option<i64>| time.map(|time| wire::timestamp(Moment(time)));
        for (index, name, rating, after, before) in self.database.fetch::<SeatRow>(read).await? {
            if let Some(description) = usize::try_from(index).ok().and_then(|index| descriptions.get_mut(index)) {
                let rating = Some(rounded(rating.unwrap_or(Rating::default().value)));
                *description = SeatDescription { name, rating, after: timestamp(after), before: timestamp(before) };
            }
        }
        Ok(descriptions)
    }

    /// A page of a player's rating changes that `viewer` may see. An empty `rating_pool` means every pool.
    pub async fn history(
        &self,
        player_id: &str,
        viewer: Option<&str>,
        rating_pool: &str,
        page: &Page,
        peers: &Peers,
    ) -> Result<ListRatingChangesResponse, Error> {
        let before = page.after_or(i64::MAX).map_err(|_| Error::BadPageToken)?;
        if !ids::is_id(player_id) || self.players.account(player_id).await?.is_none() {
            return Err(Error::PlayerNotFound(player_id.to_owned()));
        }
        // A viewer may see a private game that they played in.
        let read = "SELECT * FROM (SELECT number, game_id, rating_pool, score, rating_before, rating_after, end_time, \
                    CASE WHEN EXISTS (SELECT 1 FROM rating_changes AS own WHERE own.game_id = listed.game_id \
                    AND own.player_id = $1) THEN 'public' ELSE visibility END AS seen_as \
                    FROM rating_changes AS listed WHERE player_id = $2) AS changes WHERE seen_as <> 'private' AND number < $3";
        let mut read = sql!(read, viewer.unwrap_or_default(), player_id, before);
        if !rating_pool.is_empty() {
            read = read.then("AND rating_pool =").value(check_pool(rating_pool)?);
        }
        let mut rows: Vec<ChangeRow> =
            self.database.fetch(read.then("ORDER BY number DESC LIMIT").value(page.limit())).await?;
        let next_page_token = page.close(&mut rows, |row| row.0.to_string());

        let game_ids: Vec<_> = rows.iter().filter(|row| row.7 == UNKNOWN).map(|row| row.1.clone()).collect();
        if !game_ids.is_empty() {
            let found = peers.game_engine().find_public_games(FindPublicGamesRequest { game_ids }).await;
            let public = found.map_err(Error::Peer)?.into_inner().game_ids;
            rows.retain(|row| row.7 != UNKNOWN || public.contains(&row.1));
        }
        let change = |(_, game_id, rating_pool, score, before, after, end_time, _): ChangeRow| RatingChange {
            refund: game_id.ends_with(REFUND),
            game_id: game_id.trim_end_matches(REFUND).to_owned(),
            rating_pool,
            score,
            rating_before: rounded(before),
            rating_after: rounded(after),
            end_time: Some(wire::timestamp(Moment(end_time))),
        };
        Ok(ListRatingChangesResponse { rating_changes: rows.into_iter().map(change).collect(), next_page_token })
    }
}

pub fn upsert<'a>(standings: impl Iterator<Item = (&'a Key, &'a Standing)>) -> Sql {
    let rows = standings.map(|((player, pool), now)| {
        row![
            player,
            pool,
            now.rating,
            now.ranked,
            now.wins,
            now.losses,
            now.draws,
            now.streak,
            now.best_streak,
            rounded(now.rating)
        ]
    });
    sql!("INSERT INTO ratings (").then(COLUMNS).then(", rounded)").rows(rows).then(
        "ON CONFLICT (player_id, rating_pool) DO UPDATE SET rating = excluded.rating, rounded = excluded.rounded, \
         ranked = excluded.ranked, wins = excluded.wins, losses = excluded.losses, draws = excluded.draws, \
         streak = excluded.streak, best_streak = excluded.best_streak",
    )
}

/// The number of each player's last rating change, or 0.
pub async fn last_numbers(
    transaction: &mut Transaction,
    ids: Vec<&String>,
) -> Result<HashMap<String, i64>, StoreError> {
    let read = "SELECT id, (SELECT COALESCE(MAX(number), 0) FROM rating_changes WHERE player_id = id) FROM players WHERE id IN";
    Ok(transaction.fetch(sql!(read).list(ids)).await?.into_iter().collect())
}

/// The `visibility` of a rating change.
pub fn visibility(private: Option<bool>) -> &'static str {
    private.map_or(UNKNOWN, |private| if private { "private" } else { "public" })
}

/// Accounts does not know the game types, so any well-formed name is a pool, though it may be empty.
pub fn check_pool(rating_pool: &str) -> Result<&str, Error> {
    match ids::is_id(rating_pool) {
        true => Ok(rating_pool),
        false => Err(Error::invalid_field("ratingPool", "must be a game's `ratingPool`, such as chess")),
    }
}

pub fn rounded(rating: f64) -> i32 {
    rating.round() as i32
}
