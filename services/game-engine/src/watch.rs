//! One watcher's stream: a snapshot or the events that it missed, and then each event as it is committed.

use std::sync::Arc;

use futures_util::TryStreamExt;
use tonic::Status;
use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::{GameEvent, Heartbeat, WatchGameRequest, WatchGameResponse, game_event};
use turnhall_runtime::auth::Caller;
use turnhall_runtime::rpc::{Replies, with_heartbeats};
use turnhall_runtime::{Reason, wire};

use crate::catch_up::CatchUp;
use crate::convert::Detail;
use crate::live_game::LiveGame;
use crate::{Engine, convert, log};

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
        let (game, mut feed) = watcher.live.follow(caller.player_id(), request.include_legal_moves);
        if watcher.live.deleted.initialized() {
            return Err(log::not_found(&request.game_id));
        }

        // A cursor from another epoch, or past the end of the log, is from before a restore.
        let same_epoch = request.epoch.is_empty() || *request.epoch == *self.epoch;
        let cursor = cursor.filter(|&cursor| same_epoch && cursor <= game.sequence());
        let legal_moves = request.include_legal_moves;
        let snapshot = match cursor {
            None => Some(Box::new(Update::Game(self.named(&request.game_id, &game, Detail::read(legal_moves)).await))),
            Some(_) => None,
        };
        let mut catch_up = CatchUp::new(cursor.unwrap_or(game.sequence()), game.sequence(), legal_moves);
        drop(game);
        let mut missed =
            if catch_up.is_backlog { Vec::new() } else { catch_up.next_page(self, &request.game_id).await? };

        let engine = self.clone();
        // Updates and reads are boxed, since an open stream keeps space for each one that it names.
        let updates = async_stream::try_stream! {
            if let Some(snapshot) = snapshot {
                yield snapshot;
            }
            loop {
                for update in missed.into_iter().map(|event| Box::new(Update::Event(event))) {
                    yield update;
                }
                if catch_up.is_done() {
                    break;
                }
                missed = Box::pin(catch_up.next_page(&engine, &watcher.live.id)).await?;
            }
            drop(catch_up);
            visit.shown.mark_changed();
            loop {
                let update = tokio::select! {
                    biased;
                    event = feed.next() => event.map(|event| Some(Box::new(Update::Event(GameEvent::clone(&event))))).ok_or_else(|| closed(&watcher.live)),
                    Ok(()) = visit.shown.changed() => Ok(visit.shown.borrow_and_update().clone().map(Update::Presence).map(Box::new)),
                };
                if let Some(mut update) = update? {
                    if let Update::Event(event) = &mut *update {
                        if !legal_moves {
                            event.legal_moves.clear();
                        }
                        if bears_on_presence(event) || visit.misses_a_player() {
                            visit.renew();
                        }
                        if matches!(event.kind, Some(game_event::Kind::Joined(_))) {
                            let pool = wire::rating_pool(watcher.live.game().game_type());
                            Box::pin(engine.seat_names.fill_event(&watcher.live.id, &pool, event)).await;
                        }
                    }
                    engine.time_delivery(&update);
                    yield update;
                }
            }
        };
        let clock = self.context.clock.clone();
        let stamped = move |update: Option<Box<Update>>| WatchGameResponse {
            update: Some(update.map_or(Update::Heartbeat(Heartbeat {}), |update| *update)),
            server_time: Some(wire::timestamp(clock.now())),
        };
        Ok(self.context.lifecycle.until_stopping(with_heartbeats(updates.map_ok(Some), None, stamped)))
    }

    fn time_delivery(&self, update: &Update) {
        if let Update::Event(GameEvent { kind: Some(game_event::Kind::Move(_)), time: Some(time), .. }) = update {
            self.metrics.delivery.record(self.context.clock.now().since(wire::moment(*time)));
        }
    }
}

/// Whether an event may change who is shown as present, even while every player is.
fn bears_on_presence(event: &GameEvent) -> bool {
    event.result.is_some() || !matches!(event.kind, Some(game_event::Kind::Move(_)))
}

/// Why a feed has ended.
fn closed(live: &LiveGame) -> Status {
    if live.deleted.initialized() {
        return log::not_found(&live.id);
    }
    Reason::SlowReader.because(
        "This stream fell too far behind. Watch again with `afterSequence` set to the last event that you have.",
    )
}
