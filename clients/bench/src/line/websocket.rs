use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::Mutex;

use super::socket::{Replies, Socket};
use super::{Feed, Line, Seen};
use crate::{Failure, Result};

pub struct WebSocket {
    socket: Socket<Box<Reply>>,
    refresh_token: Mutex<String>,
}

/// What the load test reads of any reply.
#[derive(Deserialize)]
struct Reply {
    game: Option<Game>,
    event: Option<Event>,
    session: Option<Session>,
    ticket: Option<Ticket>,
}

#[derive(Deserialize)]
struct Game {
    id: String,
    sequence: i32,
    moves: Vec<String>,
    result: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    sequence: i32,
    move_count: usize,
    r#move: Option<Move>,
    result: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Move {
    r#move: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Session {
    access_token: String,
    refresh_token: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Ticket {
    id: String,
    game_id: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MakeMove<'a> {
    game_id: &'a str,
    move_number: usize,
    r#move: &'a str,
}

impl WebSocket {
    pub async fn connect(server: &str) -> Result<Self> {
        Ok(Self { socket: Socket::connect(server).await?, refresh_token: Mutex::default() })
    }

    /// Returns the first reply, and the rest.
    async fn open(&self, method: &str, body: impl Serialize) -> Result<(Box<Reply>, Replies<Box<Reply>>)> {
        let body = serde_json::to_string(&body).map_err(Failure::unexpected)?;
        match self.open_once(method, &body).await {
            Err(failure) if failure.reason == "TOKEN_EXPIRED" => {
                let mut token = self.refresh_token.lock().await;
                let refresh = json!({"refreshToken": *token}).to_string();
                *token = self.begin(self.open_once("AccountService/RefreshSession", &refresh).await?.0).await?;
                self.open_once(method, &body).await
            }
            outcome => outcome,
        }
    }

    async fn open_once(&self, method: &str, body: &str) -> Result<(Box<Reply>, Replies<Box<Reply>>)> {
        let mut replies = self.socket.send(format_args!(r#""method":"turnhall.v1.{method}","body":{body}"#));
        Ok((required(replies.next().await?)?, replies))
    }

    async fn call(&self, method: &str, body: impl Serialize) -> Result<Box<Reply>> {
        Ok(self.open(method, body).await?.0)
    }

    /// Signs in with a reply's session, and returns its refresh token.
    async fn begin(&self, reply: Box<Reply>) -> Result<String> {
        let Session { access_token, refresh_token } = required(reply.session)?;
        let mut replies = self.socket.send(format_args!(r#""token":{}"#, json!(access_token)));
        replies.next().await.map(|_| refresh_token)
    }
}

#[async_trait]
impl Line for WebSocket {
    async fn sign_in_as_guest(&self) -> Result<()> {
        let token = self.begin(self.call("AccountService/CreateGuest", json!({})).await?).await?;
        *self.refresh_token.lock().await = token;
        Ok(())
    }

    async fn create_game(&self, game_type: &str, bot: Option<&str>) -> Result<String> {
        let request = match bot {
            Some(bot) => json!({"gameType": game_type, "seats": [{"playerId": "me"}, {"bot": bot}]}),
            None => json!({"gameType": game_type}),
        };
        Ok(required(self.call("GameService/CreateGame", request).await?.game)?.id)
    }

    async fn join_game(&self, id: &str) -> Result<()> {
        self.call("GameService/JoinGame", json!({"gameId": id})).await.map(drop)
    }

    async fn watch_game(&self, id: &str) -> Result<Feed> {
        let (first, rest) = self.open("GameService/WatchGame", json!({"gameId": id})).await?;
        let rest = stream::try_unfold(rest, async |mut rest| {
            while let Some(reply) = rest.next().await? {
                if let Some(seen) = reply.seen() {
                    return Ok(Some((seen, rest)));
                }
            }
            Ok(None)
        });
        Ok(stream::iter(first.seen().map(Ok)).chain(rest).boxed())
    }

    async fn make_move(&self, id: &str, number: usize, text: &str) -> Result<()> {
        self.call("GameService/MakeMove", MakeMove { game_id: id, move_number: number, r#move: text }).await.map(drop)
    }

    async fn resign(&self, id: &str) -> Result<()> {
        self.call("GameService/Resign", json!({"gameId": id})).await.map(drop)
    }

    async fn moves_of(&self, id: &str) -> Result<Vec<String>> {
        Ok(required(self.call("GameService/GetGame", json!({"gameId": id})).await?.game)?.moves)
    }

    async fn join_queue(&self, game_type: &str) -> Result<String> {
        Ok(required(self.call("MatchmakingService/JoinQueue", json!({"gameType": game_type})).await?.ticket)?.id)
    }

    async fn await_match(&self, ticket_id: &str) -> Result<String> {
        let (mut last, mut rest) = self.open("MatchmakingService/WatchTicket", json!({"ticketId": ticket_id})).await?;
        while let Some(change) = rest.next().await? {
            last = change;
        }
        Ok(required(last.ticket)?.game_id)
    }

    async fn leave_queue(&self, ticket_id: &str) -> Result<()> {
        self.call("MatchmakingService/LeaveQueue", json!({"ticketId": ticket_id})).await.map(drop)
    }
}

impl Reply {
    fn seen(self) -> Option<Seen> {
        match (self.game, self.event) {
            (Some(Game { sequence, moves, result, .. }), _) => {
                Some(Seen { sequence, moves: moves.len(), text: None, is_over: result.is_some() })
            }
            (_, Some(Event { sequence, move_count, r#move, result })) => {
                Some(Seen { sequence, moves: move_count, text: r#move.map(|it| it.r#move), is_over: result.is_some() })
            }
            _ => None,
        }
    }
}

fn required<T>(part: Option<T>) -> Result<T> {
    part.ok_or_else(|| Failure::unexpected("A reply lacks what was asked for."))
}
