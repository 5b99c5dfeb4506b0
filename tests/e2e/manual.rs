//! The API reference, which is made from the contracts.

use std::fmt::Write;

use prost_reflect::{DescriptorPool, EnumDescriptor, FieldDescriptor, FileDescriptor, Kind, MessageDescriptor};

use crate::harness::InProcess;
use crate::harness::openapi::OpenApi;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/reference.md");
const UPDATE: &str = "TURNHALL_TEST_UPDATE";
const OPENING: &str = "# API reference

Made from the contracts in [`proto/turnhall/v1`](../proto/turnhall/v1). Fields have their JSON names. A duration is
written as `\"1.5s\"`, and a timestamp in RFC 3339. [Writing a client](api.md) explains how to call.
";

#[tokio::test]
async fn the_reference_is_that_of_the_contracts() {
    let turnhall = InProcess::start(&[]).await;
    let reference = reference(&OpenApi::fetch(turnhall.server.address()).await).unwrap();
    if std::env::var_os(UPDATE).is_some() {
        std::fs::write(PAGE, &reference).unwrap();
    }
    assert!(std::fs::read_to_string(PAGE).unwrap() == reference, "the reference is out of date: run with {UPDATE}=1");
}

fn reference(api: &OpenApi) -> Result<String, std::fmt::Error> {
    let pool = DescriptorPool::decode(turnhall_proto::PUBLIC_DESCRIPTORS).unwrap();
    let mut page = OPENING.to_owned();
    for service in pool.services().filter(|it| it.package_name() == "turnhall.v1") {
        let file = service.parent_file();
        writeln!(page, "\n## {}\n\n{}\n", service.name(), comment(&file, service.path()))?;
        writeln!(page, "| RPC | REST | |\n|---|---|---|")?;
        for method in service.methods() {
            let route = api.operations().find(|operation| operation.name() == method.name());
            let route = route.map_or("a stream".into(), |it| format!("{} `{}`", it.verb, it.path));
            let (request, reply) = (link(method.name(), method.input().name()), link("reply", method.output().name()));
            writeln!(page, "| {request}, {reply} | {route} | {} |", comment(&file, method.path()))?;
        }
    }
    let mut messages: Vec<_> = pool.all_messages().filter(|it| it.package_name() == "turnhall.v1").collect();
    messages.sort_by(|one, other| one.name().cmp(other.name()));
    writeln!(page, "\n## Messages")?;
    messages.iter().filter(|it| !it.is_map_entry()).try_for_each(|message| write_message(&mut page, message))?;
    writeln!(page, "\n## Enums")?;
    pool.all_enums().filter(|it| it.package_name() == "turnhall.v1").try_for_each(|it| write_enum(&mut page, &it))?;
    Ok(page)
}

fn write_message(page: &mut String, message: &MessageDescriptor) -> std::fmt::Result {
    let file = message.parent_file();
    writeln!(page, "\n### {}\n\n{}", message.name(), comment(&file, message.path()))?;
    if message.fields().len() > 0 {
        writeln!(page, "\n| Field | Type | |\n|---|---|---|")?;
    }
    message.fields().try_for_each(|field| {
        writeln!(page, "| `{}` | {} | {} |", field.json_name(), type_of(&field), comment(&file, field.path()))
    })
}

fn write_enum(page: &mut String, values: &EnumDescriptor) -> std::fmt::Result {
    let file = values.parent_file();
    writeln!(page, "\n### {}\n\n{}\n\n| Value | |\n|---|---|", values.name(), comment(&file, values.path()))?;
    values.values().try_for_each(|value| writeln!(page, "| `{}` | {} |", value.name(), comment(&file, value.path())))
}

fn type_of(field: &FieldDescriptor) -> String {
    let name = match field.kind() {
        Kind::Message(entry) if entry.is_map_entry() => format!("map of {}", type_of(&entry.map_entry_value_field())),
        Kind::Message(message) if message.full_name() == "google.protobuf.Struct" => "object".to_owned(),
        Kind::Message(message) if message.package_name() == "google.protobuf" => message.name().to_lowercase(),
        Kind::Message(message) => link(message.name(), message.name()),
        Kind::Enum(values) => link(values.name(), values.name()),
        scalar => format!("{scalar:?}"),
    };
    match field.containing_oneof() {
        Some(_) if field.field_descriptor_proto().proto3_optional() => format!("{name}, optional"),
        Some(oneof) => format!("{name}, one of `{}`", oneof.name()),
        None if field.is_list() => format!("list of {name}"),
        None => name,
    }
}

fn link(text: &str, heading: &str) -> String {
    format!("[{text}](#{})", heading.to_lowercase())
}

/// On one line, and fit for a table's cell.
fn comment(file: &FileDescriptor, path: &[i32]) -> String {
    let locations = &file.file_descriptor_proto().source_code_info.as_ref().unwrap().location;
    let text = locations.iter().find(|location| location.path == path).map_or("", |it| it.leading_comments());
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', r"\|")
}
