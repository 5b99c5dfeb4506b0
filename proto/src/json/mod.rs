//! The values that ProtoJSON writes in a way of its own. The messages' derived `Serialize` calls these.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::time::SystemTime;

use base64::display::Base64Display;
use base64::prelude::BASE64_STANDARD;
use prost_types::value::Kind;
use prost_types::{Duration, Struct, Timestamp, Value};
use serde::{Serialize, Serializer};

include!(concat!(env!("OUT_DIR"), "/json.rs"));

pub trait Named: TryFrom<i32> {
    fn name(self) -> &'static str;
}

/// A number that this release has no name for is written as it is.
pub fn enumeration<E: Named, S: Serializer>(number: &i32, json: S) -> Result<S::Ok, S::Error> {
    match E::try_from(*number) {
        Ok(known) => json.serialize_str(known.name()),
        Err(_) => json.serialize_i32(*number),
    }
}

pub trait Special {
    fn write<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error>;
}

pub fn special<S: Serializer>(value: &impl Special, json: S) -> Result<S::Ok, S::Error> {
    value.write(json)
}

struct Item<'a, T>(&'a T);

impl<T: Special> Serialize for Item<'_, T> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        self.0.write(json)
    }
}

macro_rules! specials {
    ($(impl$(<$item:ident>)? for $type:ty: |$value:ident, $json:ident| $write:expr;)*) => {$(
        impl$(<$item: Special>)? Special for $type {
            fn write<S: Serializer>(&self, $json: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                $write
            }
        }
    )*};
}

specials! {
    impl<T> for Option<T>: |value, json| value.as_ref().map(Item).serialize(json);
    impl<T> for Vec<T>: |items, json| json.collect_seq(items.iter().map(Item));
    impl<T> for HashMap<String, T>: |map, json| json.collect_map(map.iter().map(|(key, value)| (key, Item(value))));
    impl for i64: |number, json| json.collect_str(number);
    impl for u64: |number, json| json.collect_str(number);
    impl for Vec<u8>: |bytes, json| json.collect_str(&Base64Display::new(bytes, &BASE64_STANDARD));
    impl for Duration: |duration, json| json.collect_str(duration);
    impl for Struct: |object, json| json.collect_map(object.fields.iter().map(|(key, value)| (key, Item(value))));
    impl for f64: |number, json| match number.is_finite() {
        true => json.serialize_f64(*number),
        false => json.serialize_str(&number.to_string().replace("inf", "Infinity")),
    };
    impl for Timestamp: |time, json| match (time.seconds, time.nanos) {
        // The server's own times are whole milliseconds since 1970, for which there is a quick way.
        (seconds @ 0..=0xFFFF_FFFF, nanos @ 1..1_000_000_000) if nanos % 1_000_000 == 0 => {
            let time = SystemTime::UNIX_EPOCH + std::time::Duration::new(seconds as u64, nanos as u32);
            json.collect_str(&humantime::format_rfc3339_millis(time))
        }
        _ => json.collect_str(time),
    };
    impl for Value: |value, json| match &value.kind {
        None | Some(Kind::NullValue(_)) => json.serialize_none(),
        Some(Kind::BoolValue(flag)) => flag.serialize(json),
        // A client may read `2` as an integer, and refuse `2.0`.
        Some(Kind::NumberValue(number)) if *number == f64::from(*number as i32) => json.serialize_i32(*number as i32),
        Some(Kind::NumberValue(number)) => number.serialize(json),
        Some(Kind::StringValue(text)) => text.serialize(json),
        Some(Kind::ListValue(list)) => list.values.write(json),
        Some(Kind::StructValue(object)) => object.write(json),
    };
}
