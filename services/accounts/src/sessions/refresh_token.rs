//! A refresh token's text. The database decides whether a token is good, but one restored from a backup lacks the
//! newest tokens, and a guest has no other way to sign in. So each token also seals its session and time.

use sha2::{Digest, Sha256};
use turnhall_domain::time::Moment;
use turnhall_runtime::auth::{Secret, random_text};

use crate::error::Error;

pub fn issue(key: &Secret, session_id: &str, now: Moment) -> Result<String, Error> {
    Ok(sealed(key, &format!("{session_id}.{}.{}", now.0, random_text().map_err(Error::internal)?)))
}

/// The session and the time of a token that was issued under this key.
pub fn origin<'a>(key: &Secret, token: &'a str) -> Option<(&'a str, Moment)> {
    let (content, _) = token.rsplit_once('.')?;
    // Compare hashes, so that the timing reveals nothing about the right seal.
    let mut fields = (hash(&sealed(key, content)) == hash(token)).then(|| content.split('.'))?;
    Some((fields.next()?, Moment(fields.next()?.parse().ok()?)))
}

/// A token has 256 random bits, so it needs no slow hash.
pub fn hash(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}

fn sealed(key: &Secret, content: &str) -> String {
    format!("{content}.{}", key.derive(content).expose())
}
