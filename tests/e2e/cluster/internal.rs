//! Who may call what on a service's own port, and what the gateway never passes on.

use std::net::SocketAddr;

use serde_json::json;
use turnhall_runtime::auth::{Secret, ServiceToken};
use turnhall_testkit::Port;

use crate::harness::cluster::SERVICE_KEY;
use crate::harness::{Deployment, GrpcReplies, Transport, Wire, http};

const INTERNAL: [(&str, &str); 4] = [
    ("accounts", "turnhall.internal.v1.InternalAccountService/GetRating"),
    ("accounts", "turnhall.internal.v1.InternalAccountService/RecordResults"),
    ("game-engine", "turnhall.internal.v1.InternalGameService/StartGames"),
    ("game-engine", "turnhall.internal.v1.InternalGameService/MakeBotMove"),
];

fn service_token(key: &str) -> String {
    ServiceToken::new(&Secret::new(key).unwrap()).header().replace("Bearer ", "")
}

/// Why an empty request was refused, if it was.
async fn refusal(address: SocketAddr, token: Option<&str>, name: &str) -> Option<String> {
    GrpcReplies::request(address, false, token, name, &[]).await.next().await.err().map(|refusal| refusal.reason)
}

async fn assert_only_the_service_token_opens(address: SocketAddr, name: &str, players_token: &str) {
    let another_clusters = service_token("the-service-key-of-some-other-cluster");
    for token in [None, Some(players_token), Some(SERVICE_KEY), Some(&another_clusters)] {
        assert_eq!(refusal(address, token, name).await.as_deref(), Some("TOKEN_INVALID"), "{name} with {token:?}");
    }
    assert_eq!(refusal(address, Some(&service_token(SERVICE_KEY)), name).await, None, "{name}");
}

async fn assert_out_of_reach(gateway: SocketAddr, name: &str) {
    let token = service_token(SERVICE_KEY);
    for transport in Transport::STREAMING {
        let empty: &[u8] = if transport.speaks_json() { b"{}" } else { b"" };
        let refusal = Wire::new(transport, gateway).with_token(token.clone()).call_with_bytes(name, empty).await;
        assert_eq!(refusal.unwrap_err().reason, "UNKNOWN_METHOD", "{name} over {transport:?}");
    }
    let response = http().post(format!("http://{gateway}/{name}")).bearer_auth(&token).json(&json!({})).send();
    assert_eq!(response.await.unwrap().status(), 404);
}

#[tokio::test]
async fn internal_rpcs_need_the_service_token_and_never_pass_the_gateway_even_with_it() {
    let mut cluster = Deployment::plan(1, "");
    cluster.restart().await;
    let player = cluster.guest().await;
    for (role, name) in INTERNAL {
        assert_only_the_service_token_opens(cluster.replica(role, 0).address(), name, &player.token()).await;
        assert_out_of_reach(cluster.address(), name).await;
    }
}

#[tokio::test]
async fn a_service_that_shares_the_gateways_process_takes_internal_calls_only_on_the_internal_port() {
    let mut cluster = Deployment::plan(1, "");
    let internal = Port::reserve();
    let (database_url, redis_url) = (cluster.postgres().url(), cluster.redis().url());
    cluster.processes.retain(|process| process.role != "game-engine");
    cluster.set("game-engine-url", &format!("http://{}", internal.address()));
    let both = cluster.replica("gateway", 0);
    both.set("roles", "gateway,game-engine");
    both.set("internal-listen", internal.address());
    both.set("database-url", database_url);
    both.set("redis-url", redis_url);
    cluster.restart().await;
    cluster.assert_it_works().await;

    let player = cluster.guest().await;
    for (_, name) in INTERNAL.iter().filter(|(role, _)| *role == "game-engine") {
        assert_only_the_service_token_opens(internal.address(), name, &player.token()).await;
        assert_out_of_reach(cluster.address(), name).await;
    }
}

#[tokio::test]
async fn each_service_checks_a_players_token_for_itself() {
    let mut cluster = Deployment::plan(1, "");
    cluster.restart().await;
    let (player, service_token) = (cluster.guest().await, service_token(SERVICE_KEY));
    for (role, name, request) in [
        ("accounts", "GetPlayer", json!({"playerId": "me"})),
        ("matchmaking", "JoinQueue", json!({"gameType": "chess"})),
        ("game-engine", "ListGames", json!({"playerId": "me"})),
        ("tournament", "ListTournaments", json!({"playerId": "me"})),
        ("ai-worker", "SuggestMove", json!({"gameType": "chess", "level": "easy"})),
    ] {
        let address = cluster.replica(role, 0).address();
        let call =
            async |token| Wire::new(Transport::Grpc, address).with_token(token).call(name, request.clone()).await;
        call(player.token()).await.expect(name);
        assert_eq!(call(service_token.clone()).await.unwrap_err().reason, "TOKEN_INVALID", "{name}");
    }
}
