use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

const SHORTEST_SECRET: usize = 32;

/// 256 random bits from the operating system, as URL-safe text.
pub fn random_text() -> Result<String, getrandom::Error> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

/// A key as an operator gives it: any text that is long enough. It is never printed.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub fn new(text: &str) -> Result<Self, String> {
        match text.trim() {
            text if text.len() >= SHORTEST_SECRET => Ok(Self(text.to_owned())),
            _ => Err(format!("must be at least {SHORTEST_SECRET} characters; `openssl rand -hex 32` makes one")),
        }
    }

    /// The key for one purpose: the hexadecimal HMAC-SHA256 of `purpose` under this secret.
    pub fn derive(&self, purpose: &str) -> Secret {
        Secret(hex::encode(self.mac(purpose)))
    }

    /// For the one use in which a key is sent: as an admin's bearer token.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Takes the same time however much of `text` is right.
    pub(crate) fn matches(&self, text: &str) -> bool {
        Sha256::digest(&self.0).as_slice().ct_eq(Sha256::digest(text).as_slice()).into()
    }

    pub(super) fn mac(&self, message: &str) -> [u8; 32] {
        // HMAC pads or hashes a key of any length, so there is no error to handle.
        let Ok(mac) = Hmac::<Sha256>::new_from_slice(self.0.as_bytes()) else { unreachable!() };
        mac.chain_update(message).finalize().into_bytes().into()
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Secret(hidden)")
    }
}

/// An Ed25519 key that checks access tokens. As text it is URL-safe base64, like a JWK's `x`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicKey(pub(super) ed25519_dalek::VerifyingKey);

impl PublicKey {
    /// The `kid` of the tokens that this key checks.
    pub(super) fn id(&self) -> String {
        hex::encode(&Sha256::digest(self.0.as_bytes())[..8])
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&BASE64_URL_SAFE_NO_PAD.encode(self.0.as_bytes()))
    }
}

impl FromStr for PublicKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(text.trim()).unwrap_or_default();
        let key = ed25519_dalek::VerifyingKey::try_from(bytes.as_slice());
        key.map(Self).map_err(|_| "must be Ed25519 public keys in URL-safe base64, as accounts logs them at start")
    }
}

/// What a service shows in order to call an internal RPC.
#[derive(Clone)]
pub struct ServiceToken(Secret);

impl ServiceToken {
    pub fn new(service_key: &Secret) -> Self {
        Self(service_key.derive("service-token"))
    }

    /// The value of `authorization`.
    pub fn header(&self) -> String {
        format!("Bearer {}", self.0.0)
    }

    pub(crate) fn matches(&self, token: &str) -> bool {
        self.0.matches(token)
    }
}
