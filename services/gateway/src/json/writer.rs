//! From protobuf straight to ProtoJSON. Building each reply as a dynamic message would take an eighth of the CPU.

#[cfg(test)]
mod tests;

use std::io::Write;
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use prost::Message;
use prost::encoding::{WireType, decode_key, decode_varint};
use prost_reflect::{FieldDescriptor, Kind, MessageDescriptor, prost_types};
use tonic::Status;
use turnhall_runtime::error::internal;

use crate::api::ApiError;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Writes one type of message, which must not contain itself, with default values written out.
pub struct Writer {
    /// By number.
    fields: Vec<Field>,
}

struct Field {
    number: u32,
    /// `"name":`
    key: String,
    shape: Shape,
    is_list: bool,
    /// Whether it is left out when it is not set.
    is_optional: bool,
}

enum Shape {
    Bool,
    Int32,
    Double,
    Text,
    Bytes,
    Enum(Vec<(i32, String)>),
    Timestamp,
    Duration,
    Message(Writer),
}

/// A value as it is on the wire. The default is every shape's own.
#[derive(Clone, Copy, Default)]
struct Raw<'a> {
    number: u64,
    bytes: &'a [u8],
}

impl Writer {
    pub fn new(message: &MessageDescriptor) -> Result<Self, ApiError> {
        let mut fields: Vec<_> = message.fields().map(Field::new).collect::<Result<_, _>>()?;
        fields.sort_by_key(|field| field.number);
        Ok(Self { fields })
    }

    /// Appends the JSON of a message that one of the services has encoded.
    pub fn write(&self, encoded: &[u8], json: &mut Vec<u8>) -> Result<(), Status> {
        self.object(encoded, json, &mut Vec::with_capacity(32)).map_err(internal)
    }

    /// `stack` holds the values of this message, above those of the messages that it is in.
    fn object<'a>(&self, mut encoded: &'a [u8], json: &mut Vec<u8>, stack: &mut Vec<(usize, Raw<'a>)>) -> Outcome {
        let base = stack.len();
        while !encoded.is_empty() {
            let (number, wire_type) = decode_key(&mut encoded)?;
            let raw = Raw::read(wire_type, &mut encoded)?;
            // A newer service may send a field that this gateway does not know.
            let Ok(index) = self.fields.binary_search_by_key(&number, |field| field.number) else { continue };
            match self.fields[index].shape.packed_as().filter(|_| wire_type == WireType::LengthDelimited) {
                Some(each) => {
                    let mut packed = raw.bytes;
                    while !packed.is_empty() {
                        stack.push((index, Raw::read(each, &mut packed)?));
                    }
                }
                None => stack.push((index, raw)),
            }
        }
        stack[base..].sort_by_key(|&(index, _)| index);

        let (mut next, top) = (base, stack.len());
        json.push(b'{');
        for (index, field) in self.fields.iter().enumerate() {
            let values = next..next + stack[next..top].iter().take_while(|(of, _)| *of == index).count();
            next = values.end;
            if values.is_empty() && field.is_optional {
                continue;
            }
            json.extend_from_slice(field.key.as_bytes());
            if field.is_list {
                json.push(b'[');
                for value in values {
                    field.shape.write(stack[value].1, json, stack)?;
                    json.push(b',');
                }
                close(json, b']');
            } else {
                field.shape.write(values.last().map_or_else(Raw::default, |value| stack[value].1), json, stack)?;
            }
            json.push(b',');
        }
        close(json, b'}');
        stack.truncate(base);
        Ok(())
    }
}

