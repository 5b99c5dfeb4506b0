//! A call and a stream, with the bytes that went over the wire.

use bytes::Bytes;
use prost::Message;
use turnhall_proto::v1::{CreateGameRequest, CreateTournamentRequest, JoinQueueRequest};

use super::{Rpc, Time};

/// In place of a reason, when the connection broke or the client stopped waiting.
pub const NO_ANSWER: &str = "NO_ANSWER";

/// Whether a failure is the server's or the network's. A write that meets one may or may not have happened.
pub fn is_passing(reason: &str) -> bool {
    let of_the_server = ["RATE_LIMITED", "OVERLOADED", "SLOW_READER", "STARTING_UP", "SHUTTING_DOWN", "INTERNAL"];
    of_the_server.contains(&reason) || [NO_ANSWER, "UNAVAILABLE", "DEADLINE_EXCEEDED"].contains(&reason)
}

/// Whether a refusal is of the access token, which a replica with a wrong clock may give for a good one.
pub fn is_token_refusal(reason: &str) -> bool {
    ["TOKEN_EXPIRED", "TOKEN_INVALID"].contains(&reason)
}

/// One try of a request.
#[derive(Clone, PartialEq, Message)]
pub struct Call {
    /// The table, the person and the device.
    #[prost(string, tag = "1")]
    pub client: String,
    /// Empty without a token.
    #[prost(string, tag = "2")]
    pub player_id: String,
    /// The gateway, as a `ws` URL over WebSocket.
    #[prost(string, tag = "3")]
    pub route: String,
    #[prost(string, tag = "4")]
    pub method: String,
    #[prost(bytes = "bytes", tag = "5")]
    pub request: Bytes,
    #[prost(int64, tag = "6")]
    pub sent: Time,
    /// 0 while the client is still waiting.
    #[prost(int64, tag = "7")]
    pub ended: Time,
    /// The reply, if one came.
    #[prost(bytes = "bytes", optional, tag = "8")]
    pub response: Option<Bytes>,
    /// The error's reason, if there was one.
    #[prost(string, tag = "9")]
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Acknowledged,
    Refused,
    Unknown,
}

/// One stream, from its opening to its first break.
#[derive(Clone, PartialEq, Message)]
pub struct Watch {
    #[prost(message, required, tag = "1")]
    pub call: Call,
    #[prost(message, repeated, tag = "2")]
    pub received: Vec<Received>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Received {
    #[prost(int64, tag = "1")]
    pub time: Time,
    #[prost(bytes = "bytes", tag = "2")]
    pub message: Bytes,
}

/// A request about a game, a ticket or a tournament has its id first, and so has the thing itself.
#[derive(Message)]
struct Named {
    #[prost(string, tag = "1")]
    id: String,
}

#[derive(Message)]
struct Made {
    #[prost(message, required, tag = "1")]
    thing: Named,
}

impl Call {
    pub fn is<R: Rpc>(&self) -> bool {
        self.method == R::METHOD
    }

    /// The request, if it is of this RPC.
    pub fn request<R: Rpc>(&self) -> Option<R> {
        self.is::<R>().then(|| R::decode(&*self.request).ok())?
    }

    /// The reply, if there was one and it is of this RPC.
    pub fn reply<R: Rpc>(&self) -> Option<R::Reply> {
        R::Reply::decode(self.response.as_deref().filter(|_| self.is::<R>())?).ok()
    }

    pub fn outcome(&self) -> Outcome {
        match self.response {
            Some(_) => Outcome::Acknowledged,
            None if self.reason.is_empty() || is_passing(&self.reason) => Outcome::Unknown,
            None => Outcome::Refused,
        }
    }

    /// The id of the game, ticket or tournament that the call names or makes.
    pub fn subject(&self) -> Option<String> {
        if self.is::<CreateGameRequest>() || self.is::<JoinQueueRequest>() || self.is::<CreateTournamentRequest>() {
            return Made::decode(self.response.as_deref()?).ok().map(|made| made.thing.id);
        }
        let named = Named::decode(&*self.request).ok();
        named.filter(|_| !self.method.starts_with("AccountService/")).map(|named| named.id)
    }

    /// The RPC without its service.
    pub fn name(&self) -> &str {
        self.method.rsplit('/').next().unwrap_or_default()
    }
}

impl Watch {
    /// Each message with the time of its arrival, if the stream is of this RPC.
    pub fn messages<R: Rpc>(&self) -> impl Iterator<Item = (Time, R::Reply)> {
        let received = self.received.iter().take_while(|_| self.call.is::<R>());
        received.filter_map(|received| Some((received.time, R::Reply::decode(&*received.message).ok()?)))
    }
}
