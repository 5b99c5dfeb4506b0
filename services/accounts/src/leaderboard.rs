//! Leaderboards. A rank is a sum of the counts of players at each rating, so it needs no scan of the players.

use std::collections::BTreeMap;

use turnhall_domain::elo;
use turnhall_proto::v1::{GetLeaderboardResponse, LeaderboardEntry};
use turnhall_runtime::paging::Page;
use turnhall_runtime::wire;
use turnhall_store::{Database, Sql, StoreError, Transaction, row, sql};

use crate::error::Error;

/// Changes to `rating_counts`.
#[derive(Default)]
pub struct CountChanges(BTreeMap<(String, i64), i64>);

impl CountChanges {
    pub fn add(&mut self, pool: &str, rating: i64, players: i64) {
        *self.0.entry((pool.to_owned(), rating)).or_default() += players;
    }

    /// Writes in key order, which rules out a deadlock over these shared rows.
    pub async fn write(mut self, transaction: &mut Transaction) -> Result<(), StoreError> {
        self.0.retain(|_, players| *players != 0);
        if !self.0.is_empty() {
            let rows = self.0.into_iter().map(|((pool, rating), players)| row![pool, rating, players]);
            let add =
                "ON CONFLICT (rating_pool, rounded) DO UPDATE SET players = rating_counts.players + excluded.players";
            transaction
                .execute(sql!("INSERT INTO rating_counts (rating_pool, rounded, players)").rows(rows).then(add))
                .await?;
        }
        Ok(())
    }
}

/// Puts a player on every leaderboard that they have a rating for, or takes them off.
pub async fn set_ranked(transaction: &mut Transaction, player_id: &str, ranked: bool) -> Result<(), StoreError> {
    let update = sql!(
        "UPDATE ratings SET ranked = $1 WHERE player_id = $2 AND ranked <> $1 RETURNING rating_pool, rounded",
        ranked,
        player_id
    );
    let mut counts = CountChanges::default();
    for (pool, rating) in transaction.fetch::<(String, i64)>(update).await? {
        counts.add(&pool, rating, if ranked { 1 } else { -1 });
    }
    counts.write(transaction).await
}

#[derive(Clone)]
pub struct Leaderboards {
    pub database: Database,
}

impl Leaderboards {
    pub async fn read(&self, pool: &str, viewer: Option<&str>, page: &Page) -> Result<GetLeaderboardResponse, Error> {
        let mut rest = ranked_in(pool);
        if let Some(after) = &page.after {
            let (rating, player_id) = after
                .split_once(' ')
                .and_then(|(rating, id)| Some((rating.parse::<i64>().ok()?, id)))
                .ok_or(Error::BadPageToken)?;
            rest = rest.then("AND (rounded, player_id) < (").value(rating).then(",").value(player_id).then(")");
        }
        let mut entries =
            self.entries(pool, rest.then("ORDER BY rounded DESC, player_id DESC LIMIT").value(page.limit())).await?;
        let next_page_token = page.close(&mut entries, |entry| format!("{} {}", entry.rating, entry.player_id));

        let my_entry = match viewer {
            Some(viewer) => self.entries(pool, ranked_in(pool).then("AND player_id =").value(viewer)).await?.pop(),
            None => None,
        };
        let total_players = wire::count(self.players_above(pool, i32::MIN).await?);
        Ok(GetLeaderboardResponse { entries, next_page_token, my_entry, total_players })
    }

    /// Runs a query that begins with [`ranked_in`] and gives the best first, and ranks its rows.
    async fn entries(&self, pool: &str, query: Sql) -> Result<Vec<LeaderboardEntry>, StoreError> {
        let entry = |(player_id, name, rating, games): (String, String, i64, i64)| LeaderboardEntry {
            rank: 0,
            player_id,
            name,
            rating: wire::count(rating),
            games: wire::count(games),
            provisional: elo::is_provisional(games),
        };
        let mut entries: Vec<_> = self.database.fetch(query).await?.into_iter().map(entry).collect();
        let Some((best, worst)) = entries.first().zip(entries.last()).map(|(best, worst)| (best.rating, worst.rating))
        else {
            return Ok(entries);
        };

        let between =
            "SELECT rounded, players FROM rating_counts WHERE rating_pool = $1 AND rounded > $2 AND rounded <= $3";
        let between: Vec<(i64, i64)> = self.database.fetch(sql!(between, pool, worst, best)).await?;
        let above = self.players_above(pool, best).await?;
        for entry in &mut entries {
            let better = between.iter().filter(|(rating, _)| *rating > entry.rating.into()).map(|(_, players)| players);
            entry.rank = wire::count(1 + above + better.sum::<i64>());
        }
        Ok(entries)
    }

    async fn players_above(&self, pool: &str, rating: i32) -> Result<i64, StoreError> {
        let sum = "SELECT CAST(COALESCE(SUM(players), 0) AS BIGINT) FROM rating_counts WHERE rating_pool = $1 AND rounded > $2";
        Ok(self.database.fetch_optional(sql!(sum, pool, rating)).await?.map_or(0, |(players,)| players))
    }
}

fn ranked_in(pool: &str) -> Sql {
    let read = "SELECT player_id, name, rounded, wins + losses + draws FROM ratings JOIN players ON id = player_id \
                WHERE ranked = 1 AND rating_pool = $1";
    sql!(read, pool)
}
