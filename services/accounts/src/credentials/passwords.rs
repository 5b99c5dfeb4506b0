//! Password hashing, on so few threads that a burst of sign-ins cannot stall games.

use std::ops::RangeInclusive;
use std::sync::Arc;

use argon2::{Argon2, Params, PasswordHash, PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::error::Error;

const LENGTHS: RangeInclusive<usize> = 8..=256;
/// Each hash holds 19 MiB while it runs.
const MOST_THREADS: usize = 8;
const WAITING_FOR_EACH_THREAD: usize = 128;

/// Argon2id with the library's defaults, which are OWASP's: 19 MiB, two passes, one lane. Each stored hash records its
/// own parameters.
pub struct Passwords {
    threads: Arc<Semaphore>,
    queue: Semaphore,
}

impl Default for Passwords {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self::with_threads((cores / 2).clamp(1, MOST_THREADS))
    }
}

impl Passwords {
    fn with_threads(threads: usize) -> Self {
        Self { threads: Arc::new(Semaphore::new(threads)), queue: Semaphore::new(threads * WAITING_FOR_EACH_THREAD) }
    }

    /// Hashes a new password, with the salt of the first of `others` if there is one.
    pub async fn hash(&self, password: &str, others: &[String]) -> Result<String, Error> {
        if !LENGTHS.contains(&password.chars().count()) {
            return Err(Error::invalid_field(
                "password",
                format!("must have {} to {} characters", LENGTHS.start(), LENGTHS.end()),
            ));
        }
        self.hash_like(password, others.first().map_or("", String::as_str)).await
    }

    /// Hashes a password with each distinct salt in `others`, or with a new salt if there are none.
    pub async fn candidates(&self, password: &str, others: &[String]) -> Result<Vec<String>, Error> {
        let mut recipes = Vec::new();
        let mut hashes = Vec::new();
        for other in others.iter().map(String::as_str).chain(others.is_empty().then_some("")) {
            let recipe = other.rsplit_once('$').map(|(recipe, _)| recipe);
            if !recipes.contains(&recipe) {
                recipes.push(recipe);
                hashes.push(self.hash_like(password, other).await?);
            }
        }
        Ok(hashes)
    }

    async fn hash_like(&self, password: &str, other: &str) -> Result<String, Error> {
        let (password, other) = (normalised(password), PasswordHash::new(other).ok());
        let recipe = other.and_then(|other| Some((Params::try_from(&other).ok()?, other.salt?)));
        let hash = move || match recipe {
            Some((params, salt)) => Argon2::from(params).hash_password_with_salt(password.as_bytes(), &salt),
            None => Argon2::default().hash_password(password.as_bytes()),
        };
        Ok(self.run(hash).await?.map_err(Error::internal)?.to_string())
    }

    /// With an empty `hash` it does the same work and returns false, so its timing does not reveal whether an account
    /// exists.
    pub async fn verify(&self, password: &str, hash: &str) -> Result<bool, Error> {
        let (password, hash) = (normalised(password), hash.to_owned());
        self.run(move || match hash.as_str() {
            "" => Argon2::default().hash_password(password.as_bytes()).is_ok_and(|_| false),
            hash => Argon2::default().verify_password(password.as_bytes(), hash).is_ok(),
        })
        .await
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
        let place = self.queue.try_acquire().map_err(|_| Error::TooManySignIns)?;
        let thread = self.threads.clone().acquire_owned().await.map_err(Error::internal)?;
        drop(place);
        // The work holds the permit, because it keeps running if its caller gives up.
        tokio::task::spawn_blocking(move || (work(), thread).0).await.map_err(Error::internal)
    }
}

/// Keyboards differ in how they encode the same letter.
fn normalised(password: &str) -> String {
    password.nfkc().collect()
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use turnhall_runtime::Reason;

    use super::*;
    use crate::tests::refusal;

    #[tokio::test]
    async fn a_password_is_salted_and_matches_in_any_unicode_form() {
        let passwords = Passwords::default();
        let hash = passwords.hash("crème brûlée", &[]).await.unwrap();
        assert!(
            hash.starts_with("$argon2id$v=19$m=19456,t=2,p=1$")
                && hash != passwords.hash("crème brûlée", &[]).await.unwrap()
        );
        assert!(passwords.verify("cre\u{300}me bru\u{302}le\u{301}e", &hash).await.unwrap());
        assert!(!passwords.verify("creme brulee", &hash).await.unwrap() && !passwords.verify("", "").await.unwrap());
    }

    #[tokio::test]
    async fn when_the_queue_is_full_a_sign_in_is_refused_at_once() {
        let passwords = Passwords::with_threads(1);
        let _busy = passwords.threads.acquire().await;
        let mut waiting: Vec<_> = (0..WAITING_FOR_EACH_THREAD).map(|_| Box::pin(passwords.run(|| ()))).collect();
        assert!(waiting.iter_mut().all(|sign_in| sign_in.now_or_never().is_none()));
        assert_eq!(refusal(passwords.run(|| ()).now_or_never().unwrap()), Reason::Overloaded);
    }
}
