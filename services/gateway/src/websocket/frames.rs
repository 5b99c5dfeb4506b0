//! The JSON frames in each direction.

use std::borrow::Cow;
use std::collections::BTreeMap;

use axum::extract::ws::Message;
use bytes::Bytes;
use serde::Deserialize;
use serde_json::value::RawValue;
use tonic::Status;
use turnhall_runtime::Reason;

use crate::{error, json};

const LONGEST_ID: usize = 64;
const SHAPES: &str = "A frame has an `id`, and one of: `token`; `method` with an optional `body`; `\"cancel\": true`.";

/// What a client's frame holds.
pub struct Frame<'a> {
    /// Empty if it could not be read.
    pub id: Cow<'a, str>,
    pub command: Result<Command<'a>, Status>,
    /// Whether it tried to set a token, however badly.
    pub names_token: bool,
}

pub enum Command<'a> {
    Token(Cow<'a, str>),
    Call { method: Cow<'a, str>, body: Bytes },
    Cancel,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Name {
    Id,
    Token,
    Method,
    Body,
    Cancel,
    #[serde(other)]
    Unknown,
}

type Fields<'a> = BTreeMap<Name, &'a RawValue>;

impl<'a> Frame<'a> {
    pub fn read(text: &'a Bytes) -> Self {
        let fields: Fields = match serde_json::from_slice(text) {
            Ok(fields) => fields,
            Err(error) => return Self { id: "".into(), command: Err(json::broken(&error)), names_token: false },
        };
        let names_token = fields.contains_key(&Name::Token);
        match string(&fields, Name::Id).filter(|id| (1..=LONGEST_ID).contains(&id.len())) {
            Some(id) => {
                let command = command(&fields, text).ok_or_else(|| Reason::MalformedRequest.because(SHAPES));
                Self { id, command, names_token }
            }
            None => {
                let message = format!("A frame needs an `id`: a string of 1 to {LONGEST_ID} bytes.");
                Self { id: "".into(), command: Err(Reason::MalformedRequest.because(message)), names_token }
            }
        }
    }
}

fn command<'a>(fields: &Fields<'a>, text: &Bytes) -> Option<Command<'a>> {
    use Name::{Body, Cancel, Id, Method, Token};
    let call = |body| Some(Command::Call { method: string(fields, Method)?, body });
    let mut names = fields.keys();
    match std::array::from_fn(|_| names.next()) {
        [Some(Id), Some(Token), None, None] => string(fields, Token).map(Command::Token),
        [Some(Id), Some(Method), None, None] => call(Bytes::new()),
        [Some(Id), Some(Method), Some(Body), None] => call(text.slice_ref(fields.get(&Body)?.get().as_bytes())),
        [Some(Id), Some(Cancel), None, None] => (fields.get(&Cancel)?.get() == "true").then_some(Command::Cancel),
        _ => None,
    }
}

fn string<'a>(fields: &Fields<'a>, name: Name) -> Option<Cow<'a, str>> {
    /// Serde borrows the text of a `Cow` only in a field.
    #[derive(Deserialize)]
    struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);
    serde_json::from_str(fields.get(&name)?.get()).ok().map(|Borrowed(text)| text)
}

/// A frame with a reply in it: one of a stream's, or else a call's last.
pub fn reply(id: &str, json: &[u8], is_last: bool) -> Bytes {
    frame(id, [br#","body":"#, json], is_last)
}

/// A call's last frame, if it has no reply in it.
pub fn end(id: &str, outcome: Result<(), &Status>) -> Message {
    let frame = match outcome {
        Ok(()) => frame(id, [b"", b""], true),
        Err(status) => frame(id, [br#","error":"#, error::as_json(status).as_bytes()], true),
    };
    // Cannot fail, since every part is UTF-8.
    Message::Text(frame.try_into().unwrap_or_default())
}

fn frame(id: &str, [name, json]: [&[u8]; 2], is_last: bool) -> Bytes {
    const ENVELOPE: usize = r#"{"id":"","end":true}"#.len();
    let mut frame = Vec::with_capacity(ENVELOPE + id.len() + name.len() + json.len());
    frame.extend_from_slice(br#"{"id":"#);
    // Writing text to memory cannot fail.
    let _ = serde_json::to_writer(&mut frame, id);
    frame.extend_from_slice(name);
    frame.extend_from_slice(json);
    frame.extend_from_slice(if is_last { br#","end":true}"# } else { b"}" });
    frame.into()
}
