//! What ordinary players get beside each kind of greedy client, on a fresh deployment with the default limits.

use std::net::SocketAddr;
use std::time::Duration;

use clap::ValueEnum;
use tokio::time::{Instant, sleep};
use turnhall_sdk::v1::watch_game_response::Update;
use turnhall_sdk::{Client, v1};

use super::gauges::Gauges;
use super::greed::{Greed, indulge};
use super::latencies::Latencies;
use super::tables::{SLOWEST_MOVE, Tables};
use super::{Failure, Findings, guest};
use crate::rig::{Rig, Setup};

const THINK_TIME: Duration = Duration::from_millis(500);
/// For a bot's move to be committed and streamed.
const LATENESS: Duration = Duration::from_millis(100);
const SLOWEST_MATCH: Duration = Duration::from_secs(1);
/// A middlegame, so that the bot has no book move.
const POSITION: &str = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2QK2R b KQ - 0 8";
const NODES: &str = r#"turnhall_search_nodes_total{kind="turn""#;
const ROUNDS_ALONE: usize = 3;

#[derive(clap::Args)]
pub struct Options {
    /// The greedy clients to try, separated by commas. The default is all
    #[arg(long, value_delimiter = ',')]
    loads: Vec<Greed>,
    /// How long each goes on
    #[arg(long, default_value = "10s", value_parser = humantime::parse_duration)]
    time: Duration,
}

/// What one player got from asking in turn for a bot's move, a hint and a quick match.
struct Round {
    answer: Duration,
    bots_nodes: f64,
    hints_nodes: f64,
    pairing: Duration,
}

pub async fn run(setup: Setup, Options { loads, time }: Options) -> Result<(), String> {
    let flags = format!("--rate-limits default --bot-think-time {}ms", THINK_TIME.as_millis());
    let (setup, mut findings) = (Setup { flags, ..setup }, Findings::default());
    for &greed in if loads.is_empty() { Greed::value_variants() } else { &loads } {
        println!("{greed:?}, {}", if setup.cluster { "in a cluster" } else { "on one server" });
        let rig = Rig::start(&setup).await;
        if let Err(failure) = beside(greed, time, &rig, &mut findings).await {
            findings.require(false, format!("a call failed: {failure}"));
        }
        rig.casualties().await.into_iter().for_each(|casualty| findings.require(false, casualty));
    }
    findings.verdict()
}

async fn beside(greed: Greed, time: Duration, rig: &Rig, findings: &mut Findings) -> Result<(), Failure> {
    let (gauges, gateways) = (Gauges::fit(rig).await, rig.addresses());
    let tables = Tables::start(&gateways).await;
    let (opening, mut alone) = (Instant::now(), Vec::new());
    for _ in 0..ROUNDS_ALONE {
        alone.push(round(gateways[0], &gauges).await?);
    }
    let quiet = opening..Instant::now();

    let victim = Client::connect(gateways[0]).await?.sign_in_as_guest().await?;
    let habits = greed.prepare(&gateways, &victim.id).await?;
    let (start, mut loaded) = (Instant::now(), Vec::new());
    let greedy = tokio::spawn(indulge(habits, time));
    while start.elapsed() < time {
        loaded.push(round(gateways[0], &gauges).await?);
    }
    let tally = greedy.await?;
    findings.require(tally.count("DEADLINE_EXCEEDED") == 0, format!("the greedy clients' calls: {tally}"));

    let [usual, moves] = tables.finish([quiet, start..Instant::now()], findings).await;
    findings.require(moves.are_within(99, SLOWEST_MOVE), format!("others' moves: {moves}; alone: {usual}"));
    let answers: Latencies = loaded.iter().map(|round| round.answer).collect();
    findings.require(answers.are_within(100, THINK_TIME + LATENESS), format!("their bots' answers: {answers}"));
    let mean = |rounds: &[Round], of: fn(&Round) -> f64| rounds.iter().map(of).sum::<f64>() / rounds.len() as f64;
    let share = |of| mean(&loaded, of) / mean(&alone, of);
    let (bots, hints) = (share(|round| round.bots_nodes), share(|round| round.hints_nodes));
    let finding = format!("bots had {bots:.2} of their usual nodes, and hints {hints:.2}");
    findings.require(bots >= 0.5 && hints >= 0.5, finding);
    let pairings: Latencies = loaded.iter().map(|round| round.pairing).collect();
    findings.require(pairings.are_within(100, SLOWEST_MATCH), format!("quick matches: {pairings}"));
    println!("         the most memory of any process: {:.0} MiB", gauges.peaks().into_iter().fold(0.0, f64::max));
    Ok(())
}

async fn round(gateway: SocketAddr, gauges: &Gauges) -> Result<Round, Failure> {
    let (player, rival) = (guest(gateway).await?, guest(gateway).await?);
    let nodes_before = gauges.total(NODES).await;
    let answer = bots_answer(&player).await?;

    let (game_type, start_position, level) = ("chess".into(), POSITION.into(), "hard".into());
    let hint = player.call(v1::SuggestMoveRequest { game_type, start_position, level, ..Default::default() }).await?;
    let bots_nodes = gauges.total(NODES).await - nodes_before;

    let (pool, start) = (v1::JoinQueueRequest { game_type: "gomoku".into(), ..Default::default() }, Instant::now());
    tokio::try_join!(player.quick_match(pool.clone()), rival.quick_match(pool))?;
    let pairing = start.elapsed();
    sleep(LATENESS).await;
    Ok(Round { answer, bots_nodes, hints_nodes: hint.nodes.into(), pairing })
}

/// The time from asking for a game in which a bot is to move until its move has been streamed.
async fn bots_answer(player: &Client) -> Result<Duration, Failure> {
    let seat = |player_id: &str, bot: &str| v1::SeatRequest { player_id: player_id.into(), bot: bot.into() };
    let (game_type, start_position, seats) = ("chess".into(), POSITION.into(), vec![seat("me", ""), seat("", "hard")]);
    let start = Instant::now();
    let created = player.call(v1::CreateGameRequest { game_type, start_position, seats, ..Default::default() }).await?;
    let game = created.game.unwrap_or_default();
    let request = v1::WatchGameRequest { game_id: game.id, after_sequence: Some(game.sequence), ..Default::default() };
    let mut watch = player.watch(request).await?;
    while !matches!(watch.message().await?.ok_or("the stream ended")?.update, Some(Update::Event(_))) {}
    Ok(start.elapsed())
}
