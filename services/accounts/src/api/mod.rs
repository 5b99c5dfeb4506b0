//! The RPC handlers. Each reads a request, calls a part and shapes the reply.

mod admin;
mod community;
mod export;
mod feed;
mod internal;
mod moderation;
mod public;
mod sign_in;
mod status;
mod tournaments;

use tonic::{Request, Status};
use turnhall_proto::v1::{Player, Session};
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::rpc::ClientAddress;
use turnhall_runtime::{Context, ids};

use crate::Accounts;
use crate::players::Viewer;
use crate::requests::RequestKey;
use crate::sessions::SignedIn;

/// Implements the public, admin and internal services.
pub struct Api {
    pub accounts: Accounts,
    pub context: Context,
}

impl Api {
    /// The `player` and `session` of a reply to a sign-in.
    async fn signed_in(&self, signed_in: SignedIn) -> Result<(Option<Player>, Option<Session>), Status> {
        let SignedIn { player_id, session } = signed_in;
        Ok((Some(self.accounts.profiles.read(&player_id, Viewer::Player(Some(&player_id))).await?), Some(session)))
    }
}

/// The most players that one request may name.
const MOST_NAMED: usize = 100;

/// The caller's address, unless rate limits are off.
fn client_address<T>(request: &Request<T>) -> Option<String> {
    request.extensions().get().map(|ClientAddress(address)| address.clone())
}

/// Reads a write's optional `requestId`.
fn request_key(caller: &str, scope: &str, request_id: &str) -> Result<Option<RequestKey>, Status> {
    Ok(ids::request_id(request_id.to_owned())?.map(|id| RequestKey::new(caller, scope, &id)))
}

/// An admin's request ids are scoped to the RPC, and to the player or webhook that it is about.
fn admin_key_of(rpc: &str, id: &str, request_id: &str) -> Result<Option<RequestKey>, Status> {
    request_key(ids::ADMIN, &format!("{rpc} {}", if ids::is_id(id) { id } else { "" }), request_id)
}

fn check_count<T>(field: &str, named: &[T]) -> Result<(), Status> {
    if named.len() <= MOST_NAMED { Ok(()) } else { Err(invalid_field(field, format!("may have at most {MOST_NAMED}"))) }
}
