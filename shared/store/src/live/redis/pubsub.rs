//! Joins the buses of all processes through Redis pub/sub.

use std::convert::Infallible;

use futures_util::StreamExt;
use redis::RedisError;
use tokio::sync::mpsc;
use turnhall_runtime::{Lifecycle, ids};

use super::{CHECK_PAUSE, Master, Names, Redis, in_time};
use crate::live::Bus;

const MOST_WAITING: usize = 16_384;
const LARGEST_BATCH: usize = 512;

pub fn shared_bus(redis: &Redis, lifecycle: &Lifecycle) -> Bus {
    let (outgoing, waiting) = mpsc::channel(MOST_WAITING);
    let bus = Bus::linked(outgoing);
    // Each message starts with its sender's id, so that the sender can ignore the echo.
    let sender = ids::new_id();
    lifecycle.spawn_helper(send(redis.clone(), sender.clone(), waiting));
    lifecycle.spawn_helper(receive(redis.clone(), sender, bus.clone()));
    bus
}

async fn send(redis: Redis, sender: String, mut waiting: mpsc::Receiver<(String, Vec<u8>)>) {
    let mut batch = Vec::new();
    while waiting.recv_many(&mut batch, LARGEST_BATCH).await > 0 {
        let mut pipeline = redis::pipe();
        for (topic, message) in batch.drain(..) {
            pipeline.publish(redis.names.channel(&topic), [sender.as_bytes(), &message].concat());
        }
        let node = redis.link.borrow().as_ref().ok().map(|link| link.node.clone());
        if let Some(mut node) = node {
            let _ = pipeline.exec_async(&mut node).await;
        }
    }
}

async fn receive(redis: Redis, own_id: String, bus: Bus) {
    loop {
        let (master, mut link) = redis.master().await;
        tokio::select! {
            _ = link.changed() => {}
            Err(error) = listen(&master, &redis.names, &own_id, &bus) => {
                master.refusals.note(&error);
                tracing::debug!("the Redis subscription was lost: {error}");
                tokio::time::sleep(CHECK_PAUSE).await;
            }
        }
    }
}

async fn listen(master: &Master, names: &Names, own_id: &str, bus: &Bus) -> Result<Infallible, RedisError> {
    let (mut commands, mut messages) = in_time(master.client.get_async_pubsub()).await?.split();
    let deliver = async {
        while let Some(message) = messages.next().await {
            if let Some((sender, body)) = message.get_payload_bytes().split_at_checked(own_id.len())
                && sender != own_id.as_bytes()
                && let Some(topic) = names.topic(message.get_channel_name())
            {
                bus.deliver(topic, body);
            }
        }
        Err(std::io::Error::from(std::io::ErrorKind::UnexpectedEof).into())
    };
    let channels = |topics: &[String]| topics.iter().map(|topic| names.channel(topic)).collect::<Vec<_>>();
    let keep_subscribed = async {
        let mut changes = (bus.all_topics(), Vec::new());
        loop {
            for wanted in changes.0.chunks(LARGEST_BATCH) {
                in_time(commands.subscribe(channels(wanted))).await?;
            }
            for unwanted in changes.1.chunks(LARGEST_BATCH) {
                in_time(commands.unsubscribe(channels(unwanted))).await?;
            }
            changes = match tokio::time::timeout(CHECK_PAUSE, bus.changed_topics()).await {
                Ok(changes) => changes,
                // Ping when idle, since a dead connection looks just like a quiet one.
                Err(_) => in_time(commands.ping::<redis::Value>()).await.map(|_| Default::default())?,
            };
        }
    };
    tokio::select! {
        ended = deliver => ended,
        ended = keep_subscribed => ended,
    }
}
