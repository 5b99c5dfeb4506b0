//! boardgame.io: its lobby over HTTP, and Socket.IO. A player keeps one socket from game to game.

use serde_json::{Value, json};
use tokio::time::Instant;
use turnhall_bench::{Arrivals, Failure, Result, Table};

use super::wire::{Wire, both_receive};
use super::{Lobby, cell, text};

const SEATS: [&str; 2] = ["0", "1"];

pub struct BoardgameTable {
    lobby: Lobby,
    players: [Wire; 2],
    match_id: String,
    credentials: [String; 2],
}

impl BoardgameTable {
    pub async fn connect(lobby: &Lobby) -> Result<Self> {
        let player = async || {
            let url = format!("ws://{}/socket.io/?EIO=4&transport=websocket", lobby.address);
            let mut wire = Wire::connect(url).await?;
            wire.receive(b"0").await?;
            wire.send("40/tic-tac-toe,");
            wire.receive(b"40").await.map(|_| wire)
        };
        let players = [player().await?, player().await?];
        Ok(Self { lobby: lobby.clone(), players, match_id: String::new(), credentials: Default::default() })
    }

    fn emit(&self, seat: usize, event: Value) {
        self.players[seat].send(format!("42/tic-tac-toe,{event}"));
    }
}

impl Table for BoardgameTable {
    async fn start(&mut self) -> Result<()> {
        let created = self.lobby.post("games/tic-tac-toe/create", json!({"numPlayers": 2})).await?;
        self.match_id = text(&created, "matchID")?.to_owned();
        // In turn, since each of these rewrites the whole of the match's metadata.
        for (seat, id) in SEATS.into_iter().enumerate() {
            let path = format!("games/tic-tac-toe/{}/join", self.match_id);
            let joined = self.lobby.post(&path, json!({"playerID": id, "playerName": id})).await?;
            self.credentials[seat] = text(&joined, "playerCredentials")?.to_owned();
        }
        for (seat, id) in SEATS.into_iter().enumerate() {
            self.emit(seat, json!(["sync", self.match_id, id, self.credentials[seat], 2]));
            self.players[seat].receive(br#"42/tic-tac-toe,["sync""#).await?;
        }
        Ok(())
    }

    async fn play(&mut self, index: usize, text: &str, _: Instant) -> Result<Arrivals> {
        let (seat, id) = (index % 2, SEATS[index % 2]);
        let payload =
            json!({"type": "mark", "args": [cell(text)], "playerID": id, "credentials": self.credentials[seat]});
        self.emit(seat, json!(["update", {"type": "MAKE_MOVE", "payload": payload}, index, self.match_id, id]));
        let (arrivals, state) = both_receive(&mut self.players, seat, br#"42/tic-tac-toe,["update""#).await?;
        match String::from_utf8_lossy(&state).contains(r#""gameover":"#) == (index == 8) {
            true => Ok(arrivals),
            false => Err(Failure::unexpected("The result did not come with the ninth move.")),
        }
    }

    async fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}
