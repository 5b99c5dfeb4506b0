//! Colyseus as its own client speaks to it: a seat is reserved over HTTP, and each room has its own WebSocket.

use serde_json::json;
use tokio::time::Instant;
use turnhall_bench::{Arrivals, Failure, Result, Table};

use super::wire::{Wire, both_receive};
use super::{Lobby, cell, text};

const JOIN: u8 = 10;
const LEAVE: u8 = 12;
/// A message to the room, whose type is the MessagePack string `move`.
const MOVE: &[u8] = b"\x0d\xa4move";
const STATE: u8 = 14;
const PATCH: u8 = 15;

pub struct ColyseusTable {
    lobby: Lobby,
    players: Option<[Wire; 2]>,
}

impl ColyseusTable {
    pub fn new(lobby: &Lobby) -> Self {
        Self { lobby: lobby.clone(), players: None }
    }

    async fn enter(&self, seat: &serde_json::Value) -> Result<Wire> {
        let [process, room, session] = ["processId", "roomId", "sessionId"].map(|field| text(seat, field));
        let url = format!("ws://{}/{}/{}?sessionId={}", self.lobby.address, process?, room?, session?);
        let mut wire = Wire::connect(url).await?;
        wire.receive(&[JOIN]).await?;
        wire.send(vec![JOIN]);
        wire.receive(&[STATE]).await.map(|_| wire)
    }
}

impl Table for ColyseusTable {
    async fn start(&mut self) -> Result<()> {
        let first = self.lobby.post("matchmake/create/tic-tac-toe", json!({})).await?;
        let join = format!("matchmake/joinById/{}", text(&first, "roomId")?);
        // Whoever enters first moves first.
        let (host, second) = tokio::try_join!(self.enter(&first), self.lobby.post(&join, json!({})))?;
        self.players = Some([host, self.enter(&second).await?]);
        Ok(())
    }

    async fn play(&mut self, index: usize, text: &str, _: Instant) -> Result<Arrivals> {
        let players = self.players.as_mut().expect("a game");
        players[index % 2].send([MOVE, &[cell(text)]].concat());
        let (arrivals, patch) = both_receive(players, index % 2, &[PATCH]).await?;
        match patch.windows(4).any(|bytes| bytes == b"over") == (index == 8) {
            true => Ok(arrivals),
            false => Err(Failure::unexpected("The result did not come with the ninth move.")),
        }
    }

    async fn finish(&mut self) -> Result<()> {
        let mut players = self.players.take().expect("a game");
        players.iter().for_each(|wire| wire.send(vec![LEAVE]));
        for wire in &mut players {
            wire.closed().await;
        }
        Ok(())
    }
}
