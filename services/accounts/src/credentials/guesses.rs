//! Slows the guessing of one account's password, without letting a stranger lock its owner out.
//!
//! Each guesser has a small allowance of wrong passwords for each account. Addresses that have never signed in to the
//! account also share a larger one, which bounds a guesser who has many addresses.

use std::time::Duration;

use turnhall_domain::time::{Moment, millis};
use turnhall_runtime::Clock;
use turnhall_runtime::auth::Secret;
use turnhall_store::{Database, StoreError, Transaction, sql};

use crate::error::Error;

const FOR_EACH_GUESSER: Allowance = Allowance { name: "wrong-password", count: 10, interval: Duration::from_secs(60) };
const FOR_ALL_STRANGERS: Allowance =
    Allowance { name: "wrong-password-account", count: 30, interval: Duration::from_secs(4) };
const ADDRESS_MEMORY: Duration = Duration::from_secs(180 * 24 * 60 * 60);

/// `count` guesses may come at once, and one more is earned each `interval`.
#[derive(Clone, Copy)]
struct Allowance {
    name: &'static str,
    count: u32,
    interval: Duration,
}

/// Who is offering a password.
#[derive(Clone, Copy)]
pub enum Guesser<'a> {
    Address(&'a str),
    /// One of the account's own sessions.
    Session(&'a str),
}

pub struct Guesses {
    database: Database,
    clock: Clock,
    /// Hashes names and addresses, so that the tables hold neither.
    key: Secret,
}

impl Guesses {
    pub fn new(database: Database, clock: Clock, key: &Secret) -> Self {
        Self { database, clock, key: key.derive("wrong-passwords") }
    }

    /// Runs `check` of a password for `account`, unless there have been too many wrong ones. Without a guesser, rate
    /// limits are off.
    pub async fn allow(
        &self,
        account: &str,
        guesser: Option<Guesser<'_>>,
        check: impl Future<Output = Result<bool, Error>>,
    ) -> Result<bool, Error> {
        let Some(guesser) = guesser else { return check.await };
        let allowances = self.allowances(account, guesser).await?;
        // Each guess is charged first and refunded if it is right, so that guesses sent together cannot exceed the limit.
        self.charge(&allowances).await?;
        let outcome = check.await;
        if !matches!(outcome, Ok(false)) {
            self.refund(&allowances).await?;
        }
        outcome
    }

    /// Like [`Self::allow`], for a sign-in by email. `holders` gives the players who hold the email and have this
    /// password.
    ///
    /// An attacker can register with the email and a guessed password, so a match proves nothing. A guess is refunded,
    /// or exempt from the strangers' limit, only for a holder who has signed in from this address before. Such a holder
    /// is chosen first, and so learns nothing of the others. No step depends on who else holds the email.
    pub async fn choose<T>(
        &self,
        email: &str,
        address: Option<&str>,
        holders: impl Future<Output = Result<Vec<(String, T)>, Error>>,
    ) -> Result<Option<(String, T)>, Error> {
        let Some(address) = address else { return Ok(holders.await?.into_iter().next()) };
        let charged = [(self.hashed(email, address), FOR_EACH_GUESSER), (self.hashed(email, ""), FOR_ALL_STRANGERS)];
        self.charge(&charged[..1]).await?;
        let as_a_stranger = self.charge(&charged[1..]).await;
        let charged = &charged[..1 + usize::from(as_a_stranger.is_ok())];
        let mut holders = match holders.await {
            Ok(holders) => holders,
            Err(error) => return self.refund(charged).await.map_err(Error::from).and(Err(error)),
        };
        let known =
            sql!("SELECT player_id FROM known_addresses WHERE player_id IN").list(holders.iter().map(|it| &it.0));
        let known = known.then("AND key IN").list(holders.iter().map(|(id, _)| self.hashed(id, address)));
        let known: Vec<(String,)> = self.database.fetch(known).await?;
        match holders.iter().position(|(id, _)| known.iter().any(|known| known.0 == *id)) {
            Some(index) => Ok(self.refund(charged).await.map(|()| Some(holders.swap_remove(index)))?),
            None => as_a_stranger.map(|()| holders.into_iter().next()),
        }
    }

    async fn refund(&self, allowances: &[(String, Allowance)]) -> Result<(), StoreError> {
        for (key, Allowance { interval, .. }) in allowances {
            let refund = "UPDATE wrong_passwords SET clear_time = clear_time - $1 WHERE key = $2";
            self.database.execute(sql!(refund, millis(*interval), key)).await?;
        }
        Ok(())
    }

    /// Notes that the player has given their password from this address.
    pub async fn trust(&self, transaction: &mut Transaction, player_id: &str, address: &str) -> Result<(), StoreError> {
        let note = "INSERT INTO known_addresses (player_id, key, sign_in_time) VALUES ($1, $2, $3) \
                    ON CONFLICT (player_id, key) DO UPDATE SET sign_in_time = excluded.sign_in_time";
        transaction.execute(sql!(note, player_id, self.hashed(player_id, address), self.clock.now())).await.map(drop)
    }

    pub async fn forget_old(&self) -> Result<(), StoreError> {
        let now = self.clock.now();
        self.database.purge("wrong_passwords", "key", sql!("clear_time < $1", now)).await?;
        self.database.purge("known_addresses", "player_id, key", sql!("sign_in_time < $1", now - ADDRESS_MEMORY)).await
    }

    async fn allowances(&self, account: &str, guesser: Guesser<'_>) -> Result<Vec<(String, Allowance)>, StoreError> {
        let (Guesser::Address(who) | Guesser::Session(who)) = guesser;
        let own = self.hashed(account, who);
        let known = sql!("SELECT key FROM known_addresses WHERE player_id = $1 AND key = $2", account, &own);
        let is_stranger =
            matches!(guesser, Guesser::Address(_)) && self.database.fetch_optional::<(String,)>(known).await?.is_none();
        let shared = is_stranger.then(|| (self.hashed(account, ""), FOR_ALL_STRANGERS));
        Ok([(own, FOR_EACH_GUESSER)].into_iter().chain(shared).collect())
    }

    /// Takes one guess from every allowance, or from none.
    async fn charge(&self, allowances: &[(String, Allowance)]) -> Result<(), Error> {
        let charge = "INSERT INTO wrong_passwords (key, clear_time) VALUES ($1, $2) ON CONFLICT (key) DO UPDATE \
                      SET clear_time = CASE WHEN wrong_passwords.clear_time > $3 THEN wrong_passwords.clear_time + $4 \
                      ELSE excluded.clear_time END RETURNING clear_time";
        let (now, mut transaction) = (self.clock.now(), self.database.begin().await?);
        for &(ref key, Allowance { name, count, interval }) in allowances {
            let charged = transaction.fetch_optional(sql!(charge, key, now + interval, now, millis(interval))).await?;
            let wait = charged.map_or(now, |(time,)| Moment(time)).since(now + interval * count);
            if !wait.is_zero() {
                return Err(Error::TooManyGuesses { limit: name, wait });
            }
        }
        Ok(transaction.commit().await?)
    }

    fn hashed(&self, account: &str, who: &str) -> String {
        self.key.derive(&format!("{account} {who}")).expose().to_owned()
    }
}

pub async fn forget_addresses(transaction: &mut Transaction, player_id: &str) -> Result<(), StoreError> {
    transaction.execute(sql!("DELETE FROM known_addresses WHERE player_id = $1", player_id)).await.map(drop)
}
