//! The one way from any transport to a service.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::StreamExt;
use http::header::{AUTHORIZATION, CONTENT_TYPE, TE};
use http::{HeaderMap, HeaderName, HeaderValue, Method, Version};
use http_body_util::{BodyExt, Full, Limited};
use prost::Message;
use prost_reflect::DynamicMessage;
use tonic::Status;
use tonic::body::Body;
use tonic::metadata::GRPC_CONTENT_TYPE;
use tower::ServiceBuilder;
use turnhall_runtime::auth::Verifier;
use turnhall_runtime::rpc::{self, AFFINITY, CLIENT_ADDRESS, Channel, Peers, Replies, Service, around};
use turnhall_runtime::{Context, Lifecycle, Reason, error, ids};

use crate::api::{Api, Rpc};
use crate::framing::{self, LARGEST_REPLY, PREFIX_LENGTH};
use crate::guard::{Guard, Lanes, Lease};
use crate::holder::Holder;
use crate::settings::Settings;
use crate::{json, protobuf};

/// No other header of a client's reaches a service.
const FORWARDED: [HeaderName; 3] =
    [AUTHORIZATION, HeaderName::from_static("grpc-timeout"), HeaderName::from_static("traceparent")];

/// A request as its transport received it.
#[derive(Clone)]
pub struct Call {
    pub rpc: Arc<Rpc>,
    pub address: Holder,
    pub message: Bytes,
    pub encoding: Encoding,
}

#[derive(Clone)]
pub enum Encoding {
    Protobuf,
    /// With the names and values of any fields that came in a URL.
    Json(Vec<(String, String)>),
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Dispatcher(Arc<Shared>);

struct Shared {
    api: Api,
    stack: Channel,
    lifecycle: Lifecycle,
    verifier: Verifier,
    guard: Arc<Guard>,
    lanes: Arc<Lanes>,
    settings: Settings,
}

impl Dispatcher {
    pub fn new(api: Api, context: &Context, verifier: Verifier, guard: Guard, settings: Settings) -> Self {
        let (peers, guard) = (context.peers.clone(), Arc::new(guard));
        let lanes = Arc::new(Lanes::new(&api));
        let entrance = lanes.clone();
        let services = Channel::new(move |request| forward(peers.clone(), entrance.clone(), request));
        let screener = guard.clone();
        let screen = around(move |request, next| screener.clone().screen(request, next));
        let limited = ServiceBuilder::new().layer(screen).layer(around(limit_size)).service(services);
        // Without a service token the stack would refuse an internal RPC even if one were routed.
        let stack = rpc::inbound(limited, verifier.clone(), None);
        Self(Arc::new(Shared { api, stack, lifecycle: context.lifecycle.clone(), verifier, guard, lanes, settings }))
    }

    pub fn api(&self) -> &Api {
        &self.0.api
    }

    pub fn lifecycle(&self) -> &Lifecycle {
        &self.0.lifecycle
    }

    pub fn guard(&self) -> &Guard {
        &self.0.guard
    }

    pub fn lanes(&self) -> &Lanes {
        &self.0.lanes
    }

    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Judges a token as a call that carried it would.
    pub fn check_token(&self, token: &str, address: &Holder) -> Result<(), Status> {
        let identity = self.0.verifier.verify(token).map_err(|refusal| self.guard().note_refusal(address, refusal))?;
        self.guard().check_session(&identity)
    }

    /// The reply of a unary RPC, which `render` puts in its transport's form. It is answered even while the server is
    /// stopping.
    pub async fn unary(
        &self,
        call: Call,
        headers: &HeaderMap,
        render: impl FnOnce(Bytes) -> Result<Bytes, Status>,
    ) -> Result<Bytes, Status> {
        // A write has happened by the time that its reply is known, so only a read can be refused for its size.
        let reader = call.rpc.only_reads().then(|| call.address.clone());
        let reply = self.open(call, headers).await?.next().await;
        let reply =
            render(reply.unwrap_or_else(|| Err(error::internal("a service answered a call with no message")))?)?;
        match reader {
            Some(reader) => self.guard().reply_bytes.carry(&reader, reply),
            None => Ok(reply),
        }
    }

    /// The encoded replies of a streaming RPC, which end at the first error.
    pub async fn stream(&self, call: Call, headers: &HeaderMap) -> Result<Replies<Bytes>, Status> {
        Ok(self.0.lifecycle.until_stopping(self.open(call, headers).await?))
    }

    async fn open(&self, call: Call, headers: &HeaderMap) -> Result<Replies<Bytes>, Status> {
        self.0.lanes.check(&call.rpc)?;
        let address = call.address.clone();
        let _held = self.guard().request_bytes.carry(&address, call.message.clone())?;
        let replies = self.send(call, headers).await.and_then(|mut response| {
            let lease = response.extensions_mut().remove::<Lease>();
            let replies = framing::messages(response)?.boxed();
            Ok(match lease {
                Some(lease) => lease.bind(replies),
                None => replies,
            })
        });
        replies.map_err(|refusal| self.guard().note_refusal(&address, refusal))
    }

