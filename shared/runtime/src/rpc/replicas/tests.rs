use std::collections::BTreeSet;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tonic::Status;
use turnhall_proto::internal::v1::internal_game_service_client::InternalGameServiceClient;
use turnhall_testkit::until;

use super::{Health, Lookup, Replicas, Target, Use};
use crate::auth::{Secret, ServiceToken};
use crate::listener::{Audience, serve};
use crate::rpc::{Answer, Call, Format, Head, Method, Port, Service, private_routes};
use crate::{Lifecycle, Reason, health};

const READ: &str = "turnhall.v1.GameService/GetGame";
const WRITE: &str = "turnhall.v1.GameService/MakeMove";
/// Goes as plain gRPC, and the others over links.
const INTERNAL_WRITE: &str = "turnhall.internal.v1.InternalGameService/StartGames";

fn token() -> ServiceToken {
    ServiceToken::new(&Secret::new(&"k".repeat(32)).unwrap())
}

/// What befalls the next call that any replica gets.
#[derive(Clone, Copy, Debug)]
enum Fault {
    Crash,
    Refusal(Reason),
}

/// A service whose replicas listen on 127.0.0.x, and the name server that lists them.
#[derive(Clone, Default)]
struct Cluster {
    /// `None` fails the lookup.
    listed: Arc<Mutex<Option<Vec<SocketAddr>>>>,
    lookups: Arc<AtomicUsize>,
    fault: Arc<Mutex<Option<Fault>>>,
    calls: Arc<AtomicUsize>,
}

impl Cluster {
    async fn add(&self, number: u8) -> Lifecycle {
        let listener = TcpListener::bind((Ipv4Addr::new(127, 0, 0, number), 0)).await.unwrap();
        self.listed.lock().get_or_insert_default().push(listener.local_addr().unwrap());
        self.serve(number, listener)
    }

    fn serve(&self, number: u8, listener: TcpListener) -> Lifecycle {
        let lifecycle = Lifecycle::default();
        let (cluster, life) = (self.clone(), lifecycle.clone());
        let answer = move |_| {
            cluster.calls.fetch_add(1, Relaxed);
            let (fault, life) = (cluster.fault.lock().take(), life.clone());
            async move {
                match fault {
                    // A valid StartGamesResponse too.
                    None => Ok(Answer::Reply(vec![0x0A, 1, number].into())),
                    Some(Fault::Refusal(reason)) => Err(reason.because("no")),
                    Some(Fault::Crash) => {
                        life.abort();
                        std::future::pending().await
                    }
                }
            }
        };
        let routes = private_routes([(Service::GameEngine, Port::new(answer))].into(), &token(), &lifecycle);
        serve(listener, routes, Audience::Services, &lifecycle);
        lifecycle
    }

    fn client(&self) -> Replicas {
        let cluster = self.clone();
        let lookup: Lookup = Box::new(move |name| {
            assert_eq!(name, "engines:8080");
            cluster.lookups.fetch_add(1, Relaxed);
            Box::pin(std::future::ready(cluster.listed.lock().clone().ok_or(std::io::ErrorKind::NotFound.into())))
        });
        let targets = Target::parse_list("http://engines:8080").unwrap();
        Replicas::follow(Service::GameEngine, targets, lookup, Use::Links(token()), &Lifecycle::default())
    }

    async fn of_three() -> (Self, [Lifecycle; 3], Replicas) {
        let cluster = Self::default();
        let (servers, client) = ([cluster.add(1).await, cluster.add(2).await, cluster.add(3).await], cluster.client());
        await_spread(&client, &[1, 2, 3]).await;
        (cluster, servers, client)
    }
}

/// Returns the number of the replica that answered.
async fn call(client: &Replicas, name: &str, affinity: Option<u64>) -> Result<u8, Reason> {
    let reason = |status: Status| Reason::of(&status).unwrap();
    if name == INTERNAL_WRITE {
        let request = turnhall_proto::internal::v1::StartGamesRequest::default();
        let reply = InternalGameServiceClient::new(client.channel()).start_games(request).await.map_err(reason)?;
        return Ok(reply.into_inner().game_ids[0].as_bytes()[0]);
    }
    let call = Call { affinity, ..Call::new(Method::named(name), Head::new(None), "message".into(), Format::Json) };
    let Answer::Reply(reply) = client.port().call(call).await.map_err(reason)? else { panic!("a stream opened") };
    Ok(reply[2])
}

/// Waits until calls take turns among just these replicas.
async fn await_spread(client: &Replicas, replicas: &[u8]) {
    client.first_ready().await;
    until("calls to spread", async || {
        let mut answered = Vec::new();
        for _ in 0..replicas.len() * 4 {
            answered.push(call(client, READ, None).await.unwrap());
        }
        answered.sort();
        answered == replicas.iter().flat_map(|&replica| [replica; 4]).collect::<Vec<_>>()
    })
    .await;
}

