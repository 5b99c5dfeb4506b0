use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;
use tokio::sync::Mutex;

use super::socket::{Replies, Socket};
use super::{Feed, Line, Seen};
use crate::{Failure, Result};

pub struct WebSocket {
    socket: Socket<Reply>,
    refresh_token: Mutex<String>,
}

/// What the load test reads of any reply. The parts that a move does not bring are boxed, to keep it small.
#[derive(Deserialize)]
struct Reply {
    game: Option<Box<Game>>,
    event: Option<Event>,
    session: Option<Box<Session>>,
    ticket: Option<Box<Ticket>>,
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
    brief: bool,
}

#[derive(Serialize)]
struct Call<B> {
    method: &'static str,
    body: B,
}

/// The body of a write, with a request id like the SDKs'.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Write<B> {
    #[serde(flatten)]
    body: B,
    #[serde(serialize_with = "hexadecimal")]
    request_id: u128,
}

impl<B> Write<B> {
    fn new(body: B) -> Self {
        Self { body, request_id: fastrand::u128(..) }
    }
}

fn hexadecimal<S: Serializer>(number: &u128, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_str(&format!("{number:032x}"))
}

impl WebSocket {
    pub async fn connect(server: &str) -> Result<Self> {
        Ok(Self { socket: Socket::connect(server).await?, refresh_token: Mutex::default() })
    }

    async fn call(&self, method: &'static str, body: impl Serialize) -> Result<Reply> {
        let call = Call { method, body };
        required(self.with_fresh_token(|| self.socket.call(&call)).await?)
    }

    async fn write(&self, method: &'static str, body: impl Serialize) -> Result<Reply> {
        self.call(method, Write::new(body)).await
    }

    /// Returns a stream's first reply, and the rest.
    async fn open(&self, method: &'static str, body: impl Serialize) -> Result<(Reply, Replies<Reply>)> {
        let call = Call { method, body };
        let open = || async {
            let mut replies = self.socket.open(&call)?;
            Ok((required(replies.next().await?)?, replies))
        };
        self.with_fresh_token(open).await
    }

    async fn with_fresh_token<T, F: Future<Output = Result<T>>>(&self, send: impl Fn() -> F) -> Result<T> {
        match send().await {
            Err(failure) if failure.reason == "TOKEN_EXPIRED" => {
                // Boxed, so that every call's future need not have room for it.
                Box::pin(self.refresh()).await?;
                send().await
            }
            outcome => outcome,
        }
    }

    async fn refresh(&self) -> Result<()> {
        let mut token = self.refresh_token.lock().await;
        let body = Write::new(json!({"refreshToken": *token}));
        let reply = self.socket.call(Call { method: "turnhall.v1.AccountService/RefreshSession", body }).await?;
        *token = self.begin(required(reply)?).await?;
        Ok(())
    }

    /// Signs in with a reply's session, and returns its refresh token.
    async fn begin(&self, reply: Reply) -> Result<String> {
        let Session { access_token, refresh_token } = *required(reply.session)?;
        self.socket.call(json!({"token": access_token})).await.map(|_| refresh_token)
    }
}

#[async_trait]
impl Line for WebSocket {
    async fn sign_in_as_guest(&self) -> Result<()> {
        let token = self.begin(self.write("turnhall.v1.AccountService/CreateGuest", json!({})).await?).await?;
        *self.refresh_token.lock().await = token;
        Ok(())
    }

    async fn create_game(&self, game_type: &str, bot: Option<&str>) -> Result<String> {
        let request = match bot {
            Some(bot) => json!({"gameType": game_type, "seats": [{"playerId": "me"}, {"bot": bot}]}),
            None => json!({"gameType": game_type}),
        };
        Ok(required(self.write("turnhall.v1.GameService/CreateGame", request).await?.game)?.id)
    }

    async fn join_game(&self, id: &str) -> Result<()> {
        self.write("turnhall.v1.GameService/JoinGame", json!({"gameId": id})).await.map(drop)
    }

    async fn watch_game(&self, id: &str) -> Result<Feed> {
        let (first, rest) = self.open("turnhall.v1.GameService/WatchGame", json!({"gameId": id})).await?;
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
        let request = MakeMove { game_id: id, move_number: number, r#move: text, brief: true };
        self.write("turnhall.v1.GameService/MakeMove", request).await.map(drop)
    }

    async fn resign(&self, id: &str) -> Result<()> {
        self.write("turnhall.v1.GameService/Resign", json!({"gameId": id})).await.map(drop)
    }

    async fn moves_of(&self, id: &str) -> Result<Vec<String>> {
        Ok(required(self.call("turnhall.v1.GameService/GetGame", json!({"gameId": id})).await?.game)?.moves)
    }

    async fn join_queue(&self, game_type: &str) -> Result<String> {
        Ok(required(
            self.write("turnhall.v1.MatchmakingService/JoinQueue", json!({"gameType": game_type})).await?.ticket,
        )?
        .id)
    }

    async fn await_match(&self, ticket_id: &str) -> Result<String> {
        let (mut last, mut rest) =
            self.open("turnhall.v1.MatchmakingService/WatchTicket", json!({"ticketId": ticket_id})).await?;
        while let Some(change) = rest.next().await? {
            last = change;
        }
        Ok(required(last.ticket)?.game_id)
    }

    async fn leave_queue(&self, ticket_id: &str) -> Result<()> {
        self.write("turnhall.v1.MatchmakingService/LeaveQueue", json!({"ticketId": ticket_id})).await.map(drop)
    }
}

impl Reply {
    fn seen(self) -> Option<Seen> {
        match (self.game.map(|game| *game), self.event) {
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

#[cfg(test)]
mod tests {
    use futures_util::SinkExt;
    use serde_json::Value;
    use tokio::net::TcpListener;

    use super::*;

    #[tokio::test]
    async fn a_move_is_brief_and_has_a_request_id_that_outlasts_a_refresh() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let server = async {
            let mut socket = tokio_tungstenite::accept_async(listener.accept().await.unwrap().0).await.unwrap();
            let mut frames = Vec::new();
            for mut reply in [
                json!({"error": {"reason": "TOKEN_EXPIRED", "message": ""}}),
                json!({"body": {"session": {"accessToken": "new", "refreshToken": "next"}}}),
                json!({}),
                json!({"body": {"sequence": 2}}),
            ] {
                let frame: Value = serde_json::from_slice(&socket.next().await.unwrap().unwrap().into_data()).unwrap();
                (reply["id"], reply["end"]) = (frame["id"].clone(), true.into());
                socket.send(reply.to_string().into()).await.unwrap();
                frames.push(frame);
            }
            frames
        };
        let player = async { WebSocket::connect(&address).await?.make_move("g", 1, "b2").await };
        let (frames, moved) = tokio::join!(server, player);
        moved.unwrap();
        let id = frames[0]["body"]["requestId"].as_str().unwrap();
        assert!(id.len() == 32 && u128::from_str_radix(id, 16).is_ok(), "{id}");
        let body = json!({"gameId": "g", "moveNumber": 1, "move": "b2", "brief": true, "requestId": id});
        assert_eq!([&frames[0]["body"], &frames[2]["token"], &frames[3]["body"]], [&body, &json!("new"), &body]);
    }
}
