//! Puts each kind of excess load on a fresh deployment, which has one core.

use std::time::Duration;

use clap::ValueEnum;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::calls::Mix;
use super::cores::Cores;
use super::gauges::Gauges;
use super::lines::Transport;
use super::{Findings, crowd, flood};
use crate::rig::{Rig, Setup};

#[derive(clap::Args)]
pub struct Options {
    /// The loads to try, separated by commas
    #[arg(long, value_delimiter = ',', default_value = "newcomers,sign-ins,moves,crowd")]
    loads: Vec<Load>,
    /// How long each flood lasts
    #[arg(long, default_value = "10s", value_parser = flood_time)]
    flood: Duration,
    /// What carries the floods
    #[arg(long, default_value = "websocket")]
    transport: Transport,
    /// The number of slow readers in the crowd, and of idle connections
    #[arg(long, default_value_t = 2000)]
    crowd: usize,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Load {
    /// A flood of new games, tickets, guests, listings and imports
    Newcomers,
    /// A flood of sign-ins with a password
    SignIns,
    /// A flood of repeated moves
    Moves,
    /// Slow readers and idle connections
    Crowd,
}

pub async fn run(setup: Setup, options: Options) -> Result<(), String> {
    let most_files = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: most_files, maximum: most_files }).map_err(|it| it.to_string())?;
    let (cores, mut findings) = (Cores::find()?, Findings::default());
    for &load in &options.loads {
        println!("{load:?}, {}", if setup.cluster { "in a cluster" } else { "on one server" });
        let start = async {
            let rig = Rig::start(&setup).await;
            (Gauges::fit(&rig).await, rig)
        };
        let (gauges, rig) = cores.confine(start).await;
        let mix = match load {
            Load::Newcomers => Some(Mix::Newcomers),
            Load::SignIns => Some(Mix::SignIns),
            Load::Moves => Some(Mix::Moves),
            Load::Crowd => None,
        };
        match mix {
            Some(mix) => flood::run(&rig, &gauges, mix, options.transport, options.flood, &mut findings).await,
            None => crowd::run(&rig, &gauges, options.crowd, &mut findings).await,
        }
        rig.casualties().await.into_iter().for_each(|casualty| findings.require(false, casualty));
    }
    findings.verdict()
}

fn flood_time(text: &str) -> Result<Duration, String> {
    let (least, most) = (Duration::from_secs(2), Duration::from_secs(120));
    let time = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    if (least..=most).contains(&time) { Ok(time) } else { Err(format!("must be from {least:?} to {most:?}")) }
}