impl Field {
    fn new(field: FieldDescriptor) -> Result<Self, ApiError> {
        let shape = match field.kind() {
            Kind::Bool => Shape::Bool,
            Kind::Int32 => Shape::Int32,
            Kind::Double => Shape::Double,
            Kind::String => Shape::Text,
            Kind::Bytes => Shape::Bytes,
            Kind::Enum(set) => {
                Shape::Enum(set.values().map(|it| (it.number(), format!("\"{}\"", it.name()))).collect())
            }
            Kind::Message(message) if message.full_name() == "google.protobuf.Timestamp" => Shape::Timestamp,
            Kind::Message(message) if message.full_name() == "google.protobuf.Duration" => Shape::Duration,
            Kind::Message(message) if !field.is_map() && message.package_name() != "google.protobuf" => {
                Shape::Message(Writer::new(&message)?)
            }
            _ => return Err(ApiError::new(format!("{} has a type that json/writer.rs lacks", field.full_name()))),
        };
        let (number, key) = (field.number(), format!("\"{}\":", field.json_name()));
        Ok(Self { number, key, shape, is_list: field.is_list(), is_optional: field.supports_presence() })
    }
}

impl Shape {
    fn packed_as(&self) -> Option<WireType> {
        match self {
            Self::Bool | Self::Int32 | Self::Enum(_) => Some(WireType::Varint),
            Self::Double => Some(WireType::SixtyFourBit),
            _ => None,
        }
    }

    fn write<'a>(&self, raw: Raw<'a>, json: &mut Vec<u8>, stack: &mut Vec<(usize, Raw<'a>)>) -> Outcome {
        match self {
            Self::Bool => serde_json::to_writer(json, &(raw.number != 0))?,
            Self::Int32 => serde_json::to_writer(json, &(raw.number as i32))?,
            Self::Double => match f64::from_bits(raw.number) {
                finite if finite.is_finite() => serde_json::to_writer(json, &finite)?,
                other => serde_json::to_writer(json, &other.to_string().replace("inf", "Infinity"))?,
            },
            Self::Text => serde_json::to_writer(json, str::from_utf8(raw.bytes)?)?,
            Self::Bytes => serde_json::to_writer(json, &BASE64_STANDARD.encode(raw.bytes))?,
            Self::Enum(names) => match names.iter().find(|(number, _)| *number == raw.number as i32) {
                Some((_, name)) => json.extend_from_slice(name.as_bytes()),
                None => Self::Int32.write(raw, json, stack)?,
            },
            Self::Timestamp => write_timestamp(Message::decode(raw.bytes)?, json)?,
            Self::Duration => write!(json, "\"{}\"", prost_types::Duration::decode(raw.bytes)?)?,
            Self::Message(writer) => writer.object(raw.bytes, json, stack)?,
        }
        Ok(())
    }
}

impl<'a> Raw<'a> {
    fn read(wire_type: WireType, encoded: &mut &'a [u8]) -> Outcome<Self> {
        let length = match wire_type {
            WireType::Varint => return Ok(Self { number: decode_varint(encoded)?, bytes: &[] }),
            WireType::ThirtyTwoBit => 4,
            WireType::SixtyFourBit => 8,
            WireType::LengthDelimited => decode_varint(encoded)?.try_into()?,
            WireType::StartGroup | WireType::EndGroup => return Err("a message has a group".into()),
        };
        let bytes = encoded.split_off(..length).ok_or("a message is cut short")?;
        Ok(Self { number: bytes.try_into().map_or(0, u64::from_le_bytes), bytes })
    }
}

/// The server's own times are whole milliseconds since 1970, for which there is a quick way.
fn write_timestamp(time: prost_types::Timestamp, json: &mut Vec<u8>) -> std::io::Result<()> {
    match (time.seconds, time.nanos) {
        (seconds @ 0..=0xFFFF_FFFF, nanos @ 1..1_000_000_000) if nanos % 1_000_000 == 0 => {
            let time = SystemTime::UNIX_EPOCH + Duration::new(seconds as u64, nanos as u32);
            write!(json, "\"{}\"", humantime::format_rfc3339_millis(time))
        }
        _ => write!(json, "\"{time}\""),
    }
}

/// In place of the last comma, if there is one.
fn close(json: &mut Vec<u8>, bracket: u8) {
    json.pop_if(|last| *last == b',');
    json.push(bracket);
}
