//! One watcher's stream: a snapshot or the events that it missed, and then each event as it is committed.

use std::sync::Arc;

use tonic::Status;
use turnhall_domain::game::Game;
use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::{GameEvent, Heartbeat, WatchGameRequest, WatchGameResponse, game_event};
use turnhall_runtime::auth::Caller;
use turnhall_runtime::rpc::{Replies, with_heartbeats};
use turnhall_runtime::{Reason, wire};

use crate::convert::Detail;
use crate::{Engine, convert};

impl Engine {
    pub async fn watch(
        self: &Arc<Self>,
        caller: &Caller,
        request: WatchGameRequest,
    ) -> Result<Replies<WatchGameResponse>, Status> {
        let cursor =
            request.after_sequence.map(|after| convert::read_number::<u32>("afterSequence", after)).transpose()?;
        let watcher = self.add_watcher(&request.game_id).await?;
        self.admitted(&watcher.live, caller, &request.invite_code).await?;
        let mut visit = self.presence.open_stream(&watcher.live, caller.player_id());
        let (game, mut feed) = watcher.live.follow();

        // A cursor from another epoch, or past the end of the log, is from before a restore.
        let same_epoch = request.epoch.is_empty() || *request.epoch == *self.epoch;
        let opening = match cursor.filter(|&cursor| same_epoch && cursor <= game.sequence()) {
            Some(cursor) => {
                self.missed_events(&request.game_id, cursor, &game).await?.into_iter().map(Update::Event).collect()
            }
            None => vec![Update::Game(self.shown(&request.game_id, &game, Detail::read(request.include_legal_moves)))],
        };
        drop(game);

        let engine = self.clone();
        let updates = async_stream::try_stream! {
            let _watcher = watcher;
            for update in opening {
                yield update;
            }
            visit.shown.mark_changed();
            loop {
                let update = tokio::select! {
                    biased;
                    event = feed.recv() => event.map(|event| Some(Update::Event(GameEvent::clone(&event)))).map_err(|_| slow_reader()),
                    Ok(()) = visit.shown.changed() => Ok(visit.shown.borrow_and_update().clone().map(Update::Presence)),
                };
                if let Some(update) = update? {
                    if matches!(&update, Update::Event(event) if bears_on_presence(event)) {
                        visit.renew();
                    }
                    engine.time_delivery(&update);
                    yield update;
                }
            }
        };
        let clock = self.context.clock.clone();
        let stamped =
            move |update| WatchGameResponse { update: Some(update), server_time: Some(wire::timestamp(clock.now())) };
        Ok(self.context.lifecycle.until_stopping(with_heartbeats(updates, Update::Heartbeat(Heartbeat {}), stamped)))
    }

    fn time_delivery(&self, update: &Update) {
        if let Update::Event(GameEvent { kind: Some(game_event::Kind::Move(_)), time: Some(time), .. }) = update {
            self.metrics.delivery.record(self.context.clock.now().since(wire::moment(*time)));
        }
    }

    /// The events after `cursor`, up to where `now` stands.
    async fn missed_events(&self, id: &str, cursor: u32, now: &Game) -> Result<Vec<GameEvent>, Status> {
        let mut missed = Vec::new();
        if cursor < now.sequence() {
            let wanted = cursor + 1..=now.sequence();
            self.replay(id, |event, game| {
                if game.sequence() == 1 && cursor == 0 {
                    let kind = Some(game_event::Kind::Created(self.shown(id, game, Detail::read(false))));
                    missed.push(GameEvent { kind, ..convert::event(event, game) });
                } else if wanted.contains(&game.sequence()) {
                    missed.push(convert::event(event, game));
                }
            })
            .await?;
        }
        Ok(missed)
    }
}

/// Whether an event may turn a spectator into a player, or start or stop a seat's hold. An ordinary move does neither.
fn bears_on_presence(event: &GameEvent) -> bool {
    event.result.is_some() || !matches!(event.kind, Some(game_event::Kind::Move(_)))
}

fn slow_reader() -> Status {
    Reason::SlowReader.because(
        "This stream fell too far behind. Watch again with `afterSequence` set to the last event that you have.",
    )
}
