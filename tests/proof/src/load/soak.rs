//! Steady mixed play, with players coming and going, during which nothing may grow.

use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Instant, interval, sleep_until};

use super::gauges::{Gauges, MEMORY, PREVIEWS, Reading};
use super::trend::Trend;
use super::{Findings, visitors};
use crate::rig::{Rig, Setup};
use turnhall_proof::checker::{self, Demands};
use turnhall_proof::workload::{Plan, SERVER_FLAGS, Workload};

const READINGS: u32 = 100;
/// Previews last 10 minutes, so their number can be judged only after a warm-up of that length.
const SHORTEST_FOR_PREVIEWS: Duration = Duration::from_secs(25 * 60);
/// Limits that count every call, as the default ones do, but leave room for everybody on one address.
const RATE_LIMITS: &str = "registration=10000/1m,sign-in=10000/1m,chat=100000/1m,chat-address=100000/1m";

#[derive(clap::Args)]
pub struct Options {
    /// How long to play. The server's caches take 3 minutes to level off, so under 8 minutes fails
    #[arg(long, default_value = "30m", value_parser = humantime::parse_duration)]
    time: Duration,
    /// The mean pause before a move, at each of 12 tables. Visitors come twice that apart
    #[arg(long, default_value = "500ms", value_parser = humantime::parse_duration)]
    pace: Duration,
}

pub async fn run(setup: Setup, Options { time, pace }: Options) -> Result<(), String> {
    if time.as_secs() == 0 || pace.is_zero() {
        return Err("--time must be a second or more, and --pace more than nothing".into());
    }
    let flags = SERVER_FLAGS.join(" ").replace("--rate-limits off", &format!("--rate-limits {RATE_LIMITS}"));
    let rig = Rig::start(&Setup { flags, ..setup }).await;
    let (gauges, gateways) = (Gauges::fit(&rig).await, rig.addresses());
    if !setup.cluster {
        visitors::fill_page_cache(gateways[0]).await.map_err(|error| error.to_string())?;
    }
    let urls = gateways.iter().map(|gateway| format!("http://{gateway}")).collect();
    let workload = Workload::start(Plan { tables: 12, pace, ..Plan::new(urls, 1) }).await?;

    let (start, mut arrivals, mut visits) = (Instant::now(), interval(2 * pace), JoinSet::new());
    let (mut readings, mut visitors) = (Vec::new(), 0);
    while readings.len() < READINGS as usize {
        tokio::select! {
            _ = arrivals.tick() => {
                visits.spawn(visitors::visit(gateways[visitors / 8 % gateways.len()], visitors));
                visitors += 1;
            }
            () = sleep_until(start + time * (readings.len() as u32 + 1) / READINGS) => {
                readings.push(gauges.read(&rig).await);
                if readings.len() % 10 == 0 {
                    let memory = readings.last().into_iter().flatten().filter(|((what, _), _)| *what == MEMORY);
                    let (memory, moves) = (memory.map(|(_, size)| size).sum::<f64>(), workload.progress().moves);
                    println!("after {:.0?}: {moves} moves, {visitors} visitors, {memory:.1} MiB", start.elapsed());
                }
            }
        }
    }

    let mut findings = Findings::default();
    judge(&readings, time, &mut findings);
    let failure = visits.join_all().await.into_iter().find_map(Result::err);
    let finding = failure.as_ref().map_or(format!("{visitors} visitors came and went"), |it| format!("a visit: {it}"));
    findings.require(failure.is_none(), finding);
    // A quarter of the pace that was asked for.
    let demands = Demands { moves: (3.0 * time.div_duration_f64(pace)) as _, outage: false };
    let report = checker::check(&workload.finish(Duration::from_secs(120)).await, &demands);
    findings.require(report.passed(), format!("the checker: {report}"));
    rig.casualties().await.into_iter().for_each(|casualty| findings.require(false, casualty));
    findings.verdict()
}

fn judge(readings: &[Reading], time: Duration, findings: &mut Findings) {
    println!("Medians over each fifth of the run, of which the last three must be level:");
    for key @ (what, whose) in readings[0].keys() {
        let trend = Trend::of(&readings.iter().map(|reading| reading[key]).collect::<Vec<_>>());
        let finding = format!("{what:24}{whose:16}{trend}");
        match *what {
            PREVIEWS if time < SHORTEST_FOR_PREVIEWS => println!("         {finding} (too short a run to judge)"),
            MEMORY => findings.require(trend.is_flat(0.05, 0.0), finding),
            _ => findings.require(trend.is_flat(0.1, 10.0), finding),
        }
    }
}
