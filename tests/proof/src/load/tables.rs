//! Long games that run beside a load, timing each move and checking that none is lost.

use std::net::SocketAddr;
use std::ops::Range;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;
use turnhall_sdk::v1::game_event::Kind;
use turnhall_sdk::v1::watch_game_response::Update;
use turnhall_sdk::{Client, Watch, v1};

use super::latencies::Latencies;
use super::{Failure, Findings, guest};

pub const LONG_GAME: &str = "mnk-25x25-25";
/// Played in order, no line is complete before the last row.
pub const MOST_MOVES: i32 = 600;
/// At p99, beside any one client's load.
pub const SLOWEST_MOVE: Duration = Duration::from_millis(50);
const TABLES: usize = 8;
const THINKING: Duration = Duration::from_millis(250);
/// Before every so many moves the watcher hangs up, and resumes by cursor after it.
const RESUME_EVERY: i32 = 4;

/// When each move was sent, and how long it was until it had been both acknowledged and streamed.
type Times = Arc<Mutex<Vec<(Instant, Duration)>>>;

/// The players have a thread of their own, so that they do not queue behind the load's clients.
static PLAYERS: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap());

pub struct Tables {
    pub game_ids: Vec<String>,
    times: Times,
    stop: CancellationToken,
    games: JoinSet<Result<(), Failure>>,
}

impl Tables {
    pub async fn start(gateways: &[SocketAddr]) -> Self {
        PLAYERS.spawn(Self::seat(gateways.to_vec())).await.unwrap()
    }

    async fn seat(gateways: Vec<SocketAddr>) -> Self {
        let mut tables =
            Self { game_ids: Vec::new(), times: Times::default(), stop: Default::default(), games: JoinSet::new() };
        for table in 0..TABLES {
            let seated = async |seat: usize| guest(gateways[(table + seat) % gateways.len()]).await.unwrap();
            let players = [seated(0).await, seated(1).await];
            let never = Some(Default::default());
            let (game_type, first_move_timeout, away_timeout) = (LONG_GAME.into(), never, never);
            let room = v1::CreateGameRequest { game_type, first_move_timeout, away_timeout, ..Default::default() };
            let game_id = players[0].call(room).await.unwrap().game.unwrap().id;
            let joined = players[1].call(v1::JoinGameRequest { game_id: game_id.clone(), ..Default::default() }).await;
            tables.games.spawn(play(players, joined.unwrap().game.unwrap(), tables.times.clone(), tables.stop.clone()));
            tables.game_ids.push(game_id);
        }
        tables
    }

    /// Ends the play, and returns the latencies of the moves that were sent in each period.
    pub async fn finish<const N: usize>(self, periods: [Range<Instant>; N], findings: &mut Findings) -> [Latencies; N] {
        self.stop.cancel();
        let failure = self.games.join_all().await.into_iter().find_map(Result::err);
        let times = self.times.lock();
        let all_well = format!("each of {} moves was acknowledged, streamed once and kept", times.len());
        findings.require(failure.is_none(), failure.map_or(all_well, |failure| format!("a game broke: {failure}")));
        periods.map(|period| times.iter().filter(|(sent, _)| period.contains(sent)).map(|&(_, took)| took).collect())
    }
}

pub fn long_games_move(game_id: &str, move_number: i32) -> v1::MakeMoveRequest {
    let (column, row) = (char::from(b'a' + ((move_number - 1) % 25) as u8), (move_number - 1) / 25 + 1);
    v1::MakeMoveRequest { game_id: game_id.into(), move_number, r#move: format!("{column}{row}"), ..Default::default() }
}

async fn play(players: [Client; 2], game: v1::Game, times: Times, stop: CancellationToken) -> Result<(), Failure> {
    let resume = async |after| {
        let (game_id, after_sequence) = (game.id.clone(), Some(after));
        players[1].watch(v1::WatchGameRequest { game_id, after_sequence, ..Default::default() }).await
    };
    let (mut open, mut played) = (None, Vec::new());
    for number in (1..=MOST_MOVES).take_while(|_| !stop.is_cancelled()) {
        sleep(THINKING.mul_f64(0.5 + fastrand::f64())).await;
        let (request, sequence, sent) = (long_games_move(&game.id, number), game.sequence + number, Instant::now());
        open.take_if(|_| number % RESUME_EVERY == 0);
        played.push(request.r#move.clone());
        players[(number as usize - 1) % 2].call(request).await?;
        let watch = match &mut open {
            Some(watch) => watch,
            None => open.insert(resume(sequence - 1).await?),
        };
        let event = tokio::time::timeout(Duration::from_secs(30), next_event(watch)).await??;
        times.lock().push((sent, sent.elapsed()));
        if event.sequence != sequence
            || !matches!(&event.kind, Some(Kind::Move(it)) if played.last() == Some(&it.r#move))
        {
            return Err(format!("move {number} was streamed as {event:?}").into());
        }
    }
    let kept =
        players[0].call(v1::GetGameRequest { game_id: game.id, ..Default::default() }).await?.game.unwrap().moves;
    if kept == played { Ok(()) } else { Err(format!("{played:?} was played, and {kept:?} kept").into()) }
}

async fn next_event(watch: &mut Watch<v1::WatchGameResponse>) -> Result<v1::GameEvent, Failure> {
    loop {
        if let Some(Update::Event(event)) = watch.message().await?.ok_or("the stream ended")?.update {
            return Ok(event);
        }
    }
}
