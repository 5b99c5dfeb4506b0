//! The writer against prost-reflect's own serialiser.

use fastrand::Rng;
use prost_reflect::{DescriptorPool, DynamicMessage, Value};

use super::*;

fn messages() -> Vec<MessageDescriptor> {
    let pool = DescriptorPool::decode(turnhall_proto::PUBLIC_DESCRIPTORS).unwrap();
    pool.all_messages().filter(|message| message.package_name() == crate::api::PACKAGE).collect()
}

fn random_message(descriptor: MessageDescriptor, rng: &mut Rng) -> DynamicMessage {
    let mut message = DynamicMessage::new(descriptor.clone());
    if descriptor.package_name() == "google.protobuf" {
        message.set_field_by_number(1, Value::I64(rng.choice([0, 59, 1_798_000_000, 200_000_000_000]).unwrap()));
        message.set_field_by_number(2, Value::I32(rng.choice([0, 1, 5000, 7_000_000, 500_000_000]).unwrap()));
        return message;
    }
    for field in descriptor.fields() {
        let values: Vec<_> = (0..rng.usize(0..3)).map(|_| random_value(field.kind(), rng)).collect();
        match values.last() {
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
        Kind::Double => Value::F64(rng.choice([0.0, 0.5, 1.0, -1e300, f64::NAN, f64::NEG_INFINITY]).unwrap()),
        Kind::String => Value::String(rng.choice(["", "b2,", "8 bytes!", "\"\\\n\u{0}♞"]).unwrap().to_owned()),
        Kind::Bytes => Value::Bytes((0..rng.u8(0..5)).map(|_| rng.u8(..)).collect()),
        Kind::Enum(_) => Value::EnumNumber(rng.i32(0..8)),
        Kind::Message(message) => Value::Message(random_message(message, rng)),
        other => panic!("no test for {other:?}"),
    }
}

fn written(writer: &Writer, encoded: &[u8]) -> Result<String, Status> {
    let mut json = Vec::new();
    writer.write(encoded, &mut json).map(|()| String::from_utf8(json).unwrap())
}

#[test]
fn every_message_is_written_as_the_library_writes_it() {
    let mut rng = Rng::with_seed(1);
    for descriptor in messages() {
        let writer = Writer::new(&descriptor).unwrap();
        for _ in 0..20 {
            let encoded = random_message(descriptor.clone(), &mut rng).encode_to_vec();
            let expected = crate::json::encode(descriptor.clone(), encoded.clone().into()).unwrap();
            assert_eq!(written(&writer, &encoded).unwrap(), expected);
        }
    }
}

#[test]
fn an_unknown_field_is_passed_over_and_damage_gives_json_or_an_error() {
    let mut rng = Rng::with_seed(2);
    let game = messages().into_iter().find(|message| message.name() == "Game").unwrap();
    let (writer, encoded) = (Writer::new(&game).unwrap(), random_message(game, &mut rng).encode_to_vec());
    let field_200 = [0xC2, 0x0C, 2, b'h', b'i'];
    assert_eq!(written(&writer, &[&field_200, &*encoded].concat()).unwrap(), written(&writer, &encoded).unwrap());
    for _ in 0..2000 {
        let mut damaged = encoded.clone();
        damaged[rng.usize(..encoded.len())] = rng.u8(..);
        if let Ok(json) = written(&writer, &damaged) {
            assert!(serde_json::from_str::<serde_json::Value>(&json).is_ok(), "{json}");
        }
    }
}
