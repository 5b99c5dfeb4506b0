//! Calls that are encoded once and sent many times, and what each flood is made of.

use std::sync::LazyLock;

use bytes::Bytes;
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage};
use serde_json::{Value, json};
use turnhall_sdk::Client;

use super::practice_board;

pub const ACCOUNT: (&str, &str) = ("flooder", "a long enough password");
static CONTRACTS: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(turnhall_proto::PUBLIC_DESCRIPTORS).unwrap());

#[derive(Clone)]
pub struct Call {
    pub method: String,
    pub json: String,
    /// As the body of a gRPC request.
    pub framed: Bytes,
}

impl Call {
    pub fn new(service: &str, name: &str, body: Value) -> Self {
        let service = CONTRACTS.get_service_by_name(&format!("turnhall.v1.{service}")).unwrap();
        let input = service.methods().find(|method| method.name() == name).unwrap().input();
        let message = DynamicMessage::deserialize(input, &body).unwrap().encode_to_vec();
        let framed = [&[0][..], &(message.len() as u32).to_be_bytes(), &message].concat().into();
        Self { method: format!("{}/{name}", service.full_name()), json: body.to_string(), framed }
    }

    pub fn as_websocket_frame(&self, id: usize) -> String {
        format!(r#"{{"id":"{id}","method":"{}","body":{}}}"#, self.method, self.json)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mix {
    Newcomers,
    SignIns,
    Moves,
}

impl Mix {
    /// The calls of one player, who makes them in turn, over and over.
    pub async fn calls(self, player: &Client) -> Vec<Call> {
        let login = Call::new("AccountService", "Login", json!({"name": ACCOUNT.0, "password": ACCOUNT.1}));
        match self {
            Self::SignIns => vec![login],
            // A repeat takes the way of a move up to the log, which it reads. New moves could not be sent at a fixed
            // rate, since each must wait for the one before.
            Self::Moves => {
                let game_id = practice_board(player, "tic-tac-toe").await.unwrap();
                vec![Call::new("GameService", "MakeMove", json!({"gameId": game_id, "moveNumber": 1, "move": "b2"}))]
            }
            Self::Newcomers => {
                let mut calls: Vec<_> = NEWCOMERS.iter().flat_map(|(share, call)| vec![call.clone(); *share]).collect();
                calls.push(login);
                fastrand::shuffle(&mut calls);
                calls
            }
        }
    }
}

/// In per cent. The rest is Login.
static NEWCOMERS: LazyLock<[(usize, Call); 6]> = LazyLock::new(|| {
    let practice = json!({"gameType": "chess", "seats": [{"playerId": "me"}, {"playerId": "me"}]});
    [
        (25, Call::new("GameService", "CreateGame", practice)),
        (25, Call::new("GameService", "ListGames", json!({"pageSize": 20}))),
        (20, Call::new("MatchmakingService", "JoinQueue", json!({"gameType": "chess"}))),
        (20, Call::new("AccountService", "CreateGuest", json!({}))),
        (7, Call::new("AccountService", "GetLeaderboard", json!({"ratingPool": "chess"}))),
        (2, Call::new("GameService", "ImportGames", json!({"text": "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"}))),
    ]
});
