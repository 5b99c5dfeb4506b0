//! Replicas with no background chores. The tests reach the engine's insides only through this file.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{FutureExt, Stream, StreamExt};
use prost::Message;
use tonic::{Request, Status};
use turnhall_domain::registry::Registry;
use turnhall_proto::internal::v1::internal_game_service_server::InternalGameService;
use turnhall_proto::internal::v1::*;
use turnhall_proto::v1::game_service_server::GameService;
use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::*;
use turnhall_runtime::rpc::{Encode, Format, Replies, Slot};
use turnhall_runtime::{Clock, ids, wire};
use turnhall_store::live::{Job, Live};
use turnhall_store::{Database, sql};
use turnhall_testkit::{Stores, context, from_player};

use crate::api::{InternalApi, PublicApi};
use crate::engine::Engine;
use crate::error::Error;
pub use crate::feeds::audience::MOST_EVENTS_BEHIND;
pub use crate::feeds::catch_up::EVENTS_IN_A_PAGE;
use crate::imports::{Imported, Importer};
use crate::{MIGRATIONS, Parts, Settings, feeds};

/// The name in the pulses that the rig sends.
pub const GATEWAY: &str = "gateway";
pub const THINK_TIME: Duration = Duration::from_secs(1);

/// What every bot says that it took.
pub const SEARCH_TIME: Duration = Duration::from_millis(30);

pub const RETENTION: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub const QUOTA: u64 = 1_000_000;

pub struct Replica {
    engine: Arc<Engine>,
    pub clock: Clock,
    pub database: Database,
    pub live: Live,
}

impl Replica {
    pub async fn new(database: Database, live: Live, clock: &Clock) -> Self {
        Self::with_registry(database, live, clock, Registry::standard()).await
    }

    pub async fn with_registry(database: Database, live: Live, clock: &Clock, registry: Registry) -> Self {
        let context = context(clock, Slot::default().port().channel());
        let parts = Parts {
            database: database.clone(),
            catalog: turnhall_script::Catalog::new(registry, context.peers.clone()),
            live: live.clone(),
            settings: Settings {
                bot_think_time: THINK_TIME,
                lag_allowance: Duration::ZERO,
                room_ttl: Duration::from_secs(3600),
                retention: Some(RETENTION),
                storage_quota: Some(QUOTA),
                has_feed: true,
                check_effort: turnhall_script::Effort::BRIEF,
            },
        };
        let engine = Engine::new(context, parts).await.unwrap();
        let replica = Self { engine, clock: clock.clone(), database, live };
        // As at a gateway's start, this fails if the clock is behind the database's pulse.
        let _ = replica.internal().pulse(Request::new(gateway(GATEWAY))).await;
        replica
    }

    /// Replicas that share the database and the live state.
    pub async fn linked<const N: usize>(stores: &Stores) -> [Self; N] {
        Self::several(stores, async || stores.live(&Default::default()).await).await
    }

    /// Replicas that share only the database, so that every announcement is lost.
    pub async fn unlinked<const N: usize>(stores: &Stores) -> [Self; N] {
        Self::several(stores, async || Live::in_process()).await
    }

    async fn several<const N: usize>(stores: &Stores, live: impl AsyncFn() -> Live) -> [Self; N] {
        let (clock, mut replicas) = (Clock::manual(), Vec::new());
        for _ in 0..N {
            replicas.push(Self::new(stores.migrated(&MIGRATIONS).await, live().await, &clock).await);
        }
        replicas.try_into().ok().unwrap()
    }

    pub async fn forget_old_games(&self) {
        self.engine.retention.clone().delete_old_games().await.unwrap();
    }

    pub async fn expire_storage_use(&self) {
        self.engine.quota.clone().forget_expired().await.unwrap();
    }

