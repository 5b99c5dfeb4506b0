//! ProtoJSON in and out, for any message that a descriptor describes.

use bytes::Bytes;
use prost_reflect::{DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, ReflectMessage, SerializeOptions};
use serde_json::{Map, Value, json};
use tonic::Status;
use turnhall_domain::rules::quote;
use turnhall_runtime::Reason;
use turnhall_runtime::error::internal;

pub const MEDIA_TYPE: &str = "application/json";
const LONGEST_CAUSE: usize = 160;
/// Errors never quote the value of a field whose name ends in one of these.
const SECRETS: [&str; 5] = ["password", "token", "key", "secret", "invite_code"];

/// Turns any encoded message into JSON, with default values written out. Services write their own replies, which is quicker.
pub fn encode(descriptor: MessageDescriptor, reply: Bytes) -> Result<String, Status> {
    let message = DynamicMessage::decode(descriptor, reply).map_err(internal)?;
    let mut text = Vec::new();
    let options = SerializeOptions::new().skip_default_fields(false);
    message.serialize_with_options(&mut serde_json::Serializer::new(&mut text), &options).map_err(internal)?;
    String::from_utf8(text).map_err(internal)
}

/// Reads a request from its JSON, which may be empty, and the parameters of its URL.
pub fn decode(
    descriptor: MessageDescriptor,
    text: &[u8],
    parameters: &[(String, String)],
) -> Result<DynamicMessage, Status> {
    let mut message = match text.trim_ascii() {
        [] => DynamicMessage::new(descriptor),
        _ => parse(descriptor.clone(), text).map_err(|error| explain(&descriptor, text, &error))?,
    };
    parameters.iter().try_for_each(|(name, value)| bind(&mut message, name, value))?;
    Ok(message)
}

/// Refuses text that is not JSON at all.
pub fn broken(error: &serde_json::Error) -> Status {
    // The parser's data errors would quote a doubly encoded request, password included. Its syntax errors quote
    // nothing.
    let cause = if error.is_data() { "it is JSON of another shape".to_owned() } else { cause(error) };
    Reason::MalformedRequest.because(format!("The request is not a valid JSON object: {cause}."))
}

fn parse(descriptor: MessageDescriptor, text: &[u8]) -> serde_json::Result<DynamicMessage> {
    let mut reader = serde_json::Deserializer::from_slice(text);
    let message = DynamicMessage::deserialize(descriptor, &mut reader)?;
    reader.end().map(|()| message)
}

/// The parser's errors do not say which field they are about, so each field is tried alone.
fn explain(descriptor: &MessageDescriptor, text: &[u8], error: &serde_json::Error) -> Status {
    match serde_json::from_slice::<Map<String, Value>>(text) {
        Ok(fields) => fields
            .into_iter()
            .find_map(|(name, value)| field(descriptor, &name).and_then(|field| read_field(&field, value)).err())
            .unwrap_or_else(|| broken(error)),
        Err(error) => broken(&error),
    }
}

fn bind(message: &mut DynamicMessage, name: &str, text: &str) -> Result<(), Status> {
    let field = field(&message.descriptor(), name)?;
    if field.name().ends_with("password") {
        let message = format!("`{}` must be in the body, since proxies log URLs.", field.json_name());
        return Err(Reason::MalformedRequest.with_facts(message, [("field", field.json_name().to_owned())]));
    }
    // ProtoJSON reads numbers and times from strings, but not these.
    let value = match field.kind() {
        Kind::Bool => text.parse::<bool>().map_or_else(|_| text.into(), Value::from),
        Kind::Enum(_) => text.parse::<i32>().map_or_else(|_| text.into(), Value::from),
        _ => text.into(),
    };
    let value = read_field(&field, if field.is_list() { json!([value]) } else { value })?;
    let was_set = message.has_field(&field);
    match (message.get_field_mut(&field), value) {
        (prost_reflect::Value::List(items), prost_reflect::Value::List(more)) => items.extend(more),
        (held, value) if !was_set || *held == value => *held = value,
        _ => {
            let message = format!("`{}` is given twice, with different values. Give it once.", field.json_name());
            return Err(Reason::MalformedRequest.because(message));
        }
    }
    Ok(())
}

fn field(message: &MessageDescriptor, name: &str) -> Result<FieldDescriptor, Status> {
    message.get_field_by_json_name(name).or_else(|| message.get_field_by_name(name)).ok_or_else(|| {
        let known: Vec<_> = message.fields().map(|field| field.json_name().to_owned()).collect();
        let (message, name, known) = (message.name(), quote(name), known.join(", "));
        Reason::MalformedRequest.because(format!("{message} has no field {name}. Its fields are: {known}."))
    })
}

