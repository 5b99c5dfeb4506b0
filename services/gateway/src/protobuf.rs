//! Reads a protobuf request as strictly as a JSON one, so that no option is silently ignored.

use bytes::Bytes;
use prost_reflect::{DynamicMessage, MessageDescriptor, ReflectMessage, Value};
use tonic::Status;
use turnhall_runtime::Reason;

pub fn decode(descriptor: MessageDescriptor, bytes: Bytes) -> Result<DynamicMessage, Status> {
    let cause = match DynamicMessage::decode(descriptor.clone(), bytes) {
        Ok(message) => match unknown_field(&message) {
            Some(cause) => cause,
            None => return Ok(message),
        },
        Err(error) => error.to_string(),
    };
    Err(Reason::MalformedRequest.because(format!("The request is not a valid {}: {cause}.", descriptor.name())))
}

fn unknown_field(message: &DynamicMessage) -> Option<String> {
    match message.unknown_fields().next() {
        Some(field) => {
            Some(format!("{} has no field number {} on this server", message.descriptor().name(), field.number()))
        }
        None => message.fields().find_map(|(_, value)| unknown_field_within(value)),
    }
}

fn unknown_field_within(value: &Value) -> Option<String> {
    match value {
        Value::Message(message) => unknown_field(message),
        Value::List(items) => items.iter().find_map(unknown_field_within),
        Value::Map(entries) => entries.values().find_map(unknown_field_within),
        _ => None,
    }
}
