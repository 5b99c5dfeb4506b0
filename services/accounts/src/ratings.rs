//! Ratings, and the results that change them.

use std::collections::{BTreeMap, HashSet};

use turnhall_domain::elo::{self, Rating};
use turnhall_proto::internal::v1::RatedResult;
use turnhall_proto::v1;
use turnhall_runtime::wire;
use turnhall_store::{StoreError, Transaction, Value, row, sql};

use crate::Accounts;

/// A player and a rating pool.
type Key = (String, String);

/// A row of `ratings`.
#[derive(Clone, Copy)]
struct Standing {
    rating: f64,
    wins: i64,
    losses: i64,
    draws: i64,
}

impl Standing {
    fn games(self) -> i64 {
        self.wins + self.losses + self.draws
    }

    fn elo(self) -> Rating {
        Rating { value: self.rating, games: self.games().try_into().unwrap_or(u32::MAX) }
    }

    fn after(self, opponent: Standing, score: f64) -> Standing {
        Standing {
            rating: elo::after_game(self.elo(), opponent.elo(), score).value,
            wins: self.wins + i64::from(score > 0.5),
            losses: self.losses + i64::from(score < 0.5),
            draws: self.draws + i64::from(score == 0.5),
        }
    }
}

impl Default for Standing {
    fn default() -> Self {
        Self { rating: Rating::default().value, wins: 0, losses: 0, draws: 0 }
    }
}

impl Accounts {
    pub async fn ratings_of(&self, player_id: &str) -> Result<Vec<v1::Rating>, StoreError> {
        let read = sql!(
            "SELECT rating_pool, rating, wins, losses, draws FROM ratings WHERE player_id = $1 ORDER BY rating_pool",
            player_id
        );
        let shown = |(rating_pool, rating, wins, losses, draws): (String, f64, i64, i64, i64)| v1::Rating {
            rating_pool,
            rating: rounded(rating),
            games: wire::count(wins + losses + draws),
            wins: wire::count(wins),
            losses: wire::count(losses),
            draws: wire::count(draws),
        };
        Ok(self.parts.database.fetch(read).await?.into_iter().map(shown).collect())
    }

    pub async fn rating_in(&self, player_id: &str, rating_pool: &str) -> Result<i32, StoreError> {
        let read = sql!("SELECT rating FROM ratings WHERE player_id = $1 AND rating_pool = $2", player_id, rating_pool);
        Ok(rounded(self.parts.database.fetch_optional(read).await?.map_or(Rating::default().value, |(rating,)| rating)))
    }

    /// Applies the results in order, skipping those that have been applied.
    pub async fn record(&self, results: &[RatedResult]) -> Result<(), StoreError> {
        let keys = results.iter().flat_map(|result| result.player_ids.iter().map(|player| key(player, result)));
        let newcomers: BTreeMap<Key, Standing> = keys.map(|key| (key, Standing::default())).collect();
        if newcomers.is_empty() {
            return Ok(());
        }
        let mut transaction = self.parts.database.begin().await?;
        let mut standings = lock(&mut transaction, &newcomers).await?;
        // Read with the locks held, so that a replica with the same result has either finished or not begun.
        let applied = sql!("SELECT game_id FROM rating_changes WHERE game_id IN")
            .list(results.iter().map(|result| &result.game_id));
        let mut applied: HashSet<String> = transaction.fetch(applied).await?.into_iter().map(|(id,)| id).collect();

        let fresh = results.iter().filter(|result| applied.insert(result.game_id.clone()));
        let changes: Vec<_> = fresh.flat_map(|result| apply(&mut standings, result)).collect();
        if changes.is_empty() {
            return Ok(());
        }
        let columns = "(game_id, player_id, rating_pool, number, score, rating_before, rating_after, end_time)";
        transaction.execute(sql!("INSERT INTO rating_changes").then(columns).rows(changes)).await?;
        let overwrite =
            "rating = excluded.rating, wins = excluded.wins, losses = excluded.losses, draws = excluded.draws";
        transaction.execute(upsert(&standings).then(overwrite)).await?;
        transaction.commit().await
    }
}

/// Locks the rows in key order, which rules out a deadlock, creating those that are missing.
async fn lock(
    transaction: &mut Transaction,
    newcomers: &BTreeMap<Key, Standing>,
) -> Result<BTreeMap<Key, Standing>, StoreError> {
    let touch = upsert(newcomers).then(
        "wins = ratings.wins RETURNING player_id, rating_pool, CAST(rating AS DOUBLE PRECISION), wins, losses, draws",
    );
    let entry =
        |(player, pool, rating, wins, losses, draws)| ((player, pool), Standing { rating, wins, losses, draws });
    Ok(transaction.fetch(touch).await?.into_iter().map(entry).collect())
}

fn upsert(standings: &BTreeMap<Key, Standing>) -> turnhall_store::Sql {
    let rows =
        standings.iter().map(|((player, pool), now)| row![player, pool, now.rating, now.wins, now.losses, now.draws]);
    sql!("INSERT INTO ratings (player_id, rating_pool, rating, wins, losses, draws)")
        .rows(rows)
        .then("ON CONFLICT (player_id, rating_pool) DO UPDATE SET")
}

/// Changes both players' standings, and returns their rows of `rating_changes`.
fn apply(standings: &mut BTreeMap<Key, Standing>, result: &RatedResult) -> Vec<[Value; 8]> {
    let ([first, second], &[first_score, second_score]) = (&result.player_ids[..], &result.scores[..]) else {
        return Vec::new();
    };
    let [of_first, of_second] =
        [first, second].map(|player| standings.get(&key(player, result)).copied().unwrap_or_default());
    let end_time = wire::moment(result.end_time.unwrap_or_default());
    let change = |(player, before, opponent, score): (&String, Standing, Standing, f64)| {
        let after = before.after(opponent, score);
        standings.insert(key(player, result), after);
        row![&result.game_id, player, &result.rating_pool, after.games(), score, before.rating, after.rating, end_time]
    };
    [(first, of_first, of_second, first_score), (second, of_second, of_first, second_score)].map(change).into()
}

fn key(player_id: &str, result: &RatedResult) -> Key {
    (player_id.to_owned(), result.rating_pool.clone())
}

fn rounded(rating: f64) -> i32 {
    rating.round() as i32
}