fn read_field(field: &FieldDescriptor, value: Value) -> Result<prost_reflect::Value, Status> {
    let name = field.json_name();
    match DynamicMessage::deserialize(field.parent_message().clone(), json!({ name: value })) {
        Ok(alone) => Ok(alone.get_field(field).into_owned()),
        Err(error) => {
            let is_secret = field.kind() == Kind::String && SECRETS.iter().any(|end| field.name().ends_with(end));
            let cause = if is_secret { "it must be a string".to_owned() } else { cause(&error) };
            let is_duration = cause.to_lowercase().contains("duration");
            let example = if is_duration { r#" A duration is in seconds: "1.5s", or "86400s" for a day."# } else { "" };
            let message = format!("`{name}` cannot be read: {cause}.{example}");
            Err(Reason::MalformedRequest.with_facts(message, [("field", name.to_owned())]))
        }
    }
}

/// The parser's message, shortened and without control characters, since it may quote any amount of input.
fn cause(error: &serde_json::Error) -> String {
    let text = error.to_string();
    let mut cause: String = text.chars().take(LONGEST_CAUSE).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(LONGEST_CAUSE).is_some() {
        cause.push('…');
    }
    cause
}

#[cfg(test)]
mod tests {
    use turnhall_proto::v1;

    use super::*;

    fn read(request: &str, text: &str, query: &str) -> Result<DynamicMessage, Status> {
        let pool = prost_reflect::DescriptorPool::decode(turnhall_proto::PUBLIC_DESCRIPTORS).unwrap();
        let parameters: Vec<_> = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        decode(
            pool.get_message_by_name(&format!("turnhall.v1.{request}Request")).unwrap(),
            text.as_bytes(),
            &parameters,
        )
    }

    #[test]
    fn parameters_bind_by_their_fields_type_in_either_spelling() {
        let list = read("ListGames", "", "player_id=true&state=GAME_STATE_ACTIVE&pageSize=3&gameType=7").unwrap();
        let list: v1::ListGamesRequest = list.transcode_to().unwrap();
        assert_eq!((&*list.player_id, list.state, list.page_size, &*list.game_type), ("true", 2, 3, "7"));

        let query = "gameId=g&expectedSequence=0&include_legal_moves=true";
        let made: v1::MakeMoveRequest = read("MakeMove", r#"{"gameId":"g"}"#, query).unwrap().transcode_to().unwrap();
        assert_eq!((made.expected_sequence, made.include_legal_moves), (Some(0), true));

        let hint = read("SuggestMove", " ", "moves=a1&moves=b2&timeLimit=2s").unwrap();
        let hint: v1::SuggestMoveRequest = hint.transcode_to().unwrap();
        assert_eq!((hint.moves.join(" "), hint.time_limit.unwrap().seconds), ("a1 b2".into(), 2));
    }

    #[test]
    fn a_refusal_never_repeats_a_secret() {
        for (request, text) in [
            ("Login", r#"{"password": 86753090}"#),
            ("Login", r#"{"password": ["86753090"]}"#),
            ("Login", r#"{"password": 86753090abc}"#),
            ("Login", r#""{\"password\": \"86753090\"}""#),
            ("Login", "86753090"),
            ("UpdatePlayer", r#"{"current_password": 86753090}"#),
            ("RefreshSession", r#"{"refreshToken": 86753090.5}"#),
        ] {
            let status = read(request, text, "").unwrap_err();
            assert!(!format!("{status:?}").contains("8675309"), "{status:?}");
        }
    }

    #[test]
    fn a_refusal_names_its_cause_briefly() {
        let long_name = format!(r#"{{"seats": [{{"\n{}": 1}}]}}"#, "x".repeat(9000));
        for (text, query, expected) in [
            (r#"{"gameType": "#, "", "EOF while parsing"),
            ("{} {}", "", "trailing characters"),
            ("[]", "", "JSON object"),
            (r#"{"colour": 1}"#, "", r#"no field "colour""#),
            (r#"{"rated": "yes"}"#, "", "`rated` cannot be read"),
            (r#"{"timeControl": {"initial": 300}}"#, "", "`timeControl` cannot be read"),
            (&long_name, "", "`seats` cannot be read"),
            ("", "colour=red", r#"no field "colour""#),
            ("", "rated=1", "`rated` cannot be read"),
            (r#"{"gameType": "chess"}"#, "gameType=gomoku", "given twice"),
        ] {
            let status = read("CreateGame", text, query).unwrap_err();
            let message = status.message();
            assert_eq!(Reason::of(&status), Some(Reason::MalformedRequest));
            assert!(message.contains(expected) && message.len() < 300 && !message.contains('\n'), "{message}");
        }
    }
}
