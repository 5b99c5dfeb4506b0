//! Any RPC, by its short name and in JSON, over any transport.

use std::net::SocketAddr;

use serde_json::{Value, json};

use super::grpc::GrpcReplies;
use super::openapi::OpenApi;
use super::{Socket, contract, http, soon};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transport {
    Grpc,
    GrpcWeb,
    Rest,
    WebSocket,
}

impl Transport {
    pub const ALL: [Self; 4] = [Self::Grpc, Self::GrpcWeb, Self::Rest, Self::WebSocket];
    pub const STREAMING: [Self; 3] = [Self::Grpc, Self::GrpcWeb, Self::WebSocket];

    pub fn speaks_json(self) -> bool {
        matches!(self, Self::Rest | Self::WebSocket)
    }
}

#[derive(Debug, PartialEq)]
pub struct Refusal {
    pub reason: String,
    pub message: String,
}

impl Refusal {
    /// Whether the gateway turned a busy client away. Other tests share the cores, so that can happen to any call.
    pub fn is_shed(&self) -> bool {
        self.reason == "OVERLOADED" && self.message.contains("serves those who call less first")
    }

    fn from_json(error: &Value) -> Self {
        let text = |name: &str| error[name].as_str().unwrap().to_owned();
        Self { reason: text("reason"), message: text("message") }
    }
}

/// A client with no help from the SDK: it never refreshes, and repeats only a call that was shed.
pub struct Wire {
    transport: Transport,
    address: SocketAddr,
    token: Option<String>,
}

impl Wire {
    pub fn new(transport: Transport, address: SocketAddr) -> Self {
        Self { transport, address, token: None }
    }

    pub fn with_token(self, token: impl Into<Option<String>>) -> Self {
        Self { token: token.into(), ..self }
    }

    pub async fn call(&self, name: &str, request: Value) -> Result<Value, Refusal> {
        loop {
            let outcome = match self.transport {
                Transport::Rest => self.rest(name, request.clone()).await,
                _ => self.watch(name, request.clone()).await.only().await,
            };
            if !outcome.as_ref().is_err_and(Refusal::is_shed) {
                return outcome;
            }
        }
    }

    /// Sends bytes that need not be a request: as protobuf or as JSON, whichever the transport speaks.
    pub async fn call_with_bytes(&self, name: &str, request: &[u8]) -> Result<Value, Refusal> {
        match self.transport {
            Transport::Rest => self.rest_with_body(name, json!({}), request.to_vec()).await,
            _ => self.open(name, request).await.only().await,
        }
    }

    pub async fn watch(&self, name: &str, request: Value) -> Replies {
        match self.transport.speaks_json() {
            true => self.open(name, request.to_string().as_bytes()).await,
            false => self.open(name, &contract::encode_request(name, &request)).await,
        }
    }

    async fn open(&self, name: &str, request: &[u8]) -> Replies {
        let token = self.token.as_deref();
        match self.transport {
            Transport::Rest => panic!("REST has no streams"),
            Transport::Grpc | Transport::GrpcWeb => {
                let web = self.transport == Transport::GrpcWeb;
                Replies::Grpc(name.into(), GrpcReplies::request(self.address, web, token, name, request).await.into())
            }
            Transport::WebSocket => {
                let mut socket = Socket::connect(self.address).await;
                if let Some(token) = token {
                    socket.set_token(token).await;
                }
                socket.start("call", name, str::from_utf8(request).unwrap()).await;
                Replies::Socket(Some(socket.into()))
            }
        }
    }

    async fn rest(&self, name: &str, mut request: Value) -> Result<Value, Refusal> {
        let api = OpenApi::cached(self.address).await;
        let mut in_url = json!({});
        for parameter in api.operation(name).description["parameters"].as_array().unwrap() {
            let field = parameter["name"].as_str().unwrap();
            if let Some(value) = request.as_object_mut().unwrap().remove(field) {
                in_url[field] = value;
            }
        }
        let body = if request == json!({}) { Vec::new() } else { request.to_string().into_bytes() };
        self.rest_with_body(name, in_url, body).await
    }

    /// Finds the route in the OpenAPI document, and holds the reply to it.
    async fn rest_with_body(&self, name: &str, in_url: Value, body: Vec<u8>) -> Result<Value, Refusal> {
        let api = OpenApi::cached(self.address).await;
        let operation = api.operation(name);
        let (mut path, mut query) = (operation.path.to_owned(), Vec::new());
        for (field, value) in in_url.as_object().unwrap() {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            match format!("{{{field}}}") {
                slot if path.contains(&slot) => path = path.replace(&slot, &text),
                _ => query.push((field, text)),
            }
        }
        let url = reqwest::Url::parse_with_params(&format!("http://{}{path}", self.address), query).unwrap();
        let mut request = http().request(operation.verb, url).body(body);
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        let response = request.send().await.unwrap();
        let (status, reply) = (response.status().as_u16(), response.json::<Value>().await.unwrap());
        api.check_reply(name, status, &reply);
        if status == 200 {
            return Ok(reply);
        }
        assert_eq!(reply["error"]["code"], status);
        Err(Refusal::from_json(&reply["error"]))
    }
}

pub enum Replies {
    Grpc(String, Box<GrpcReplies>),
    /// Empty after the last frame.
    Socket(Option<Box<Socket>>),
}

impl Replies {
    /// The next message that is neither a heartbeat, only presence nor a change of ratings, or `None` at a clean end.
    pub async fn next(&mut self) -> Result<Option<Value>, Refusal> {
        let next = async {
            loop {
                match self.receive().await? {
                    Some(message) if message.get("heartbeat").is_some() || message["ratingChanges"].is_object() => {}
                    Some(message) if message.get("presence").is_some() && message.get("game").is_none() => {}
                    other => return Ok(other),
                }
            }
        };
        soon("a reply", next).await
    }

    pub async fn next_of_any_kind(&mut self) -> Value {
        soon("a reply", self.receive()).await.unwrap().unwrap()
    }

    async fn receive(&mut self) -> Result<Option<Value>, Refusal> {
        match self {
            Self::Grpc(name, replies) => Ok(replies.next().await?.map(|reply| contract::decode_reply(name, &reply))),
            Self::Socket(None) => Ok(None),
            Self::Socket(Some(socket)) => {
                let frame = socket.receive().await;
                if frame["end"] == true {
                    *self = Self::Socket(None);
                }
                frame.get("error").map_or(Ok(frame.get("body").cloned()), |error| Err(Refusal::from_json(error)))
            }
        }
    }

    async fn only(mut self) -> Result<Value, Refusal> {
        let reply = self.next().await?.expect("a reply");
        assert_eq!(self.next().await, Ok(None));
        Ok(reply)
    }
}
