//! Calls to a service, whether it is in this process or across a socket.
//!
//! A service is a [`Port`]. The gateway calls it directly or over a link. Other services call it through generated
//! gRPC clients, on a [`Channel`].

mod audit;
mod authentication;
mod channel;
mod deadline;
mod failure;
mod grpc;
mod heartbeats;
mod inbound;
mod link;
mod method;
mod observe;
mod outcome;
mod peers;
mod port;
mod private_port;
mod replicas;
mod service;
mod trace;

pub use audit::Auditor;
pub use authentication::{authenticate, has_players_token};
pub use channel::{Channel, Request, Response};
pub use heartbeats::with_heartbeats;
pub use inbound::{Arrival, ClientAddress, Inbound, Routes, serve};
pub use method::Method;
pub use outcome::code_name;
pub use peers::Peers;
pub use port::{Call, Head, Port, Slot};
pub use private_port::private_routes;
pub use replicas::{AFFINITY, Replicas, Use, affinity_of};
pub use service::Service;
pub use turnhall_proto::server::{Answer, Encode, Format};

/// What an RPC handler returns.
pub type Reply<T> = Result<tonic::Response<T>, tonic::Status>;

/// The reply of a server-streaming RPC.
pub type Replies<T> = futures_util::stream::BoxStream<'static, Result<T, tonic::Status>>;
