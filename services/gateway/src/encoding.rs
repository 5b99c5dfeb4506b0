//! The forms in which a request can arrive.

use turnhall_runtime::rpc::Format;

#[derive(Clone)]
pub enum Encoding {
    Protobuf,
    GzippedProtobuf,
    /// With the names and values of any fields that came in a URL.
    Json(Vec<(String, String)>),
}

impl Encoding {
    pub fn of_replies(&self) -> Format {
        if matches!(self, Self::Json(_)) { Format::Json } else { Format::Protobuf }
    }
}
