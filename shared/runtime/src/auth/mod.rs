//! Who is calling: keys, tokens and the layer that checks them.

mod caller;
mod keys;
mod tokens;

pub use caller::{Caller, PrivateKeys, authenticate};
pub use keys::{PublicKey, Secret, ServiceToken, random_text};
pub use tokens::{Identity, Signer, Verifier};
