use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use quick_cache::sync::Cache;
use serde::{Deserialize, Serialize};
use tonic::Status;
use turnhall_domain::time::Moment;

use super::{PublicKey, Secret};
use crate::{Clock, Reason, error};

const AUDIENCE: &str = "turnhall-player";
/// Checking a signature costs more than refereeing a move, so a token that passed is remembered.
const REMEMBERED_TOKENS: usize = 50_000;
const PURGE_PAUSE: Duration = Duration::from_secs(60);
/// What precedes the 32-byte seed in an Ed25519 private key in PKCS #8 (RFC 8410, section 7).
const PKCS8_PREFIX: [u8; 16] = [0x30, 0x2e, 2, 1, 0, 0x30, 5, 6, 3, 0x2b, 0x65, 0x70, 4, 0x22, 4, 0x20];

/// Whom an access token speaks for.
#[derive(Debug, PartialEq, Eq)]
pub struct Identity {
    pub player_id: String,
    pub session_id: String,
    /// A whole second.
    pub expire_time: Moment,
}

#[derive(Serialize, Deserialize)]
struct Claims {
    aud: String,
    sub: String,
    sid: String,
    exp: i64,
}

/// Issues access tokens. Only accounts holds one.
pub struct Signer {
    key: EncodingKey,
    public_key: PublicKey,
}

impl Signer {
    pub fn new(signing_key: &Secret) -> Self {
        let seed = signing_key.mac("ed25519-seed");
        Self {
            key: EncodingKey::from_ed_der(&[PKCS8_PREFIX.as_slice(), &seed].concat()),
            public_key: PublicKey(ed25519_dalek::SigningKey::from_bytes(&seed).verifying_key()),
        }
    }

    pub fn public_key(&self) -> PublicKey {
        self.public_key.clone()
    }

    pub fn sign(&self, identity: Identity) -> Result<String, Status> {
        let mut header = Header::new(Algorithm::EdDSA);
        header.kid = Some(self.public_key.id());
        let exp = identity.expire_time.0 / 1000;
        let claims = Claims { aud: AUDIENCE.to_owned(), sub: identity.player_id, sid: identity.session_id, exp };
        jsonwebtoken::encode(&header, &claims, &self.key).map_err(error::internal)
    }
}

/// Checks access tokens, with public keys alone.
#[derive(Clone)]
pub struct Verifier {
    keys: Arc<HashMap<String, DecodingKey>>,
    passed: Arc<Cache<String, Arc<Identity>>>,
    next_purge: Arc<AtomicI64>,
    clock: Clock,
}

impl Verifier {
    pub fn new(keys: &[PublicKey], clock: Clock) -> Self {
        let keys = keys.iter().map(|key| (key.id(), DecodingKey::from_ed_der(key.0.as_bytes()))).collect();
        Self {
            keys: Arc::new(keys),
            passed: Arc::new(Cache::new(REMEMBERED_TOKENS)),
            next_purge: Arc::default(),
            clock,
        }
    }

    pub fn verify(&self, token: &str) -> Result<Arc<Identity>, Status> {
        #[expect(clippy::disallowed_methods, reason = "no task loads into this cache")]
        let identity = self.passed.get_or_insert_with(token, || {
            self.forget_expired();
            self.read(token).map(Arc::new).ok_or_else(invalid_token)
        })?;
        if identity.expire_time <= self.clock.now() {
            return Err(Reason::TokenExpired.because("The access token has expired. Get another with RefreshSession."));
        }
        Ok(identity)
    }

    /// Drops expired tokens now and then, so that memory is proportional to the players who are active.
    fn forget_expired(&self) {
        let now = self.clock.now();
        if self.next_purge.load(Relaxed) <= now.0 {
            self.next_purge.store((now + PURGE_PAUSE).0, Relaxed);
            self.passed.retain(|_, identity| identity.expire_time > now);
        }
    }

    fn read(&self, token: &str) -> Option<Identity> {
        let key = self.keys.get(&jsonwebtoken::decode_header(token).ok()?.kid?)?;
        let mut validation = Validation::new(Algorithm::EdDSA);
        validation.set_audience(&[AUDIENCE]);
        // Expiry is judged by the server's clock, on every use.
        validation.validate_exp = false;
        let claims = jsonwebtoken::decode::<Claims>(token, key, &validation).ok()?.claims;
        Some(Identity {
            player_id: claims.sub,
            session_id: claims.sid,
            expire_time: Moment(claims.exp.saturating_mul(1000)),
        })
    }
}

pub(crate) fn invalid_token() -> Status {
    Reason::TokenInvalid.because(
        "This is not an access token of this server. Sign in, and send the session's `accessToken` as `authorization: Bearer TOKEN`.",
    )
}

#[cfg(test)]
mod tests {
    use base64::Engine;
    use base64::prelude::BASE64_URL_SAFE_NO_PAD;

    use super::*;

    fn signer(letter: &str) -> Signer {
        Signer::new(&Secret::new(&letter.repeat(32)).unwrap())
    }

    fn token(signer: &Signer, player: &str, clock: &Clock) -> String {
        let expire_time = clock.now() + Duration::from_secs(60);
        signer.sign(Identity { player_id: player.into(), session_id: "s".into(), expire_time }).unwrap()
    }

    #[test]
    fn a_remembered_token_still_expires() {
        let (clock, signer) = (Clock::manual(), signer("a"));
        let verifier = Verifier::new(&[signer.public_key().to_string().parse().unwrap()], clock.clone());
        let token = token(&signer, "ada", &clock);
        assert_eq!(verifier.verify(&token).unwrap().player_id, "ada");
        clock.advance(Duration::from_secs(60));
        assert_eq!(Reason::of(&verifier.verify(&token).unwrap_err()), Some(Reason::TokenExpired));
    }

    #[test]
    fn expired_tokens_are_forgotten() {
        let (clock, signer) = (Clock::manual(), signer("a"));
        let verifier = Verifier::new(&[signer.public_key()], clock.clone());
        for player in ["ada", "bob", "cy"] {
            verifier.verify(&token(&signer, player, &clock)).unwrap();
            clock.advance(PURGE_PAUSE / 2);
        }
        assert_eq!(verifier.passed.len(), 2);
    }

    #[test]
    fn foreign_altered_and_unsigned_tokens_are_refused() {
        let (clock, ours) = (Clock::manual(), signer("a"));
        let verifier = Verifier::new(&[ours.public_key()], clock.clone());
        let (ada, eve) = (token(&ours, "ada", &clock), token(&ours, "eve", &clock));
        let (ada, eve): (Vec<_>, Vec<_>) = (ada.split('.').collect(), eve.split('.').collect());
        let no_algorithm = format!(r#"{{"alg":"none","kid":"{}"}}"#, ours.public_key().id());
        for bad in [
            token(&signer("b"), "ada", &clock),
            format!("{}.{}.{}", eve[0], ada[1], eve[2]),
            format!("{}.{}.", BASE64_URL_SAFE_NO_PAD.encode(no_algorithm), ada[1]),
            String::new(),
        ] {
            assert_eq!(Reason::of(&verifier.verify(&bad).unwrap_err()), Some(Reason::TokenInvalid), "{bad}");
        }
    }
}
