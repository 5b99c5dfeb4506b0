//! Checking what a webhook's receiver is sent.

use std::sync::LazyLock;

use prost_reflect::{DescriptorPool, DeserializeOptions, DynamicMessage, MessageDescriptor};
use tonic::Code;
use tonic::codegen::http::HeaderMap;

use crate::v1::FeedEvent;
use crate::{Error, Result};

static EVENT: LazyLock<Option<MessageDescriptor>> = LazyLock::new(|| {
    DescriptorPool::decode(turnhall_proto::PUBLIC_DESCRIPTORS).ok()?.get_message_by_name("turnhall.v1.FeedEvent")
});

/// The event of a delivery, if that was signed with the webhook's `secret` in the last five minutes.
///
/// `body` must be the bytes as they arrived. The error's reason is `INVALID_SIGNATURE`.
pub fn verify_webhook(secret: &str, headers: &HeaderMap, body: &[u8]) -> Result<FeedEvent> {
    read(secret, headers, body).map_err(|cause| {
        Error::new(Code::Unauthenticated, "INVALID_SIGNATURE", format!("The delivery cannot be trusted: {cause}."))
    })
}

fn read(secret: &str, headers: &HeaderMap, body: &[u8]) -> std::result::Result<FeedEvent, Box<dyn std::error::Error>> {
    // Refuse an empty secret, as from a missing setting, since anyone can sign with it.
    if secret.trim_start_matches("whsec_").is_empty() {
        return Err("the secret is empty".into());
    }
    standardwebhooks::Webhook::new(secret)?.verify(body, headers)?;
    let (event, mut json) =
        (EVENT.clone().ok_or("its contract is missing")?, serde_json::Deserializer::from_slice(body));
    // A later server may add fields.
    let options = DeserializeOptions::new().deny_unknown_fields(false);
    Ok(DynamicMessage::deserialize_with_options(event, &mut json, &options)?.transcode_to()?)
}
