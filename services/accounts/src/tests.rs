use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tonic::{Request, Status};
use turnhall_proto::internal::v1::RatedResult;
use turnhall_proto::v1::account_service_server::AccountService;
use turnhall_proto::v1::{GetPlayerRequest, RefreshSessionRequest, Session};
use turnhall_runtime::auth::{Secret, Signer, Verifier};
use turnhall_runtime::{Clock, Reason};
use turnhall_store::sql;
use turnhall_testkit::{Stores, from_player, on_both_back_ends, refusal};

use crate::{Accounts, MIGRATIONS, Parts};

const ACCESS_TTL: Duration = Duration::from_secs(900);
const GRACE: Duration = Duration::from_secs(30);
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const MOMENT: Duration = Duration::from_millis(1);

/// Two replicas on one clock.
async fn replicas(stores: &Stores) -> [Arc<Accounts>; 2] {
    let clock = Clock::manual();
    [stores.migrated(&MIGRATIONS).await, stores.database().await].map(|database| {
        let signer = Signer::new(&Secret::new(&"secret".repeat(10)).unwrap());
        let parts = Parts { database, signer, access_token_ttl: ACCESS_TTL, refresh_grace: GRACE };
        Arc::new(Accounts { clock: clock.clone(), parts })
    })
}

/// A game of chess in which the first player made `score`.
fn result(game: impl ToString, players: [&str; 2], score: f64) -> RatedResult {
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
    async fn standing(&self, player: &str) -> [i32; 4] {
        let chess = self.ratings_of(player).await.unwrap().remove(0);
        assert_eq!(chess.games, chess.wins + chess.losses + chess.draws);
        [chess.rating, chess.wins, chess.losses, chess.draws]
    }

    async fn refreshed(&self, session: &Session) -> Result<Session, Status> {
        let request = RefreshSessionRequest { refresh_token: session.refresh_token.clone(), ..Default::default() };
        Ok(self.refresh_session(Request::new(request)).await?.into_inner().session.unwrap())
    }
}

on_both_back_ends!(
    a_result_counts_once_however_it_is_repeated,
    a_result_that_reaches_two_replicas_at_once_counts_once,
    each_of_a_players_simultaneous_results_builds_on_the_one_before,
    k_falls_from_40_to_20_after_30_games_in_a_pool,
    a_guest_can_be_read_on_any_replica_and_has_a_token_that_expires,
    two_tabs_refresh_together_and_both_keep_working,
    a_token_reused_after_the_grace_revokes_its_session_alone,
    a_session_that_is_not_refreshed_expires_and_is_forgotten,
);

async fn a_result_counts_once_however_it_is_repeated(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    let (first, second) = (result(1, ["ann", "bob"], 1.0), result(2, ["cy", "di"], 0.5));
    for delivery in [vec![], vec![first.clone(); 2], vec![first.clone()], vec![first, second]] {
        accounts.record(&delivery).await.unwrap();
    }
    for (player, standing) in [("ann", [1520, 1, 0, 0]), ("bob", [1480, 0, 1, 0]), ("cy", [1500, 0, 0, 1])] {
        assert_eq!(accounts.standing(player).await, standing);
    }
}

async fn a_result_that_reaches_two_replicas_at_once_counts_once(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    for game in 0..30 {
        let (winner, loser) = (format!("winner{game}"), format!("loser{game}"));
        let delivery = [result(game, [&winner, &loser], 1.0)];
        tokio::try_join!(one.record(&delivery), other.record(&delivery)).unwrap();
        assert_eq!([one.standing(&winner).await, one.standing(&loser).await], [[1520, 1, 0, 0], [1480, 0, 1, 0]]);
    }
}

async fn each_of_a_players_simultaneous_results_builds_on_the_one_before(stores: Stores) {
    let replicas = replicas(&stores).await;
    // In both seat orders, which would deadlock if rows were locked in seat order.
    let record = async |game: usize| {
        let opponent = ["ann", "bob", "zoe"][game % 3];
        let won = if game < 15 { result(game, ["max", opponent], 1.0) } else { result(game, [opponent, "max"], 0.0) };
        replicas[game % 2].record(&[won]).await.unwrap();
    };
    join_all((0..30).map(|turn| record(turn * 7 % 30))).await;

    let history =
        sql!("SELECT rating_before, rating_after FROM rating_changes WHERE player_id = 'max' ORDER BY number");
    let history: Vec<(f64, f64)> = replicas[0].parts.database.fetch(history).await.unwrap();
    assert!(history.windows(2).all(|games| games[0].1 == games[1].0), "{history:?}");
    assert_eq!(replicas[0].standing("max").await, [history[29].1.round() as i32, 30, 0, 0]);
}

