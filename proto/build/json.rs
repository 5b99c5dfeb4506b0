//! Has serde derive ProtoJSON, with default values written out, for every message that a reply can hold.

use std::collections::BTreeMap;

use protox::prost_reflect::{DescriptorPool, FieldDescriptor, Kind, MessageDescriptor};
use tonic_prost_build::Builder;

use crate::{Outcome, rust_path};

/// Also returns the code that `src/json` includes.
pub fn derive_for_replies(mut generator: Builder, pool: &DescriptorPool) -> Outcome<(Builder, String)> {
    let mut messages = BTreeMap::new();
    for service in pool.services() {
        service.methods().filter(|it| !it.is_client_streaming()).for_each(|it| collect(it.output(), &mut messages));
    }
    // A path without a leading dot names one item. With the dot it would name everything inside it too.
    for (name, message) in &messages {
        generator = generator.type_attribute(name, "#[derive(serde::Serialize)]");
        for oneof in message.oneofs().filter(|oneof| !oneof.is_synthetic()) {
            generator = generator.type_attribute(oneof.full_name(), "#[derive(serde::Serialize)]");
            generator = generator.field_attribute(oneof.full_name(), "#[serde(flatten)]");
        }
        for field in message.fields() {
            let oneof = field.containing_oneof().filter(|oneof| !oneof.is_synthetic());
            let mut settings = vec![format!("rename = {:?}", field.json_name())];
            settings.extend(writer_of(&field)?.map(|function| format!("serialize_with = {function:?}")));
            if field.supports_presence() && oneof.is_none() {
                settings.push("skip_serializing_if = \"Option::is_none\"".to_owned());
            }
            let path = format!("{}.{}", oneof.as_ref().map_or(name.as_str(), |oneof| oneof.full_name()), field.name());
            generator = generator.field_attribute(path, format!("#[serde({})]", settings.join(", ")));
        }
    }

    let mut support = String::new();
    for set in pool.all_enums().filter(|set| set.package_name().starts_with("turnhall")) {
        let name = rust_path(set.full_name());
        support += &format!("impl Named for {name} {{ fn name(self) -> &'static str {{ self.as_str_name() }} }}\n");
    }
    let public = messages.keys().filter(|name| name.starts_with("turnhall.v1."));
    let rows: String = public.map(|name| format!("({name:?}, tests::as_json::<{}>),", rust_path(name))).collect();
    support += &format!("#[cfg(test)]\nconst REPLIES: &[(&str, tests::AsJson)] = &[{rows}];\n");
    Ok((generator, support))
}

fn collect(message: MessageDescriptor, found: &mut BTreeMap<String, MessageDescriptor>) {
    if message.package_name() == "google.protobuf" || found.contains_key(message.full_name()) {
        return;
    }
    if !message.is_map_entry() {
        found.insert(message.full_name().to_owned(), message.clone());
    }
    message.fields().filter_map(|field| field.kind().as_message().cloned()).for_each(|inner| collect(inner, found));
}

/// The function that writes a field, where ProtoJSON differs from serde's own way.
fn writer_of(field: &FieldDescriptor) -> Outcome<Option<String>> {
    let special = Some("crate::json::special".to_owned());
    Ok(match field.kind() {
        Kind::Message(entry) if field.is_map() => writer_of(&entry.map_entry_value_field())?,
        Kind::Message(message) => special.filter(|_| message.package_name() == "google.protobuf"),
        Kind::Bool | Kind::Int32 | Kind::Uint32 | Kind::String => None,
        Kind::Double | Kind::Int64 | Kind::Uint64 | Kind::Bytes => special,
        Kind::Enum(set) => Some(format!("crate::json::enumeration::<{}, _>", rust_path(set.full_name()))),
        other => return Err(format!("{} is a {other:?}, which src/json cannot write", field.full_name()).into()),
    })
}
