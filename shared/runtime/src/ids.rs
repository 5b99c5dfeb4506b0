//! Ids that the server makes, and ids that callers send.

use tonic::Status;

use crate::error::invalid_field;

const LONGEST_ID: usize = 64;
const LONGEST_REQUEST_ID: usize = 128;

/// A new unique id. Ids sort by age, which keeps the rows in use close together in every index.
pub fn new_id() -> String {
    uuid::Uuid::now_v7().simple().to_string()
}

/// Whether the server could have made this id. Anything else names nothing, and is kept from the stores.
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
