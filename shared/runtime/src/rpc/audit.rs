//! Writes an entry of the audit log around each admin write, so that no handler can forget to.

use std::sync::{Arc, LazyLock};

use futures_util::future::BoxFuture;
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor};
use serde_json::{Map, Value};
use tonic::Status;
use turnhall_proto::v1::AuditEntry;

use super::{Answer, Format, Method};
use crate::auth::Actor;
use crate::{Clock, Reason, ids, wire};

/// The fields of a request that are kept. None holds a secret, or what a player's deletion would have to erase.
const KEPT: [&str; 11] = [
    "tournamentId",
    "reportId",
    "webhookId",
    "sequence",
    "gameType",
    "rulesVersion",
    "ratingPool",
    "role",
    "duration",
    "reason",
    "resolution",
];
/// The entry's fields that are read from the reply, each with its JSON pointer.
const MADE: [(&str, &str); 6] = [
    ("playerId", "/playerId"),
    ("playerId", "/player/id"),
    ("gameId", "/game/id"),
    ("tournamentId", "/tournament/id"),
    ("webhookId", "/webhook/id"),
    ("name", "/version/name"),
];
const LONGEST_DETAIL: usize = 500;

static CONTRACTS: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(turnhall_proto::PUBLIC_DESCRIPTORS).unwrap_or_default());

type Store = dyn Fn(String, Vec<u8>, bool) -> BoxFuture<'static, Result<(), Status>> + Send + Sync;

pub struct Auditor {
    pub clock: Clock,
    /// Stores an entry, given its id, its bytes and whether it has an outcome. One with an outcome replaces one
    /// without.
    pub store: Arc<Store>,
}

impl Auditor {
    /// The call is made only once its entry is stored, so a crash can lose the outcome but not the entry.
    pub(super) async fn around(
        &self,
        method: Method,
        actor: &Actor,
        request: &[u8],
        format: Format,
        call: impl Future<Output = Result<Answer, Status>>,
    ) -> Result<Answer, Status> {
        let (service, action) = method.full_name().split_once('/').unwrap_or_default();
        let service = CONTRACTS.get_service_by_name(service);
        let contract = service.and_then(|service| service.methods().find(|it| it.name() == action));
        let mut entry = AuditEntry {
            id: ids::new_id(),
            time: Some(wire::timestamp(self.clock.now())),
            actor_id: actor.id().to_owned(),
            action: action.to_owned(),
            ..Default::default()
        };
        if let Some(Value::Object(fields)) = contract.as_ref().and_then(|it| as_json(it.input(), request)) {
            note_request(&mut entry, &fields);
        }
        (self.store)(entry.id.clone(), entry.encode_to_vec(), false).await?;

        let answer = call.await;
        let reply = match (&answer, format) {
            (Ok(Answer::Reply(reply)), Format::Json) => serde_json::from_slice(reply).ok(),
            (Ok(Answer::Reply(reply)), Format::Protobuf) => contract.and_then(|it| as_json(it.output(), reply)),
            _ => None,
        };
        for (name, place) in MADE {
            reply.as_ref().and_then(|reply| reply.pointer(place)).inspect(|value| note(&mut entry, name, value));
        }
        let reason = answer.as_ref().err().map(|status| Reason::of(status).unwrap_or(Reason::Internal));
        entry.outcome = reason.map_or("OK", Reason::name).to_owned();
        if let Err(failure) = (self.store)(entry.id.clone(), entry.encode_to_vec(), true).await {
            tracing::warn!("the audit log lacks the outcome of {action}: {}", failure.message());
        }
        answer
    }
}

fn as_json(kind: MessageDescriptor, bytes: &[u8]) -> Option<Value> {
    serde_json::to_value(DynamicMessage::decode(kind, bytes).ok()?).ok()
}

fn note_request(entry: &mut AuditEntry, fields: &Map<String, Value>) {
    let is_about_a_player = fields.contains_key("playerId") || entry.action == "CreateExternalSession";
    // `playerId` may hold an external id.
    let is_our_id = |id: &str| id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    for (name, value) in fields {
        let is_kept = match name.as_str() {
            "playerId" | "gameId" => value.as_str().is_some_and(is_our_id),
            "name" => !is_about_a_player,
            name => KEPT.contains(&name),
        };
        if is_kept {
            note(entry, name, value);
        }
    }
    let names = Vec::from_iter(fields.keys().map(String::as_str).filter(|&name| name != "requestId"));
    note(entry, "fields", &names.join(" ").into());
}

fn note(entry: &mut AuditEntry, name: &str, value: &Value) {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.chars().take(LONGEST_DETAIL).collect());
    match name {
        _ if text.is_empty() => {}
        "playerId" => entry.player_id = text,
        "gameId" => entry.game_id = text,
        _ => drop(entry.details.insert(name.to_owned(), text)),
    }
}
