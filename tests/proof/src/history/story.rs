//! A part of a history for people to read.

use prost::Message;
use prost_reflect::{DynamicMessage, MessageDescriptor};
use turnhall_proto::v1::{WatchGameRequest, WatchGameResponse, watch_game_response::Update};

use super::{Call, History, Rpc, describe};

impl History {
    /// Every fault, and all that was sent and seen of one game, ticket or tournament, in order. Then a game's log.
    pub fn story(&self, id: &str) -> String {
        let mut lines = vec![(self.calm, "every fault is mended".to_owned())];
        for fault in &self.faults {
            let kind = if fault.full_outage { "FULL OUTAGE" } else { "FAULT" };
            lines.push((fault.from, format!("{kind} begins: {}", fault.what)));
            lines.push((fault.until, format!("{kind} ends: {}", fault.what)));
        }
        let is_about = |call: &Call| call.subject().is_some_and(|subject| subject == id);
        let opened = self.watches.iter().map(|watch| (&watch.call, &*watch.received));
        for (call, received) in self.calls.iter().map(|call| (call, &[][..])).chain(opened) {
            let Some(method) = describe(&call.method).filter(|_| is_about(call)) else { continue };
            let (who, name) = (&call.client, call.name());
            lines.push((call.sent, format!("{who} → {} {name} {}", call.route, json(method.input(), &call.request))));
            for each in received {
                lines.push((each.time, format!("{who} ← {}", json(method.output(), &each.message))));
            }
            let end = call.response.as_ref().map_or_else(|| call.reason.clone(), |reply| json(method.output(), reply));
            lines.extend((call.ended != 0).then(|| (call.ended, format!("{who} ← {name} ends {end}"))));
        }
        lines.sort_by_key(|(time, _)| *time);
        let mut story: String = lines.iter().map(|(time, line)| format!("{:>10}  {line}\n", self.at(*time))).collect();

        let log = self.reading.games.iter().filter(|read| read.game.id == id).flat_map(|read| &read.log);
        for (event, method) in log.zip(describe(WatchGameRequest::METHOD).iter().cycle()) {
            let message = WatchGameResponse { update: Some(Update::Event(event.clone())), server_time: None };
            story += &format!("final log  {}\n", json(method.output(), &message.encode_to_vec()));
        }
        story
    }
}

fn json(descriptor: MessageDescriptor, message: &[u8]) -> String {
    let text =
        DynamicMessage::decode(descriptor, message).ok().and_then(|message| serde_json::to_string(&message).ok());
    text.unwrap_or_else(|| "(unreadable)".to_owned())
}
