//! A game's own backend. It follows the feed, has a webhook, and reads each game that it hears has finished.

mod follower;
mod receiver;
mod settling;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use turnhall_proto::v1::{CreateWebhookRequest, FeedEvent, GetAnyGameRequest};

use super::client::{Client, within};
use super::table::Table;
use super::{Plan, Scene};
use crate::history::{self, Lookup, finished_game, now};

const LONGEST_START: Duration = Duration::from_secs(60);

pub struct Backend {
    desk: Arc<Desk>,
    tasks: JoinSet<()>,
}

/// What the follower and the receiver share.
struct Desk {
    admin: Client,
    told: Mutex<history::Backend>,
    /// The ids of the events whose games have been looked up, or are being.
    looked_up: Mutex<HashSet<String>>,
    lookups: Mutex<JoinSet<()>>,
}

impl Backend {
    /// Returns once the webhook exists, since that is told only of later events.
    pub async fn start(plan: Plan, mut rng: Rng) -> Result<Self, String> {
        // Its calls are no part of the play, so it has a scene of its own.
        let table = Table::new(Scene::new(plan), "backend".to_owned(), rng.fork());
        let admin = Client::admin(&table);

        let port = TcpListener::bind("127.0.0.1:0").await.map_err(|error| error.to_string())?;
        let url = format!("http://{}/", port.local_addr().map_err(|error| error.to_string())?);
        let request = CreateWebhookRequest { url, request_id: "the-webhook".to_owned(), ..Default::default() };
        let secret = within(LONGEST_START, admin.call(&request)).await?.secret;
        let signer = standardwebhooks::Webhook::new(&secret).map_err(|error| error.to_string())?;

        let desk = Desk { admin, told: Mutex::default(), looked_up: Mutex::default(), lookups: Mutex::default() };
        let (desk, mut tasks) = (Arc::new(desk), JoinSet::new());
        tasks.spawn(receiver::serve(desk.clone(), port, signer, rng));
        tasks.spawn(follower::run(desk.clone()));
        Ok(Self { desk, tasks })
    }

    /// From now on the receiver fails no more.
    pub fn calm(&self) {
        self.desk.admin.table.scene.calm.cancel();
    }

    /// Waits until all that has happened has been told. Call it once play has ended.
    pub async fn finish(mut self, patience: Duration) -> history::Backend {
        let outcome = within(patience, settling::settle(&self.desk, patience / 2)).await;
        self.tasks.shutdown().await;
        let lookups = std::mem::take(&mut *self.desk.lookups.lock());
        let looked_up = within(patience / 2, async { Ok(lookups.join_all().await) }).await;

        let mut told = std::mem::take(&mut *self.desk.told.lock());
        told.failures.extend(outcome.err().map(|reason| format!("reading the feed and the games: {reason}")));
        told.failures.extend(looked_up.err().map(|reason| format!("looking up finished games: {reason}")));
        told
    }
}

impl Desk {
    /// Reads the game at once, if this is the first word of its end.
    fn hear(self: &Arc<Self>, event: &FeedEvent) {
        let Some(game_id) = finished_game(event).filter(|_| self.looked_up.lock().insert(event.id.clone())) else {
            return;
        };
        let request = GetAnyGameRequest { game_id: game_id.to_owned() };
        let (desk, heard, event, mut lookups) = (self.clone(), now(), event.clone(), self.lookups.lock());
        while lookups.try_join_next().is_some() {}
        lookups.spawn(async move {
            let game = match desk.admin.call(&request).await {
                Ok(reply) => reply.game,
                Err(reason) if reason == "GAME_NOT_FOUND" => None,
                Err(reason) => return desk.told.lock().failures.push(format!("game {}: {reason}", request.game_id)),
            };
            desk.told.lock().lookups.push(Lookup { heard, event, game });
        });
    }
}