#[tokio::test]
async fn calls_follow_the_name_from_none_to_one_to_three_and_back() {
    let cluster = Cluster::default();
    let client = cluster.client();
    assert_eq!(call(&client, READ, None).await, Err(Reason::Unavailable));
    cluster.add(1).await;
    await_spread(&client, &[1]).await;
    tokio::join!(cluster.add(2), cluster.add(3));
    await_spread(&client, &[1, 2, 3]).await;
    cluster.listed.lock().as_mut().unwrap().remove(0);
    await_spread(&client, &[2, 3]).await;
}

#[tokio::test]
async fn a_failed_lookup_keeps_the_last_answer() {
    let (cluster, _, client) = Cluster::of_three().await;
    *cluster.listed.lock() = None;
    cluster.lookups.store(0, Relaxed);
    until("a failed lookup to have its effect", async || cluster.lookups.load(Relaxed) >= 2).await;
    await_spread(&client, &[1, 2, 3]).await;
}

#[tokio::test]
async fn a_replica_that_is_not_ready_gets_calls_only_when_none_is() {
    let (_, servers, client) = Cluster::of_three().await;
    servers[0].set_obstacle("database", Some("waiting".into()));
    await_spread(&client, &[2, 3]).await;
    for server in &servers[1..] {
        server.shut_down(Duration::MAX).await;
    }
    await_spread(&client, &[1]).await;
}

#[tokio::test]
async fn no_write_fails_while_each_replica_restarts_in_turn() {
    let (cluster, servers, client) = Cluster::of_three().await;
    let restarts = async {
        for (number, server) in (1..).zip(servers) {
            server.shut_down(Duration::MAX).await;
            let address = cluster.listed.lock().as_ref().unwrap()[usize::from(number) - 1];
            cluster.serve(number, TcpListener::bind(address).await.unwrap());
            until("the replica to be used again", async || call(&client, READ, None).await == Ok(number)).await;
        }
    };
    let writes = futures_util::future::join_all((0..4).map(async |_| {
        loop {
            call(&client, WRITE, None).await.unwrap();
        }
    }));
    tokio::select! { () = restarts => {}, _ = writes => {} }
}

#[tokio::test]
async fn calls_with_one_key_prefer_one_replica_and_only_a_lost_replicas_keys_move() {
    let (_, servers, client) = Cluster::of_three().await;
    let homes = async || futures_util::future::try_join_all((0..100).map(|key| call(&client, READ, Some(key)))).await;
    let before = homes().await.unwrap();
    assert_eq!(BTreeSet::from_iter(&before).len(), 3);
    assert_eq!(homes().await.unwrap(), before);

    servers[0].abort();
    for (before, after) in before.into_iter().zip(homes().await.unwrap()) {
        assert_eq!(before == after, before != 1);
    }
}

#[tokio::test]
async fn a_call_is_tried_again_only_where_that_is_safe() {
    for (path, fault, outcome, tries) in [
        (READ, Fault::Crash, Ok(()), 2),
        (INTERNAL_WRITE, Fault::Crash, Ok(()), 2),
        (WRITE, Fault::Crash, Err(Reason::Unavailable), 1),
        (WRITE, Fault::Refusal(Reason::StartingUp), Ok(()), 2),
        (WRITE, Fault::Refusal(Reason::Unavailable), Err(Reason::Unavailable), 1),
        (READ, Fault::Refusal(Reason::Overloaded), Err(Reason::Overloaded), 1),
    ] {
        let (cluster, _, client) = Cluster::of_three().await;
        cluster.calls.store(0, Relaxed);
        *cluster.fault.lock() = Some(fault);
        let found = call(&client, path, None).await.map(drop);
        assert_eq!((found, cluster.calls.load(Relaxed)), (outcome, tries), "{path} {fault:?}");
    }
}

#[tokio::test]
async fn a_gateway_waits_while_a_service_has_only_replicas_without_links() {
    let (cluster, old) = (Cluster::default(), Lifecycle::default());
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    *cluster.listed.lock() = Some(vec![listener.local_addr().unwrap()]);
    serve(listener, health::routes(&old, Vec::new()), Audience::Services, &old);
    let client = cluster.client();
    assert!(client.upgraded(false).now_or_never().is_none());
    client.wait_until(|health| health == [Health::TooOld]).await;
    assert!(client.upgraded(false).now_or_never().is_none());
    cluster.add(2).await;
    client.upgraded(false).await;
    await_spread(&client, &[2]).await;
}

#[test]
fn only_plain_http_urls_are_taken() {
    for (urls, count) in [
        ("http://engines", Some(1)),
        ("http://a:1/, http://[::1]:2,http://127.0.0.1:3", Some(3)),
        ("", None),
        ("engines:8080", None),
        ("https://engines", None),
        ("http://engines/path", None),
        ("http://me:secret@engines", None),
        ("http://a,", None),
    ] {
        assert_eq!(Target::parse_list(urls).ok().map(|targets| targets.len()), count, "{urls}");
    }
}
