//! Ids that the server makes, and ids that callers send.

use std::sync::{LazyLock, Mutex, PoisonError};

use tonic::Status;
use turnhall_domain::time::Moment;
use uuid::{ContextV7, Timestamp, Uuid};

use crate::Clock;
use crate::error::invalid_field;

/// Stands for the admin key where a player would be named. No player has this id.
pub const ADMIN: &str = "admin";

const LONGEST_ID: usize = 64;
const LONGEST_REQUEST_ID: usize = 128;

/// The clock that dates this process's ids, and the state that keeps them in order if it steps back a little.
static SOURCE: LazyLock<Mutex<(Clock, ContextV7)>> = LazyLock::new(|| Mutex::new((Clock::system(), ContextV7::new())));

/// A new unique id. Ids sort by age, which orders lists and keeps the rows in use close together in every index.
/// Two processes agree on the time only to within a round trip to the database, so nothing may rely on a finer order.
pub fn new_id() -> String {
    let (clock, order) = &*SOURCE.lock().unwrap_or_else(PoisonError::into_inner);
    let age = clock.now().since(Moment(0));
    Uuid::new_v7(Timestamp::from_unix(order, age.as_secs(), age.subsec_nanos())).simple().to_string()
}

/// Dates later ids by a clock that follows the database, so that a machine's wrong clock puts none out of order.
pub fn date_by(clock: &Clock) {
    // Tests run many servers in one process, each on a manual clock of its own.
    if !clock.is_manual() {
        *SOURCE.lock().unwrap_or_else(PoisonError::into_inner) = (clock.clone(), ContextV7::new());
    }
}

/// Whether the server could have made this id. Other text cannot name anything, so callers do not send it to a store.
pub fn is_id(text: &str) -> bool {
    (1..=LONGEST_ID).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

/// Checks a write's optional `requestId`.
pub fn request_id(text: String) -> Result<Option<String>, Status> {
    if text.len() > LONGEST_REQUEST_ID || text.contains(char::is_control) {
        return Err(invalid_field(
            "requestId",
            format!("must be at most {LONGEST_REQUEST_ID} bytes, with no control characters"),
        ));
    }
    Ok(Some(text).filter(|text| !text.is_empty()))
}
