//! What the feed and one webhook cost whole games, and how soon the receiver hears of a game's end.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep};
use turnhall_bench::Load;
use turnhall_sdk::{Client, v1};

use super::receiver::Receiver;
use crate::deployment::Deployment;
use crate::sample::{AT_ONCE, Cost, median, sample, tic_tac_toe, whole_games};

const ADMIN_KEY: &str = "the-admin-key-of-a-measured-server-01";
/// In moves a second.
const MODERATE_RATE: f64 = 1000.0;
/// The timed games: so many players each begin one this often.
const TIMED_PLAYERS: u32 = 8;
const TIMED_PAUSE: Duration = Duration::from_millis(200);
/// A receiver has kept up if its last event comes this soon after the last game.
const KEPT_UP: Duration = Duration::from_secs(1);
/// It is taken to have all that it will get after a silence of this length.
const SILENCE: Duration = Duration::from_secs(2);

pub async fn measure(binary: &Path, rounds: u8, seconds: u64) {
    let (mut pairs, mut delays) = (Vec::new(), Vec::new());
    for round in 1..=rounds {
        println!("-- round {round}");
        // They take turns at going first, so that a drift in the machine's speed falls on both.
        let early = if round % 2 == 1 { Some(without_feed(binary, seconds).await) } else { None };
        let (on, its_delays) = with_webhook(binary, None, seconds).await;
        let off = match early {
            Some(off) => off,
            None => without_feed(binary, seconds).await,
        };
        pairs.push((on, off));
        delays.extend(its_delays);
    }
    println!("-- at {MODERATE_RATE} moves/s");
    let (_, moderate_delays) = with_webhook(binary, Some(MODERATE_RATE), seconds).await;

    let ratio = |figure: fn(&Cost) -> f64| median(pairs.iter().map(|(on, off)| figure(on) / figure(off)));
    let (speed, cpu) = (ratio(|it| it.moves_per_second), ratio(|it| it.server));
    println!("Whole games with the feed and a webhook, the median ratio to none: {speed:.2} (target: 0.90 or more)");
    println!("The same for server CPU a move: {cpu:.2}");
    println!("From the acknowledgement of a game's last move to the receiver (target: 250 ms at p99):");
    for (load, mut delays) in [("full load".to_owned(), delays), (format!("{MODERATE_RATE} moves/s"), moderate_delays)]
    {
        delays.sort_by(f64::total_cmp);
        let [p50, p99] = [50, 99].map(|percent| delays[delays.len() * percent / 100]);
        println!("  at {load}: p50 {p50:.1} ms, p99 {p99:.1} ms, of {} games", delays.len());
    }
}

async fn without_feed(binary: &Path, seconds: u64) -> Cost {
    let server = Deployment::with_flags(binary, "--event-retention off").await;
    let cost = whole_games(server.rooms(AT_ONCE).await, &tic_tac_toe(), seconds).await;
    println!("feed off: {:.0} moves/s, {:.0} µs of server CPU a move", cost.moves_per_second, cost.server);
    cost
}

/// Also gives the delay of each timed game, in milliseconds. Those join the load only once its cost has been measured.
async fn with_webhook(binary: &Path, rate: Option<f64>, seconds: u64) -> (Cost, Vec<f64>) {
    let server = Deployment::with_flags(binary, &format!("--admin-key {ADMIN_KEY}")).await;
    let (receiver, url) = (Receiver::start().await, server.servers[0].url());
    let admin = Client::connect(&url).await.unwrap().with_admin_key(ADMIN_KEY);
    admin.call(v1::CreateWebhookRequest { url: receiver.url.clone(), ..Default::default() }).await.unwrap();
    let players = join_all((0..TIMED_PLAYERS).map(|_| server.guest())).await;

    let mut load = Load::default();
    load.seat(server.rooms(AT_ONCE).await, &tic_tac_toe(), rate);
    let (_, cost) = sample(&load, 3, seconds).await;
    println!("webhook on: {:.0} moves/s, {:.0} µs of server CPU a move", cost.moves_per_second, cost.server);
    let (start, time) = (Instant::now(), Duration::from_secs(seconds));
    let play = |(number, player)| timed_games(player, start + TIMED_PAUSE * number / TIMED_PLAYERS, start + time);
    let timed = join_all((0..).zip(&players).map(play)).await.concat();
    let figures = load.stop().await;
    assert!(figures.errors.is_empty(), "{figures}");

    let lag = await_silence(&receiver).await;
    let (games, ends) = (server.venue.check_games().await.unwrap() + timed.len(), ends_in_feed(&admin).await);
    let arrivals = receiver.arrivals.lock().unwrap();
    let heard = ends.values().filter(|id| arrivals.contains_key(*id)).count();
    assert_eq!(heard, games, "the receiver has not heard of every game's end");
    let verdict = if lag < KEPT_UP { "kept up" } else { "FELL BEHIND" };
    println!("the receiver {verdict}: it heard of all {games} games, and was done {lag:.0?} after the last");
    // An event may overtake the acknowledgement.
    let delay = |(game_id, ended): &(String, Instant)| arrivals[&ends[game_id]].saturating_duration_since(*ended);
    (cost, timed.iter().map(|game| delay(game).as_secs_f64() * 1000.0).collect())
}

/// Each game's id, and when its last move was acknowledged.
async fn timed_games(player: &Client, start: Instant, end: Instant) -> Vec<(String, Instant)> {
    let (mut games, mut turns) = (Vec::new(), interval_at(start, TIMED_PAUSE));
    turns.set_missed_tick_behavior(MissedTickBehavior::Skip);
    while turns.tick().await < end {
        let game_id = super::own_board(player, "tic-tac-toe").await;
        for (number, text) in (1..).zip(["a1", "b1", "a2", "b2", "a3"]) {
            player.play_move(&game_id, number, text).await.unwrap();
        }
        games.push((game_id, Instant::now()));
    }
    games
}

/// Returns for how long events still came.
async fn await_silence(receiver: &Receiver) -> Duration {
    let start = Instant::now();
    loop {
        sleep(SILENCE).await;
        let last = receiver.arrivals.lock().unwrap().values().copied().max().unwrap_or(start);
        if last.elapsed() >= SILENCE {
            return last.saturating_duration_since(start);
        }
    }
}

/// The id of each game's `game.finished`, by the game's id.
async fn ends_in_feed(admin: &Client) -> HashMap<String, String> {
    let (mut ends, mut after) = (HashMap::new(), String::new());
    loop {
        let request = v1::ListEventsRequest { after, page_size: 1000, types: vec!["game.finished".into()] };
        let page = admin.call(request).await.unwrap();
        ends.extend(page.events.into_iter().map(|event| (event.data.unwrap().game_id.unwrap(), event.id)));
        if !page.more {
            return ends;
        }
        after = page.cursor;
    }
}
