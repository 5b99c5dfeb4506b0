//! Players who come once, on connections of their own, and leave in good order or without a word.

use std::net::SocketAddr;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use turnhall_sdk::{Result, v1};

use super::calls::Call;
use super::lines::websocket;
use super::{guest, practice_board};

const STAY: Duration = Duration::from_secs(5);
/// The pages that SQLite's writer keeps are 16 MB, and each message is 2 kB.
const FILLING_CHATS: usize = 10;
const MESSAGES_IN_A_CHAT: usize = 900;

pub async fn visit(gateway: SocketAddr, number: usize) -> Result<()> {
    let player = guest(gateway).await?;
    let game_id = practice_board(&player, "chess").await?;
    let _notifications = player.watch(v1::WatchNotificationsRequest::default()).await?;
    let _game = player.watch_game(&game_id).await?;

    let mut socket = websocket(TcpStream::connect(gateway).await.unwrap()).await;
    for (id, name) in ["WatchGame", "WatchChat", "GetGame"].into_iter().enumerate() {
        let call = Call::new("GameService", name, json!({"gameId": game_id}));
        socket.send(Message::text(call.as_websocket_frame(id))).await.unwrap();
    }
    socket.next().await.unwrap().unwrap();

    let (move_number, r#move) = (1, "e4".into());
    player.call(v1::MakeMoveRequest { game_id: game_id.clone(), move_number, r#move, ..Default::default() }).await?;
    player.call(v1::SendChatMessageRequest { game_id, text: "Hello".into(), ..Default::default() }).await?;
    tokio::time::sleep(STAY).await;
    match number % 8 {
        0 => return player.logout().await,
        1 => drop(player.call(v1::DeletePlayerRequest { player_id: "me".into(), ..Default::default() }).await?),
        // The ticket is abandoned, and so is the game if it finds one.
        2 => drop(player.call(v1::JoinQueueRequest { game_type: "mnk-9x9-4".into(), ..Default::default() }).await?),
        3 => drop(player.watch(v1::WatchLobbyRequest::default()).await?.message().await?),
        4 => drop(player.call(v1::ListGamesRequest::default()).await?),
        5 => socket.close(None).await.unwrap(),
        _ => {}
    }
    Ok(())
}

/// Writes more than SQLite's cache holds, which play at a modest pace would take the whole run to do.
pub async fn fill_page_cache(gateway: SocketAddr) -> Result<()> {
    let player = guest(gateway).await?;
    for _ in 0..FILLING_CHATS {
        let game_id = practice_board(&player, "chess").await?;
        let message = v1::SendChatMessageRequest { game_id, text: "🎲".repeat(500), ..Default::default() };
        for _ in 0..MESSAGES_IN_A_CHAT {
            player.call(message.clone()).await?;
        }
    }
    Ok(())
}
