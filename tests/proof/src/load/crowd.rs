//! Thousands of clients that do not read, and of connections that do nothing, beside running games.

use std::net::SocketAddr;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt, stream};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};
use tokio_tungstenite::tungstenite::Message;
use turnhall_testkit::eventually;

use super::calls::Call;
use super::gauges::Gauges;
use super::lines::{http2, start_grpc, websocket};
use super::tables::{LONG_GAME, Tables, long_games_move};
use super::{Findings, guest, practice_board};
use crate::rig::Rig;

/// Their events are more than a server queues for a reader.
const BACKLOG_MOVES: i32 = 200;
/// So that all have come before the server drops the first.
const ARRIVING_AT_ONCE: usize = 16;
const ALONE: Duration = Duration::from_secs(3);
const TOGETHER: Duration = Duration::from_secs(8);
/// The kernel's buffers may take a whole backlog. Then it is the third unanswered ping, at 45 s, that ends a reader.
const SLOWEST_DROP: Duration = Duration::from_secs(55);
const SLOWEST_MOVE: Duration = Duration::from_millis(250);
const MOST_KIB_FOR_EACH: f64 = 150.0;

/// There are `size` slow readers and `size` idle connections, each in two kinds.
pub async fn run(rig: &Rig, gauges: &Gauges, size: usize, findings: &mut Findings) {
    let gateways = rig.addresses();
    let (backlog, tables) = (long_game(gateways[0]).await, Tables::start(&gateways).await);
    let start = Instant::now();
    sleep(ALONE).await;
    let (memory_before, mut crowd) = (gauges.peaks().iter().sum::<f64>(), JoinSet::new());
    let places = gateways.iter().cycle().zip(tables.game_ids.iter().cycle());
    let backlog = &backlog;
    let arrivals = stream::iter(places.take(size / 2)).map(async |(&gateway, game_id)| {
        let watch = |game_id| Call::new("GameService", "WatchGame", json!({"gameId": game_id, "afterSequence": 0}));
        let watches = [watch(backlog), watch(game_id)];
        let slow = (slow_websocket(gateway, &watches).await, slow_grpc(gateway, &watches).await);
        let mut idle = websocket(TcpStream::connect(gateway).await.unwrap()).await;
        idle.send(Message::text(r#"{"id": "1", "cancel": true}"#)).await.unwrap();
        (idle, (slow, idle_http(gateway).await))
    });
    let mut arrivals = arrivals.buffer_unordered(ARRIVING_AT_ONCE);
    while let Some((mut idle, unread)) = arrivals.next().await {
        crowd.spawn(keep(unread));
        // Reading answers the pings.
        crowd.spawn(async move { while idle.next().await.is_some_and(|frame| frame.is_ok()) {} });
    }
    drop(arrivals);
    let gathered = Instant::now();
    sleep(TOGETHER).await;
    let connections = gauges.total("turnhall_connections").await;

    let periods = [start..start + ALONE, start + ALONE..gathered, gathered..gathered + TOGETHER];
    let [alone, arriving, together] = tables.finish(periods, findings).await;
    let finding = format!("{size} slow readers and {size} idle clients came, making {connections} connections");
    findings.require(connections >= 2.0 * size as f64, finding);
    println!("         moves before they came: {alone}");
    let finding = format!("while they came, in {:.1?}: {arriving}", gathered - start - ALONE);
    findings.require(arriving.are_within(99, 4 * SLOWEST_MOVE), finding);
    findings.require(together.are_within(99, SLOWEST_MOVE), format!("with all of them there: {together}"));

    // The two streams of each gRPC reader are left, since those have a minute.
    while gauges.total("turnhall_streams").await > size as f64 && gathered.elapsed() < SLOWEST_DROP {
        sleep(Duration::from_secs(1)).await;
    }
    let (left, waited) = (gauges.total("turnhall_streams").await, gathered.elapsed());
    let finding = format!("{left} streams were left after {waited:.0?}, of which the gRPC readers had {size}");
    findings.require(gathered.elapsed() < SLOWEST_DROP, finding);
    let growth = gauges.peaks().iter().sum::<f64>() - memory_before;
    let each = growth * 1024.0 / (2 * size) as f64;
    findings.require(each <= MOST_KIB_FOR_EACH, format!("memory grew by {growth:.0} MiB, or {each:.0} KiB for each"));
}

async fn long_game(gateway: SocketAddr) -> String {
    let player = guest(gateway).await.unwrap();
    let game_id = practice_board(&player, LONG_GAME).await.unwrap();
    for number in 1..=BACKLOG_MOVES {
        player.call(long_games_move(&game_id, number)).await.unwrap();
    }
    game_id
}

async fn keep<T>(_connection: T) {
    std::future::pending().await
}

async fn slow_websocket(gateway: SocketAddr, watches: &[Call]) -> impl Send + use<> {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(1024).unwrap();
    let mut socket = websocket(socket.connect(gateway).await.unwrap()).await;
    for (id, watch) in watches.iter().enumerate() {
        socket.send(Message::text(watch.as_websocket_frame(id))).await.unwrap();
    }
    socket
}

async fn slow_grpc(gateway: SocketAddr, watches: &[Call]) -> impl Send + use<> {
    let mut connection = http2(TcpStream::connect(gateway).await.unwrap(), 1024).await.unwrap();
    let mut unread = Vec::new();
    for watch in watches {
        // The whole crowd has one address, and so is a heavy caller.
        let open = async || {
            let response = start_grpc(&mut connection, gateway, watch, None).unwrap().await.unwrap();
            response.headers().get("grpc-message").is_none().then_some(response)
        };
        unread.push(eventually("a watch to be let in", open).await);
    }
    (connection, unread)
}

async fn idle_http(gateway: SocketAddr) -> TcpStream {
    let mut socket = TcpStream::connect(gateway).await.unwrap();
    socket.write_all(b"GET /healthz HTTP/1.1\r\nhost: turnhall\r\n\r\n").await.unwrap();
    socket.read_u8().await.unwrap();
    socket
}