    /// Has ann import a file, and gives its batches.
    pub fn import_batches(&self, text: &str) -> impl Stream<Item = Result<Vec<Imported>, Error>> + use<'_> {
        let importer = Importer {
            player: "ann".into(),
            seats: Vec::new(),
            blocked_by: Vec::new(),
            private: true,
            now: self.clock.now(),
        };
        self.engine.imports.import(text.as_bytes().to_vec(), importer, Some("request"))
    }

    pub fn public(&self) -> PublicApi {
        PublicApi(self.engine.clone())
    }

    pub fn internal(&self) -> impl InternalGameService {
        InternalApi(self.engine.clone())
    }

    /// Starts a rated game between ann, who moves first, and bob.
    pub async fn start_game(&self, game_type: &str) -> String {
        self.start_game_as(&ids::new_id(), game_type).await
    }

    pub async fn start_game_as(&self, id: &str, game_type: &str) -> String {
        let seats = ["ann", "bob"].map(|player| Seat { player_id: player.into(), ..Default::default() }).into();
        let game =
            ArrangedGame { game_id: id.into(), game_type: game_type.into(), seats, rated: true, ..Default::default() };
        let started = self.internal().start_games(Request::new(StartGamesRequest { games: vec![game] })).await;
        started.unwrap().into_inner().game_ids.remove(0)
    }

    /// Starts rated gomoku between ann and bob, with a clock and a seat hold in seconds, of which 0 is none.
    pub async fn start_timed(&self, clock: u64, hold: u64) -> String {
        self.start_timed_of("gomoku", clock, hold).await
    }

    pub async fn start_timed_of(&self, game_type: &str, clock: u64, hold: u64) -> String {
        let seconds = |seconds| Some(wire::duration(Duration::from_secs(seconds)));
        let request = CreateGameRequest {
            game_type: game_type.into(),
            rated: true,
            time_control: Some(TimeControl { initial: seconds(clock), increment: seconds(clock / 2), per_move: None }),
            first_move_timeout: seconds(0),
            away_timeout: seconds(hold),
            ..Default::default()
        };
        let game_id =
            self.public().create_game(from_player("ann", request)).await.unwrap().into_inner().game.unwrap().id;
        let join = JoinGameRequest { game_id: game_id.clone(), ..Default::default() };
        self.public().join_game(from_player("bob", join)).await.unwrap();
        game_id
    }

    pub async fn watch_as(&self, id: &str, player: &str) -> Watcher {
        let request = WatchGameRequest { game_id: id.into(), ..Default::default() };
        Watcher(self.public().watch_game(from_player(player, request)).await.unwrap().into_inner())
    }

    /// Has ann start tic-tac-toe against a bot that moves first.
    pub async fn start_bot_game(&self, request_id: &str) -> String {
        let bot = SeatRequest { bot: "easy".into(), ..Default::default() };
        let seats = vec![bot, SeatRequest { player_id: "me".into(), ..Default::default() }];
        let (game_type, request_id) = ("tic-tac-toe".into(), request_id.into());
        let request = CreateGameRequest { game_type, seats, request_id, ..Default::default() };
        self.public().create_game(from_player("ann", request)).await.unwrap().into_inner().game.unwrap().id
    }

    pub async fn make_move(&self, id: &str, player: &str, move_number: i32, text: &str) -> Result<Game, Status> {
        let request = MakeMoveRequest { game_id: id.into(), move_number, r#move: text.into(), ..Default::default() };
        Ok(self.public().make_move(from_player(player, request)).await?.into_inner().game.unwrap())
    }

    /// Plays moves for ann and bob in turn, starting at move `first`.
    pub async fn play(&self, id: &str, first: i32, moves: &str) {
        for (number, text) in (first..).zip(moves.split(' ')) {
            self.make_move(id, if number % 2 == 1 { "ann" } else { "bob" }, number, text).await.unwrap();
        }
    }

    pub async fn resign(&self, id: &str, player: &str) -> Result<Game, Status> {
        let request = ResignRequest { game_id: id.into(), ..Default::default() };
        Ok(self.public().resign(from_player(player, request)).await?.into_inner().game.unwrap())
    }

    pub async fn offer(&self, id: &str, player: &str, kind: &str) {
        let request = MakeOfferRequest { game_id: id.into(), kind: kind.into(), ..Default::default() };
        self.public().make_offer(from_player(player, request)).await.unwrap();
    }

    pub async fn game(&self, id: &str) -> Game {
        let request = GetGameRequest { game_id: id.into(), ..Default::default() };
        self.public().get_game(Request::new(request)).await.unwrap().into_inner().game.unwrap()
    }

    pub async fn list(&self) -> Result<Vec<Game>, Status> {
        Ok(self.public().list_games(Request::new(ListGamesRequest::default())).await?.into_inner().games)
    }

    pub async fn summaries(&self) -> Result<Vec<Game>, Status> {
        let request = Request::new(ListGamesRequest { summary: true, ..Default::default() });
        Ok(self.public().list_games(request).await?.into_inner().games)
    }

    /// The game as a list of summaries should show it.
    pub async fn summary(&self, id: &str) -> Game {
        Game { history: Vec::new(), ..self.game(id).await }
    }

    /// Has ann open a public room.
    pub async fn open_room(&self, game_type: &str) -> String {
        let request = CreateGameRequest { game_type: game_type.into(), ..Default::default() };
        self.public().create_game(from_player("ann", request)).await.unwrap().into_inner().game.unwrap().id
    }

    /// The ids of the rooms that a new watcher of the lobby is sent.
    pub async fn lobby(&self) -> Vec<String> {
        let request = Request::new(WatchLobbyRequest::default());
        let mut updates = self.public().watch_lobby(request).await.unwrap().into_inner();
        let first = updates.next().await.unwrap().unwrap().update;
        let Some(watch_lobby_response::Update::Lobby(lobby)) = first else { panic!("the snapshot comes first") };
        lobby.rooms.into_iter().map(|room| room.id).collect()
    }

    pub async fn ban(&self, player: &str) {
        let removals = vec![Removal { player_id: player.into(), deleted: false }];
        self.internal().remove_from_games(Request::new(RemoveFromGamesRequest { removals })).await.unwrap();
    }

    /// Returns how many removals were due.
    pub async fn retry_removals(&self) -> usize {
        let removals = &self.engine.removals;
        removals.retries.deliver_due(|due| removals.clone().retry(due).map(Ok::<_, ()>)).await.unwrap()
    }

    /// A page of the list that has room for one game.
    pub async fn short_page(&self, page_token: &str) -> ListGamesResponse {
        let request = ListGamesRequest { page_size: 1, page_token: page_token.into(), ..Default::default() };
        self.public().list_games(Request::new(request)).await.unwrap().into_inner()
    }

    pub async fn watch(&self, id: &str, after_sequence: Option<i32>, epoch: &str) -> Watcher {
        let request =
            WatchGameRequest { game_id: id.into(), after_sequence, epoch: epoch.into(), ..Default::default() };
        Watcher(self.public().watch_game(Request::new(request)).await.unwrap().into_inner())
    }

    /// Takes the bot jobs that are waiting.
    pub async fn jobs(&self) -> Vec<BotJob> {
        let (queue, mut jobs) = (self.live.bot_queue(), Vec::new());
        // Jobs arrive in order, so once an empty one is pulled, all before it are in the queue.
        queue.push(Job::default());
        let mut has_all = false;
        while !has_all || queue.backlog().await.unwrap().all > 0 {
            let pulled = queue.pull().await;
            match &*pulled.job.payload {
                [] => has_all = true,
                payload => jobs.push(BotJob::decode(payload).unwrap()),
            }
            queue.finish(pulled).await;
        }
        jobs
    }

    /// Answers a job, and returns whether the move was played.
    pub async fn answer(&self, job: &BotJob, text: &str) -> Result<bool, Status> {
        self.act(job, make_bot_move_request::Action::Move(text.into())).await
    }

    pub async fn act(&self, job: &BotJob, action: make_bot_move_request::Action) -> Result<bool, Status> {
        let request = MakeBotMoveRequest {
            game_id: job.game_id.clone(),
            sequence: job.sequence,
            epoch: job.epoch.clone(),
            action: Some(action),
            search_time: Some(wire::duration(SEARCH_TIME)),
        };
        Ok(self.internal().make_bot_move(Request::new(request)).await?.into_inner().played)
    }

    /// The results that wait to be told to accounts.
    pub async fn results(&self) -> Vec<RatedResult> {
        let read = sql!("SELECT payload FROM game_outbox WHERE destination = 'ratings' ORDER BY id");
        let rows: Vec<(Vec<u8>,)> = self.database.fetch(read).await.unwrap();
        rows.iter().map(|(payload,)| RatedResult::decode(&**payload).unwrap()).collect()
    }

    /// The pulse of a gateway that has had no trouble.
    pub async fn pulse(&self) {
        self.pulse_with(gateway(GATEWAY)).await;
    }

    pub async fn pulse_with(&self, request: PulseRequest) {
        self.internal().pulse(Request::new(request)).await.unwrap();
    }

    /// A sweep with a gateway in reach.
    pub async fn sweep(&self) {
        self.pulse().await;
        self.sweep_without_pulse().await;
    }

    pub async fn sweep_without_pulse(&self) {
        self.engine.sweep.clone().run().await.unwrap();
    }

    pub async fn check_watched(&self) {
        self.engine.feeds.followed.clone().check().await.unwrap();
    }

    /// Returns how many games are still in the cache.
    pub fn is_locked(&self, id: &str) -> bool {
        self.engine.log.held(id).unwrap().command_lock.try_lock().is_err()
    }

    pub fn forget_idle_games(&self) -> usize {
        self.engine.log.forget_idle_games();
        self.engine.log.cached_games()
    }

    /// Keeps every backlog waiting until it is dropped.
    pub fn hold_backlogs(&self) -> impl Sized {
        self.engine.feeds.backlog_reads.try_acquire_many(feeds::CONCURRENT_BACKLOGS as u32).unwrap()
    }

    pub async fn check_chats(&self) {
        self.engine.chat.clone().check().await.unwrap();
    }

    /// Returns whether the store of leases answered.
    pub async fn flush_presence(&self) -> bool {
        self.engine.presence.clone().flush().await.is_ok()
    }

    /// Whether a game has ended according to SQL, without the read that would enforce its deadlines.
    pub async fn has_ended(&self, id: &str) -> bool {
        let read = sql!("SELECT state FROM games WHERE id = $1", id);
        self.database.fetch_optional(read).await.unwrap() == Some(("finished".to_owned(),))
    }

    pub async fn write_previews(&self) {
        self.engine.listing.previews.clone().flush().await.unwrap();
    }

    pub async fn shut_down(&self) {
        self.engine.context.lifecycle.shut_down(Duration::MAX).await;
    }
}

/// Where a game's events are announced.
pub fn gateway(name: &str) -> PulseRequest {
    PulseRequest { gateway: name.into(), ..Default::default() }
}

pub fn topic(id: &str) -> String {
    format!("events:{id}")
}

pub struct Watcher(Replies<feeds::Message>);

impl Watcher {
    /// The next update that is a snapshot or an event.
    pub async fn next(&mut self) -> Result<Update, Status> {
        loop {
            let bytes = self.0.next().await.unwrap()?.encoded(Format::Protobuf);
            match WatchGameResponse::decode(bytes).unwrap().update.unwrap() {
                Update::Heartbeat(_) | Update::Presence(_) => {}
                update => return Ok(update),
            }
        }
    }

    /// Checks that the next updates are the events with these sequences.
    pub async fn check_events(&mut self, sequences: impl IntoIterator<Item = i32>) {
        for sequence in sequences {
            let update = self.next().await.unwrap();
            assert!(matches!(&update, Update::Event(event) if event.sequence == sequence), "{sequence}: {update:?}");
        }
    }
}
