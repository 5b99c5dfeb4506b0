use std::sync::Arc;
use std::time::Duration;

use tonic::Status;
use turnhall_proto::internal::v1::RatedResult;
use turnhall_proto::v1::Session;
use turnhall_runtime::Clock;
use turnhall_runtime::auth::{Caller, Secret, Signer, Verifier};
use turnhall_testkit::Stores;

use crate::players::GUEST;
use crate::{Accounts, MIGRATIONS, Parts};

pub const ACCESS_TTL: Duration = Duration::from_secs(900);
pub const GRACE: Duration = Duration::from_secs(30);
pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);
pub const GUEST_TTL: Duration = DAY.saturating_mul(90);
pub const MOMENT: Duration = Duration::from_millis(1);

/// Two replicas on one clock, with no bus between them.
pub async fn replicas(stores: &Stores) -> [Arc<Accounts>; 2] {
    let clock = Clock::manual();
    [stores.migrated(&MIGRATIONS).await, stores.database().await].map(|database| {
        let refresh_key = Secret::new(&"secret".repeat(10)).unwrap();
        let signer = Signer::new(&refresh_key);
        let (access_token_ttl, refresh_grace, guest_ttl) = (ACCESS_TTL, GRACE, GUEST_TTL);
        Accounts::new(
            clock.clone(),
            Parts {
                database,
                bus: Default::default(),
                signer,
                refresh_key,
                access_token_ttl,
                refresh_grace,
                guest_ttl,
            },
        )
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

impl Accounts {
    /// Rating, wins, losses and draws in chess.
    pub async fn standing(&self, player: &str) -> [i32; 4] {
        let chess = self.ratings_of(player).await.unwrap().remove(0);
        assert_eq!(chess.games, chess.wins + chess.losses + chess.draws);
        [chess.rating, chess.wins, chess.losses, chess.draws]
    }

    pub async fn refreshed(&self, session: &Session) -> Result<Session, Status> {
        Ok(self.refresh(&session.refresh_token).await?.1)
    }

    /// Creates guests whose ids are easy to read.
    pub async fn enrol(&self, ids: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut transaction = self.parts.database.begin().await.unwrap();
        for id in ids {
            self.insert_player(&mut transaction, id.as_ref(), GUEST).await.unwrap();
        }
        transaction.commit().await.unwrap();
    }

    pub fn caller(&self, session: &Session) -> Caller {
        let identity =
            Verifier::new(&[self.parts.signer.public_key()], self.clock.clone()).verify(&session.access_token);
        Arc::into_inner(identity.unwrap()).unwrap().into()
    }
}
