//! Each server in turn, started afresh for each kind of work, round after round.

use std::collections::BTreeMap;
use std::path::Path;

use clap::ValueEnum;
use futures_util::{StreamExt, TryStreamExt, stream};
use turnhall_bench::Table;
use turnhall_testkit::Postgres;

use crate::deployment::Deployment;
use crate::peers::{BoardgameTable, ColyseusTable, Peer};
use crate::sample::{AT_ONCE, Cost, median, play_all, start_all, tic_tac_toe, whole_games};

#[derive(clap::Args)]
pub struct Options {
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// How long whole games are measured for
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=600))]
    seconds: u64,
    /// Run only these
    #[arg(long, value_delimiter = ',')]
    servers: Vec<Contender>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
enum Contender {
    Embedded,
    Colyseus,
    Boardgame,
    Cluster,
    BoardgamePostgres,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    WholeGames,
    MovesAlone,
}

impl Contender {
    fn name(self) -> &'static str {
        match self {
            Self::Embedded => "Turnhall, embedded",
            Self::Colyseus => "Colyseus",
            Self::Boardgame => "boardgame.io, in memory",
            Self::Cluster => "Turnhall, cluster",
            Self::BoardgamePostgres => "boardgame.io on PostgreSQL",
        }
    }

    /// For moves alone all games are made beforehand, so a slower server gets fewer.
    fn tables(self, work: Work) -> usize {
        match (work, self) {
            (Work::WholeGames, _) | (_, Self::BoardgamePostgres) => AT_ONCE,
            (_, Self::Embedded | Self::Colyseus) => 5000,
            (_, Self::Boardgame | Self::Cluster) => 1000,
        }
    }

    async fn measure(self, binary: &Path, work: Work, seconds: u64) -> Cost {
        let count = self.tables(work);
        match self {
            Self::Embedded | Self::Cluster => {
                let server = match self {
                    Self::Embedded => Deployment::embedded(binary).await,
                    _ => Deployment::cluster(binary).await,
                };
                let cost = work.at(server.rooms(count).await, seconds).await;
                server.venue.check_games().await.unwrap();
                cost
            }
            Self::Colyseus => {
                let peer = Peer::start("colyseus.js", None);
                work.at((0..count).map(|_| ColyseusTable::new(&peer.lobby)).collect(), seconds).await
            }
            Self::Boardgame | Self::BoardgamePostgres => {
                let postgres = (self == Self::BoardgamePostgres).then(Postgres::start_as_installed);
                let peer = Peer::start("boardgame.js", postgres);
                let tables = stream::iter(0..count).map(|_| BoardgameTable::connect(&peer.lobby));
                work.at(tables.buffer_unordered(AT_ONCE).try_collect().await.unwrap(), seconds).await
            }
        }
    }
}

impl Work {
    async fn at(self, mut tables: Vec<impl Table>, seconds: u64) -> Cost {
        if self == Self::WholeGames {
            return whole_games(tables, seconds).await;
        }
        start_all(&mut tables).await;
        play_all(&mut tables, &tic_tac_toe(), 0..9).await
    }
}

pub async fn run(binary: &Path, Options { rounds, seconds, servers }: Options) {
    let contenders = if servers.is_empty() { Contender::value_variants() } else { &servers };
    let mut costs: BTreeMap<(Work, Contender), Vec<Cost>> = BTreeMap::new();
    for round in 1..=rounds {
        for work in [Work::WholeGames, Work::MovesAlone] {
            for &contender in contenders {
                let cost = contender.measure(binary, work, seconds).await;
                eprintln!("round {round}, {work:?}, {}: {:.0} moves/s", contender.name(), cost.moves_per_second);
                costs.entry((work, contender)).or_default().push(cost);
            }
        }
    }

    println!("| Work | Server | Games | Moves/s | Server CPU a move | Generator CPU a move | Server memory |");
    println!("|---|---|---|---|---|---|---|");
    for (&(work, contender), costs) in &costs {
        let figures: [fn(&Cost) -> f64; 4] =
            [|it| it.moves_per_second, |it| it.server, |it| it.generator, |it| it.memory];
        let [rate, server, generator, memory] = figures.map(|figure| median(costs.iter().map(figure)));
        let (name, games) = (contender.name(), contender.tables(work));
        println!("| {work:?} | {name} | {games} | {rate:.0} | {server:.0} µs | {generator:.0} µs | {memory:.0} MB |");
    }
    for (work, ours, theirs) in [
        (Work::MovesAlone, Contender::Cluster, Contender::BoardgamePostgres),
        (Work::WholeGames, Contender::Cluster, Contender::BoardgamePostgres),
        (Work::MovesAlone, Contender::Embedded, Contender::Colyseus),
        (Work::WholeGames, Contender::Embedded, Contender::Colyseus),
    ] {
        if let (Some(our_costs), Some(their_costs)) = (costs.get(&(work, ours)), costs.get(&(work, theirs))) {
            let ratios = our_costs.iter().zip(their_costs).map(|(a, b)| a.moves_per_second / b.moves_per_second);
            println!("{work:?}, the median ratio of {} to {}: {:.2}", ours.name(), theirs.name(), median(ratios));
        }
    }
}
