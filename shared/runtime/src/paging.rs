//! `pageSize`, `pageToken` and `nextPageToken`, for lists that are paged by key.

use std::str::FromStr;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use tonic::Status;

use crate::error::invalid_field;

const DEFAULT_SIZE: usize = 50;
const LARGEST_SIZE: usize = 100;

/// The page that a request asks for.
pub struct Page {
    pub size: usize,
    /// The key of the previous page's last item.
    pub after: Option<String>,
}

impl Page {
    pub fn new(page_size: i32, page_token: &str) -> Result<Self, Status> {
        let size = match usize::try_from(page_size) {
            Ok(0) => DEFAULT_SIZE,
            Ok(size) => size.min(LARGEST_SIZE),
            Err(_) => return Err(invalid_field("pageSize", "must not be negative")),
        };
        if page_token.is_empty() {
            return Ok(Self { size, after: None });
        }
        let key = BASE64_URL_SAFE_NO_PAD.decode(page_token).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let key = key.filter(|key| !key.contains(char::is_control)).ok_or_else(bad_token)?;
        Ok(Self { size, after: Some(key) })
    }

    /// The key of a list that is paged by number, or `first` on the first page.
    pub fn after_or<N: FromStr>(&self, first: N) -> Result<N, Status> {
        self.after.as_deref().map_or(Ok(first), str::parse).map_err(|_| bad_token())
    }

    /// How many items to fetch: one more than fits shows whether another page follows.
    pub fn limit(&self) -> usize {
        self.size + 1
    }

    /// Cuts the fetched items to the page, and returns the next page's token.
    pub fn close<T>(&self, items: &mut Vec<T>, key: impl Fn(&T) -> String) -> String {
        let more = items.len() > self.size;
        items.truncate(self.size);
        items.last().filter(|_| more).map(|last| token(&key(last))).unwrap_or_default()
    }
}

/// The token of the page after the item with this key.
pub fn token(key: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(key)
}

pub fn bad_token() -> Status {
    invalid_field("pageToken", "must be a `nextPageToken` from this list; leave it out for the first page")
}
