//! The RPC handlers. Each reads its request, calls a part, and shapes the reply.

mod admin;
mod game_types;
mod import;
mod internal;
mod own_data;
mod public;
mod queues;
mod request;
mod setup;
mod status;

use std::sync::Arc;

pub use internal::InternalApi;
pub use public::PublicApi;
use turnhall_proto::internal::v1::internal_game_service_server;
use turnhall_proto::v1::{game_admin_service_server, game_service_server};
use turnhall_runtime::rpc::Routes;

use crate::engine::Engine;

pub fn routes(engine: &Arc<Engine>) -> Routes {
    vec![
        game_service_server::handlers(Arc::new(PublicApi(engine.clone()))),
        game_admin_service_server::handlers(Arc::new(admin::AdminApi(engine.clone()))),
        internal_game_service_server::handlers(Arc::new(InternalApi(engine.clone()))),
    ]
}
