//! Joins the buses of all processes through Redis pub/sub.

use std::convert::Infallible;

use futures_util::StreamExt;
use redis::{Client, RedisError};
use tokio::sync::mpsc;
use turnhall_runtime::{Lifecycle, ids};

use super::{CHECK_PAUSE, Redis, in_time};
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
            pipeline.publish(topic, [sender.as_bytes(), &message].concat());
        }
        redis.run_or_drop(&pipeline).await;
    }
}

async fn receive(redis: Redis, own_id: String, bus: Bus) {
    loop {
        let (client, mut master) = redis.master().await;
        tokio::select! {
            _ = master.changed() => {}
            Err(error) = listen(&client, &own_id, &bus) => {
                tracing::debug!("the Redis subscription was lost: {error}");
                tokio::time::sleep(CHECK_PAUSE).await;
            }
        }
    }
}

async fn listen(client: &Client, own_id: &str, bus: &Bus) -> Result<Infallible, RedisError> {
    let (mut commands, mut messages) = in_time(client.get_async_pubsub()).await?.split();
    let deliver = async {
        while let Some(message) = messages.next().await {
            if let Some((sender, body)) = message.get_payload_bytes().split_at_checked(own_id.len())
                && sender != own_id.as_bytes()
            {
                bus.deliver(message.get_channel_name(), body);
            }
        }
        Err(std::io::Error::from(std::io::ErrorKind::UnexpectedEof).into())
    };
    let keep_subscribed = async {
        let mut changes = (bus.all_topics(), Vec::new());
        loop {
            for wanted in changes.0.chunks(LARGEST_BATCH) {
                in_time(commands.subscribe(wanted)).await?;
            }
            for unwanted in changes.1.chunks(LARGEST_BATCH) {
                in_time(commands.unsubscribe(unwanted)).await?;
            }
            changes = match tokio::time::timeout(CHECK_PAUSE, bus.changed_topics()).await {
                Ok(changes) => changes,
                // A connection that has gone silent looks just like a quiet one.
                Err(_) => in_time(commands.ping::<redis::Value>()).await.map(|_| Default::default())?,
            };
        }
    };
    tokio::select! {
        ended = deliver => ended,
        ended = keep_subscribed => ended,
    }
}
