//! The derived JSON against prost-reflect's own.

use fastrand::Rng;
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, Kind, MessageDescriptor, SerializeOptions, Value};
use serde::Serialize;
use serde_json::json;

use super::{Item, REPLIES, Special};
use crate::server::{Encode, Format};

pub type AsJson = fn(&[u8]) -> serde_json::Value;

pub fn as_json<M: Message + Serialize + Default + 'static>(encoded: &[u8]) -> serde_json::Value {
    serde_json::from_slice(&M::decode(encoded).unwrap().encoded(Format::Json)).unwrap()
}

fn random_message(descriptor: MessageDescriptor, rng: &mut Rng) -> DynamicMessage {
    let mut message = DynamicMessage::new(descriptor.clone());
    if descriptor.full_name() == "google.protobuf.Struct" {
        return DynamicMessage::deserialize(descriptor, json!({"list": [null, 0.5, "♞"]})).unwrap();
    }
    if descriptor.package_name() == "google.protobuf" {
        message.set_field_by_number(1, Value::I64(rng.choice([0, 59, 1_798_000_000, 200_000_000_000]).unwrap()));
        message.set_field_by_number(2, Value::I32(rng.choice([0, 1, 5000, 7_000_000, 500_000_000]).unwrap()));
        return message;
    }
    for field in descriptor.fields() {
        let values: Vec<_> = (0..rng.usize(0..3)).map(|_| random_value(field.kind(), rng)).collect();
        match values.last() {
            Some(_) if field.is_map() => {
                let entry = |entry: &Value| {
                    let part = |number| entry.as_message().unwrap().get_field_by_number(number).unwrap().into_owned();
                    (part(1).into_map_key().unwrap(), part(2))
                };
                message.set_field(&field, Value::Map(values.iter().map(entry).collect()));
            }
            Some(_) if field.is_list() => message.set_field(&field, Value::List(values)),
            Some(value) => message.set_field(&field, value.clone()),
            None => {}
        }
    }
    message
}

fn random_value(kind: Kind, rng: &mut Rng) -> Value {
    match kind {
        Kind::Bool => Value::Bool(rng.bool()),
        Kind::Int32 => Value::I32(rng.choice([0, 1, -1, 300, i32::MAX, i32::MIN]).unwrap()),
        Kind::Uint32 => Value::U32(rng.choice([0, 1, u32::MAX]).unwrap()),
        Kind::Double => Value::F64(rng.choice([0.0, 0.5, 1.0, -1e300, f64::NAN, f64::NEG_INFINITY]).unwrap()),
        Kind::String => Value::String(rng.choice(["", "b2,", "8 bytes!", "\"\\\n\u{0}♞"]).unwrap().to_owned()),
        Kind::Bytes => Value::Bytes((0..rng.u8(0..5)).map(|_| rng.u8(..)).collect()),
        Kind::Enum(_) => Value::EnumNumber(rng.i32(0..8)),
        Kind::Message(message) => Value::Message(random_message(message, rng)),
        other => panic!("no test for {other:?}"),
    }
}

#[test]
fn every_reply_is_written_as_the_library_writes_it() {
    let (pool, mut rng) = (DescriptorPool::decode(crate::PUBLIC_DESCRIPTORS).unwrap(), Rng::with_seed(1));
    let options = SerializeOptions::new().skip_default_fields(false);
    for (name, as_json) in REPLIES {
        for _ in 0..20 {
            let message = random_message(pool.get_message_by_name(name).unwrap(), &mut rng);
            let expected = message.serialize_with_options(serde_json::value::Serializer, &options).unwrap();
            assert_eq!(as_json(&message.encode_to_vec()), expected, "{name}");
        }
    }
}

#[test]
fn maps_structs_bytes_and_64_bit_numbers_are_written_as_protojson_says() {
    fn written(value: impl Special) -> serde_json::Value {
        serde_json::to_value(Item(&value)).unwrap()
    }
    assert_eq!(
        written(std::collections::HashMap::from([("a".to_owned(), i64::MIN)])),
        json!({"a": i64::MIN.to_string()})
    );
    assert_eq!([written(u64::MAX), written(vec![0xFF_u8, 0])], [json!(u64::MAX.to_string()), json!("/wA=")]);

    let object = json!({"list": [null, true, 1.5, 2, "text"], "inner": {}});
    let descriptor = DescriptorPool::global().get_message_by_name("google.protobuf.Struct").unwrap();
    let read: prost_types::Struct = DynamicMessage::deserialize(descriptor, &object).unwrap().transcode_to().unwrap();
    assert_eq!(written(read), object);
}