async fn k_falls_from_40_to_20_after_30_games_in_a_pool(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    let draws = (0..29).map(|game| result(game, ["ann", "bob"], 0.5)).chain([result(29, ["bob", "cy"], 0.5)]);
    accounts.record(&draws.collect::<Vec<_>>()).await.unwrap();
    accounts.record(&[result(30, ["ann", "bob"], 1.0)]).await.unwrap();
    assert_eq!([accounts.standing("ann").await, accounts.standing("bob").await], [[1520, 1, 0, 29], [1490, 0, 1, 30]]);

    assert_eq!(accounts.rating_in("bob", "gomoku").await.unwrap(), 1500);
    accounts.record(&[RatedResult { rating_pool: "gomoku".into(), ..result(31, ["ann", "bob"], 1.0) }]).await.unwrap();
    assert_eq!(accounts.rating_in("bob", "gomoku").await.unwrap(), 1480);
}

async fn a_guest_can_be_read_on_any_replica_and_has_a_token_that_expires(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    let (guest, session) = one.new_guest().await.unwrap();
    let read = |id: &str| other.get_player(from_player(&guest.id, GetPlayerRequest { player_id: id.into() }));
    assert_eq!(read("me").await.unwrap().into_inner().player.unwrap(), guest);
    for id in ["nobody", "", "nul\0"] {
        assert_eq!(refusal(read(id).await), Reason::PlayerNotFound);
    }

    let verifier = Verifier::new(&[other.parts.signer.public_key()], one.clock.clone());
    one.clock.advance(ACCESS_TTL - MOMENT);
    assert_eq!(verifier.verify(&session.access_token).unwrap().player_id, guest.id);
    one.clock.advance(Duration::from_secs(1));
    assert_eq!(refusal(verifier.verify(&session.access_token)), Reason::TokenExpired);
}

async fn two_tabs_refresh_together_and_both_keep_working(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    let (_, first) = one.new_guest().await.unwrap();
    let mut tabs = (first.clone(), first);
    for _ in 0..3 {
        tabs = tokio::try_join!(one.refreshed(&tabs.0), other.refreshed(&tabs.1)).unwrap();
        assert_ne!(tabs.0.refresh_token, tabs.1.refresh_token);
        one.clock.advance(DAY);
    }
}

async fn a_token_reused_after_the_grace_revokes_its_session_alone(stores: Stores) {
    let [one, other] = replicas(&stores).await;
    let ((_, first), (_, bystander)) = (one.new_guest().await.unwrap(), one.new_guest().await.unwrap());
    // A reply that is lost starts no grace.
    one.refreshed(&first).await.unwrap();
    one.clock.advance(DAY);
    let second = one.refreshed(&first).await.unwrap();
    let third = one.refreshed(&second).await.unwrap();

    one.clock.advance(GRACE - MOMENT);
    other.refreshed(&first).await.unwrap();
    one.clock.advance(MOMENT);
    for session in [&first, &third] {
        assert_eq!(refusal(other.refreshed(session).await), Reason::SessionRevoked);
    }
    one.refreshed(&bystander).await.unwrap();
}

async fn a_session_that_is_not_refreshed_expires_and_is_forgotten(stores: Stores) {
    let [accounts, _] = replicas(&stores).await;
    let ((_, idle), (_, active)) = (accounts.new_guest().await.unwrap(), accounts.new_guest().await.unwrap());
    accounts.clock.advance(DAY * 179);
    let active = accounts.refreshed(&active).await.unwrap();
    accounts.clock.advance(DAY);
    for session in [idle, Session::default()] {
        assert_eq!(refusal(accounts.refreshed(&session).await), Reason::TokenInvalid);
    }

    accounts.clone().forget_expired_sessions().await.unwrap();
    let left = sql!("SELECT (SELECT count(*) FROM sessions), (SELECT count(*) FROM refresh_tokens)");
    assert_eq!(accounts.parts.database.fetch::<(i64, i64)>(left).await.unwrap(), [(1, 1)]);
    accounts.refreshed(&active).await.unwrap();
}
