use tonic::Status;

use super::random_text;
use crate::error::internal;

/// 96 random bits.
const LENGTH: usize = 16;

/// The code of a new game or tournament, if it is to be private.
pub fn invite_code(private: bool) -> Result<Option<String>, Status> {
    let code = private.then(random_text).transpose().map_err(internal)?;
    Ok(code.map(|code| code.chars().take(LENGTH).collect()))
}
