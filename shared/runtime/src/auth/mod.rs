//! Who is calling: keys, tokens and roles.

mod caller;
mod invite;
mod keys;
mod staff;
mod tokens;

pub use caller::{Caller, PrivateKeys};
pub use invite::invite_code;
pub use keys::{PublicKey, Secret, ServiceToken, random_text};
pub use staff::{Actor, Role};
pub(crate) use tokens::invalid_token;
pub use tokens::{Identity, Signer, Verifier};
