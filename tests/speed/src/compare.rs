//! Each server in turn, started afresh for each kind of work, round after round.

use std::collections::BTreeMap;
use std::path::Path;

use clap::ValueEnum;
use futures_util::{StreamExt, TryStreamExt, stream};
use turnhall_bench::{Scripts, Table};
use turnhall_testkit::Postgres;

use crate::deployment::Deployment;
use crate::peers::{self, BoardgameTable, ColyseusTable, Peer};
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
    EmbeddedGrpc,
    Script,
    BoardgameScript,
    Colyseus,
    Boardgame,
    Cluster,
    ClusterGrpc,
    BoardgamePostgres,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    WholeGames,
    MovesAlone,
}

/// What each round cost.
type Costs = BTreeMap<(Work, Contender), Vec<Cost>>;

/// Each of ours, and the peer that it is compared with.
const PAIRS: [(Contender, Contender); 6] = [
    (Contender::Script, Contender::Embedded),
    (Contender::BoardgameScript, Contender::Boardgame),
    (Contender::ClusterGrpc, Contender::BoardgamePostgres),
    (Contender::EmbeddedGrpc, Contender::Colyseus),
    (Contender::Cluster, Contender::BoardgamePostgres),
    (Contender::Embedded, Contender::Colyseus),
];

impl Contender {
    fn name(self) -> &'static str {
        match self {
            Self::Embedded => "Turnhall, embedded",
            Self::EmbeddedGrpc => "Turnhall, embedded, over gRPC",
            Self::Script => "Turnhall, a script",
            Self::BoardgameScript => "Turnhall, boardgame.io's definition",
            Self::Colyseus => "Colyseus",
            Self::Boardgame => "boardgame.io, in memory",
            Self::Cluster => "Turnhall, cluster",
            Self::ClusterGrpc => "Turnhall, cluster, over gRPC",
            Self::BoardgamePostgres => "boardgame.io on PostgreSQL",
        }
    }

    /// For moves alone all games are made beforehand, so a slower server gets fewer.
    fn tables(self, work: Work) -> usize {
        match (work, self) {
            (Work::WholeGames, _) | (_, Self::BoardgamePostgres) => AT_ONCE,
            (_, Self::Embedded | Self::EmbeddedGrpc | Self::Script | Self::Colyseus) => 5000,
            (_, Self::Boardgame | Self::BoardgameScript | Self::Cluster | Self::ClusterGrpc) => 1000,
        }
    }

    async fn measure(self, binary: &Path, work: Work, seconds: u64) -> Cost {
        let (count, moves) = (self.tables(work), tic_tac_toe());
        match self {
            Self::Embedded | Self::EmbeddedGrpc | Self::Cluster | Self::ClusterGrpc => {
                let server = match self {
                    Self::Embedded => Deployment::embedded(binary).await,
                    Self::EmbeddedGrpc => Deployment::embedded(binary).await.over_grpc(),
                    Self::Cluster => Deployment::cluster(binary).await,
                    _ => Deployment::cluster(binary).await.over_grpc(),
                };
                let cost = work.at(server.rooms(count).await, &moves, seconds).await;
                server.venue.check_games().await.unwrap();
                cost
            }
            Self::Script | Self::BoardgameScript => {
                let server = Deployment::with_scripts(binary, peers::scripts().path()).await;
                let (game_type, moves) = match self {
                    Self::Script => ("script-tic-tac-toe", moves),
                    _ => ("boardgame-tic-tac-toe", moves.respelled(|text| format!("mark({})", peers::cell(text)))),
                };
                let cost = work.at(server.venue.rooms(game_type, count, count).await.unwrap(), &moves, seconds).await;
                server.venue.check_games().await.unwrap();
                cost
            }
            Self::Colyseus => {
                let peer = Peer::start("colyseus.js", None);
                work.at((0..count).map(|_| ColyseusTable::new(&peer.lobby)).collect(), &moves, seconds).await
            }
            Self::Boardgame | Self::BoardgamePostgres => {
                let postgres = (self == Self::BoardgamePostgres).then(Postgres::start_as_installed);
                let peer = Peer::start("boardgame.js", postgres);
                let tables = stream::iter(0..count).map(|_| BoardgameTable::connect(&peer.lobby));
                work.at(tables.buffer_unordered(AT_ONCE).try_collect().await.unwrap(), &moves, seconds).await
            }
        }
    }
}

impl Work {
    async fn at(self, mut tables: Vec<impl Table>, moves: &Scripts, seconds: u64) -> Cost {
        if self == Self::WholeGames {
            return whole_games(tables, moves, seconds).await;
        }
        start_all(&mut tables).await;
        play_all(&mut tables, moves, 0..9).await
    }
}

pub async fn run(binary: &Path, Options { rounds, seconds, servers }: Options) {
    let contenders = if servers.is_empty() { Contender::value_variants() } else { &servers };
    let mut costs = Costs::new();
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
    print_ratios(&costs, "server memory, ", |it| it.memory, |games| games[0] == games[1]);
    print_ratios(&costs, "server CPU a move, ", |it| it.server, |_| true);
    print_ratios(&costs, "", |it| it.moves_per_second, |_| true);
}

/// `is_fair` says whether the figure can be compared between servers that held these numbers of games.
fn print_ratios(costs: &Costs, label: &str, figure: fn(&Cost) -> f64, is_fair: fn([usize; 2]) -> bool) {
    for (ours, theirs) in PAIRS {
        for work in [Work::MovesAlone, Work::WholeGames] {
            if let (Some(our_costs), Some(their_costs)) = (costs.get(&(work, ours)), costs.get(&(work, theirs)))
                && is_fair([ours.tables(work), theirs.tables(work)])
            {
                let ratio = median(our_costs.iter().zip(their_costs).map(|(a, b)| figure(a) / figure(b)));
                println!("{work:?}, {label}the median ratio of {} to {}: {ratio:.2}", ours.name(), theirs.name());
            }
        }
    }
}