    async fn send(&self, call: Call, headers: &HeaderMap) -> Result<rpc::Response, Status> {
        let mut request = rpc::Request::default();
        *request.method_mut() = Method::POST;
        *request.version_mut() = Version::HTTP_2;
        *request.uri_mut() = call.rpc.uri.clone();
        let forwarded = FORWARDED.into_iter().filter_map(|name| Some((name.clone(), headers.get(name)?.clone())));
        request.headers_mut().extend(forwarded);
        // Accounts counts wrong passwords by it.
        if call.rpc.service == Service::Accounts
            && !self.0.settings.rate_limits.is_off()
            && let Ok(address) = call.address.to_string().parse()
        {
            request.headers_mut().insert(CLIENT_ADDRESS, address);
        }
        request.extensions_mut().insert(call);
        self.0.stack.send(request).await.map_err(framing::for_client)
    }
}

async fn limit_size(request: rpc::Request, next: Channel) -> Result<rpc::Response, Status> {
    if let Some(Call { rpc, message, .. }) = request.extensions().get()
        && message.len() > rpc.request_limit()
    {
        let (name, limit) = (rpc.descriptor.name(), rpc.request_limit());
        let message = format!("The request is too large: {name} takes at most {limit} bytes. Send less at a time.");
        return Err(Reason::MessageTooLarge.with_facts(message, [("limit", limit.to_string())]));
    }
    next.send(request).await
}

/// The end of the stack: decodes the call, and in its turn sends it to its service as plain gRPC.
async fn forward(peers: Peers, lanes: Arc<Lanes>, mut request: rpc::Request) -> Result<rpc::Response, Status> {
    // A service in this process gets no more than one across a socket would.
    let call = std::mem::take(request.extensions_mut()).remove::<Call>();
    let Call { rpc, message, encoding, .. } = call.ok_or_else(|| error::internal("a layer dropped the call"))?;
    let message = match encoding {
        Encoding::Protobuf => protobuf::decode(rpc.descriptor.input(), message)?,
        Encoding::Json(parameters) => json::decode(rpc.descriptor.input(), &message, &parameters)?,
    };
    let headers = request.headers_mut();
    headers.insert(CONTENT_TYPE, GRPC_CONTENT_TYPE);
    headers.insert(TE, HeaderValue::from_static("trailers"));
    if let Some(game_id) = game_id(&message) {
        headers.insert(AFFINITY, game_id);
    }
    *request.body_mut() = Body::new(Full::new(framing::frame(&message.encode_to_vec())));
    let priority = Lanes::priority(&rpc, &message);
    drop(message);

    lanes
        .run(&rpc, priority, async {
            let response = peers.channel(rpc.service).send(request).await?;
            if rpc.streams() { Ok(response) } else { gather(response).await }
        })
        .await
}

fn game_id(message: &DynamicMessage) -> Option<HeaderValue> {
    let field = message.get_field_by_name("game_id")?;
    field.as_str().filter(|id| ids::is_id(id))?.parse().ok()
}

/// Reads a unary reply to its end while the call's deadline still applies.
async fn gather(response: rpc::Response) -> Result<rpc::Response, Status> {
    let (head, body) = response.into_parts();
    let whole = Limited::new(body, PREFIX_LENGTH + LARGEST_REPLY).collect().await.map_err(|error| {
        error.downcast::<Status>().map_or_else(|_| Status::out_of_range("the reply is too large"), |status| *status)
    })?;
    Ok(rpc::Response::from_parts(head, Body::new(whole)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{address, dispatcher, reply};

    fn get_game(dispatcher: &Dispatcher, json: &str) -> Call {
        let rpc = dispatcher.api().find("turnhall.v1.GameService/GetGame").unwrap().clone();
        Call { rpc, address: address(), message: json.to_owned().into(), encoding: Encoding::Json(Vec::new()) }
    }

    #[tokio::test]
    async fn a_service_sees_the_games_affinity_and_none_of_the_clients_own_headers() {
        let dispatcher = dispatcher(|request| {
            assert!(!request.headers().contains_key("cookie"));
            reply([request.headers().get(AFFINITY).map_or(Vec::new(), |value| value.as_bytes().to_vec())])
        });
        let mut headers = HeaderMap::new();
        headers.insert("cookie", HeaderValue::from_static("a=b"));
        headers.insert(AFFINITY, HeaderValue::from_static("chosen"));
        for (json, affinity) in [(r#"{"gameId": "g1"}"#, "g1"), (r#"{"gameId": "no id"}"#, ""), ("{}", "")] {
            assert_eq!(dispatcher.unary(get_game(&dispatcher, json), &headers, Ok).await.unwrap(), affinity);
        }
    }

    #[tokio::test]
    async fn requests_and_replies_pass_up_to_their_limits_and_no_further() {
        let largest_request = crate::routing::DEFAULT_REQUEST_LIMIT;
        for (request_size, reply_size, refusal) in [
            (largest_request, LARGEST_REPLY, None),
            (largest_request + 1, 0, Some(Reason::MessageTooLarge)),
            (2, LARGEST_REPLY + 1, Some(Reason::MessageTooLarge)),
        ] {
            let dispatcher = dispatcher(move |_| reply([vec![0; reply_size]]));
            let call = get_game(&dispatcher, &format!("{{{}}}", " ".repeat(request_size - 2)));
            let outcome = dispatcher.unary(call, &HeaderMap::new(), Ok).await;
            assert_eq!(outcome.err().map(|status| Reason::of(&status).unwrap()), refusal);
        }
    }

    #[tokio::test]
    async fn an_address_that_leaves_large_replies_unread_gets_no_more_of_them() {
        let dispatcher = dispatcher(|_| reply([vec![0; LARGEST_REPLY]]));
        let read = async || dispatcher.unary(get_game(&dispatcher, "{}"), &HeaderMap::new(), Ok).await;
        let mut unread = Vec::new();
        for _ in 0..4 {
            unread.push(read().await.unwrap());
        }
        assert_eq!(read().await.err().and_then(|status| Reason::of(&status)), Some(Reason::Overloaded));
        unread.pop();
        assert!(read().await.is_ok());
    }
}
