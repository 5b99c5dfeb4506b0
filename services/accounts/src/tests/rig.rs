use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use turnhall_proto::internal::v1::RatedResult;
use turnhall_proto::v1::{Player, Rating, Session};
use turnhall_runtime::Clock;
use turnhall_runtime::auth::{Identity, Secret, Signer, Verifier};
use turnhall_store::Database;
use turnhall_store::live::Bus;
use turnhall_testkit::Stores;

use crate::error::Error;
use crate::players::sanctions::Kind;
use crate::players::{GUEST, Viewer};
use crate::{Accounts, MIGRATIONS, Outside, Parts};

pub const ACCESS_TTL: Duration = Duration::from_secs(900);
pub const GRACE: Duration = Duration::from_secs(30);
pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);
pub const GUEST_TTL: Duration = DAY.saturating_mul(90);
pub const EVENT_RETENTION: Duration = DAY.saturating_mul(7);
pub const MOMENT: Duration = Duration::from_millis(1);
pub const PROVIDERS: [&str; 2] = ["one", "two"];

/// No test calls it.
pub fn issuer(provider: &str) -> String {
    format!("http://localhost/{provider}")
}

/// A replica's parts, and what they were handed.
pub(crate) struct Replica {
    accounts: Accounts,
    pub clock: Clock,
    pub database: Database,
    pub bus: Bus,
}

impl Deref for Replica {
    type Target = Accounts;

    fn deref(&self) -> &Accounts {
        &self.accounts
    }
}

/// Two replicas on one clock, with no bus between them.
pub(crate) async fn replicas(stores: &Stores) -> [Replica; 2] {
    let clock = Clock::manual();
    [stores.migrated(&MIGRATIONS).await, stores.database().await].map(|database| {
        let refresh_key = Secret::new(&"secret".repeat(10)).unwrap();
        let signer = Signer::new(&refresh_key);
        let (access_token_ttl, refresh_grace, guest_ttl) = (ACCESS_TTL, GRACE, GUEST_TTL);
        let bus = Bus::default();
        let providers =
            PROVIDERS.map(|name| format!("name={name},issuer={},client-id=id", issuer(name)).parse().unwrap());
        let parts = Parts {
            database: database.clone(),
            bus: bus.clone(),
            signer,
            refresh_key,
            access_token_ttl,
            refresh_grace,
            guest_ttl,
            event_retention: Some(EVENT_RETENTION),
            outside: Outside { providers: providers.into(), ..Default::default() },
        };
        Replica {
            accounts: Accounts::new(clock.clone(), parts, &Default::default()),
            clock: clock.clone(),
            database,
            bus,
        }
    })
}

/// A game of chess in which the first player made `score`.
pub fn result(game: impl ToString, players: [&str; 2], score: f64) -> RatedResult {
    RatedResult {
        game_id: game.to_string(),
        rating_pool: "chess".into(),
        player_ids: players.map(str::to_owned).into(),
        scores: vec![score, 1.0 - score],
        ..Default::default()
    }
}

impl Replica {
    pub async fn new_guest(&self) -> (Player, Session) {
        let guest = self.sign_in.new_guest().await.unwrap();
        (self.profiles.read(&guest.player_id, Viewer::Player(Some(&guest.player_id))).await.unwrap(), guest.session)
    }

    pub async fn set_banned(&self, id: &str, is_banned: bool) -> Result<(), Error> {
        self.sanctions.set(id, Kind::Ban, is_banned.then(Default::default), None).await
    }

    pub async fn ratings_of(&self, player: &str) -> Vec<Rating> {
        self.ratings.of_all(vec![player.to_owned()]).await.unwrap().remove(player).unwrap_or_default()
    }

    /// Rating, wins, losses and draws in chess.
    pub async fn standing(&self, player: &str) -> [i32; 4] {
        let chess = self.ratings_of(player).await.remove(0);
        assert_eq!(chess.games, chess.wins + chess.losses + chess.draws);
        [chess.rating, chess.wins, chess.losses, chess.draws]
    }

    pub async fn refreshed(&self, session: &Session) -> Result<Session, Error> {
        Ok(self.sessions.refresh(&session.refresh_token).await?.session)
    }

    /// Creates guests whose ids are easy to read.
    pub async fn enrol(&self, ids: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut transaction = self.database.begin().await.unwrap();
        for id in ids {
            self.players.insert(&mut transaction, id.as_ref(), GUEST).await.unwrap();
        }
        transaction.commit().await.unwrap();
    }

    pub fn caller(&self, session: &Session) -> Identity {
        let identity =
            Verifier::new(&[self.sessions.signer.public_key()], self.clock.clone()).verify(&session.access_token);
        Arc::into_inner(identity.unwrap()).unwrap()
    }
}
