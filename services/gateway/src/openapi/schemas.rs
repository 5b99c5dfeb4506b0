//! The schemas of messages as ProtoJSON writes and reads them.

use std::collections::BTreeMap;

use prost_reflect::{EnumDescriptor, FieldDescriptor, FileDescriptor, Kind, MessageDescriptor};
use serde_json::{Map, Value, json};

use crate::api::PACKAGE;

/// A reply always has its fields written out, while a request may leave out any. So a message that travels both ways
/// has two schemas, and the request's is named `…Input`.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Request,
    Reply,
}

/// The named schemas that have been referred to so far.
#[derive(Default)]
pub struct Schemas(BTreeMap<String, Value>);

impl Schemas {
    pub fn message(&mut self, message: &MessageDescriptor, direction: Direction) -> Value {
        let name = match (message.full_name(), direction) {
            ("google.protobuf.Timestamp", _) => return json!({"type": "string", "format": "date-time"}),
            ("google.protobuf.Struct", _) => return json!({"type": "object", "additionalProperties": true}),
            ("google.protobuf.Duration", _) => {
                return json!({"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]{1,9})?s$", "example": "1.5s"});
            }
            (name, Direction::Request) => format!("{}Input", short(name)),
            (name, Direction::Reply) => short(name),
        };
        self.define(name, |schemas| schemas.object(message, message.fields().collect(), direction))
    }

    /// A request without the fields that its path holds.
    pub fn request_body(&mut self, request: &MessageDescriptor, fields: Vec<FieldDescriptor>) -> Value {
        self.define(short(request.full_name()), |schemas| schemas.object(request, fields, Direction::Request))
    }

    pub fn field(&mut self, field: &FieldDescriptor, direction: Direction) -> Value {
        let one = match field.kind() {
            Kind::Message(entry) if field.is_map() => {
                let values = self.field(&entry.map_entry_value_field(), direction);
                return json!({"type": "object", "additionalProperties": values});
            }
            Kind::Message(message) => self.message(&message, direction),
            Kind::Enum(values) => self.define(short(values.full_name()), |_| enumeration(&values)),
            Kind::Bool => json!({"type": "boolean"}),
            Kind::String => json!({"type": "string"}),
            Kind::Bytes => json!({"type": "string", "format": "byte"}),
            Kind::Float | Kind::Double => json!({"type": "number", "format": "double"}),
            Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => json!({"type": "integer", "format": "int32"}),
            Kind::Uint32 | Kind::Fixed32 => json!({"type": "integer", "minimum": 0, "maximum": u32::MAX}),
            Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => json!({"type": "string", "format": "int64"}),
            Kind::Uint64 | Kind::Fixed64 => json!({"type": "string", "format": "uint64"}),
        };
        if field.is_list() { json!({"type": "array", "items": one}) } else { one }
    }

    pub fn finish(mut self) -> BTreeMap<String, Value> {
        self.0.insert("Error".to_owned(), error());
        self.0
    }

    fn define(&mut self, name: String, schema: impl FnOnce(&mut Self) -> Value) -> Value {
        let reference = json!({"$ref": format!("#/components/schemas/{name}")});
        if !self.0.contains_key(&name) {
            // The name is taken first, in case the message contains itself.
            self.0.insert(name.clone(), Value::Null);
            let schema = schema(self);
            self.0.insert(name, schema);
        }
        reference
    }

    fn object(&mut self, message: &MessageDescriptor, fields: Vec<FieldDescriptor>, direction: Direction) -> Value {
        let mut properties = Map::new();
        for field in &fields {
            let mut schema = self.field(field, direction);
            // OpenAPI 3.0 ignores the siblings of a `$ref`, so wrap it to keep the description.
            if schema.get("$ref").is_some() {
                schema = json!({"allOf": [schema]});
            }
            schema["description"] = comment(&field.parent_file(), field.path()).into();
            properties.insert(field.json_name().to_owned(), schema);
        }
        let description = comment(&message.parent_file(), message.path());
        let mut object = json!({"type": "object", "description": description, "properties": properties});
        let always_written: Vec<_> =
            fields.iter().filter(|field| !field.supports_presence()).map(FieldDescriptor::json_name).collect();
        match direction {
            Direction::Request => object["additionalProperties"] = false.into(),
            Direction::Reply if !always_written.is_empty() => object["required"] = always_written.into(),
            Direction::Reply => {}
        }
        object
    }
}

fn short(full_name: &str) -> String {
    full_name.strip_prefix(PACKAGE).unwrap_or(full_name).replace('.', "")
}

fn enumeration(values: &EnumDescriptor) -> Value {
    let file = values.parent_file();
    let meanings: Vec<_> =
        values.values().map(|value| format!("- `{}`: {}", value.name(), comment(&file, value.path()))).collect();
    json!({
        "type": "string",
        "description": format!("{}\n\n{}", comment(&file, values.path()), meanings.join("\n")),
        "enum": values.values().map(|value| value.name().to_owned()).collect::<Vec<_>>(),
    })
}

fn error() -> Value {
    json!({
        "type": "object",
        "required": ["code", "status", "reason", "message", "details"],
        "properties": {
            "code": {"type": "integer", "description": "The HTTP status."},
            "status": {"type": "string", "description": "The name of the gRPC code."},
            "reason": {"type": "string", "description": "Stable, for programs to match on. New reasons may appear."},
            "message": {"type": "string", "description": "What went wrong and what to do, for people."},
            "details": {
                "type": "array",
                "description": "A `google.rpc.ErrorInfo`, and a `google.rpc.RetryInfo` where a retry helps.",
                "items": {
                    "type": "object",
                    "required": ["@type"],
                    "properties": {"@type": {"type": "string"}},
                    "additionalProperties": true,
                },
            },
        },
    })
}

/// The comment above an item of a contract, on one line.
pub fn comment(file: &FileDescriptor, path: &[i32]) -> String {
    let mut locations = file.file_descriptor_proto().source_code_info.iter().flat_map(|info| &info.location);
    let text = locations.find(|location| location.path == path).map_or("", |location| location.leading_comments());
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
