//! Who is calling: keys, tokens and the layer that checks them.

mod caller;
mod invite;
mod keys;
mod staff;
mod tokens;

pub(crate) use caller::check_service;
pub use caller::{Caller, PrivateKeys, authenticate, has_players_token};
pub use invite::invite_code;
pub use keys::{PublicKey, Secret, ServiceToken, random_text};
pub(crate) use staff::identify_actor;
pub use staff::{Actor, Role};
pub use tokens::{Identity, Signer, Verifier};
