//! The flags of `turnhall bench`, and its course: connect, warm up, measure, check.

use std::io::Write;
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use clap::value_parser;
use tokio::time::{Instant, sleep_until};
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::GameType;
use turnhall_domain::registry::Registry;

use crate::{Failure, Figures, Load, Result, Scripts, Transport, Venue};

const PROGRESS_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_RUN: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(clap::Args)]
pub struct BenchCommand {
    /// The server, as HOST:PORT or an http or https URL
    #[arg(long, default_value = "127.0.0.1:8080", value_name = "ADDRESS")]
    server: String,
    #[arg(long, value_enum, default_value = "websocket")]
    transport: Transport,
    /// Games that are played at once. Each is followed by another
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(..=1_000_000), value_name = "COUNT")]
    games: u32,
    #[arg(long, default_value = "tic-tac-toe", value_name = "TYPE")]
    game_type: String,
    /// Moves a second in all, each timed from when it was due [default: as fast as replies come]
    #[arg(long, value_parser = value_parser!(u32).range(1..), value_name = "COUNT")]
    rate: Option<u32>,
    /// Games that each pair of players, and so of connections, has at once
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..=20), value_name = "COUNT")]
    games_per_pair: u8,
    /// Spectators of the first game, each on a connection of its own
    #[arg(long, default_value_t = 0, value_name = "COUNT")]
    spectators: usize,
    /// Players who join the queue again as soon as they are matched
    #[arg(long, default_value_t = 0, value_name = "COUNT")]
    queuers: usize,
    /// Further games, in each of which a bot is always thinking
    #[arg(long, default_value_t = 0, value_name = "COUNT")]
    bot_games: usize,
    #[arg(long, default_value = "gomoku", value_name = "TYPE")]
    bot_game_type: String,
    #[arg(long, default_value = "hard", value_name = "LEVEL")]
    bot_level: BotLevel,
    /// Play that is not measured. With --rate, it lasts at least until every game has begun
    #[arg(long, default_value = "2s", value_parser = time, value_name = "TIME")]
    warm_up: Duration,
    #[arg(long, default_value = "10s", value_parser = time, value_name = "TIME")]
    duration: Duration,
    /// Threads of this program. One leaves the most to a server on the same machine
    #[arg(long, default_value = "1", value_name = "COUNT")]
    threads: NonZeroUsize,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    #[serde(flatten)]
    figures: Figures,
    checked_games: usize,
}

impl BenchCommand {
    /// Succeeds if no call failed, and every game has the moves that were acknowledged.
    pub fn run(self, registry: &Registry) -> ExitCode {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(self.threads.get()).enable_all().build();
        match runtime.map_err(Failure::connection).and_then(|runtime| runtime.block_on(self.measure(registry))) {
            Ok(report) => {
                let text = match self.json {
                    true => serde_json::to_string(&report).unwrap_or_default(),
                    false => format!("{}\nGames read back whole: {}", report.figures, report.checked_games),
                };
                // A reader who has gone changes nothing about the run.
                let _ = writeln!(std::io::stdout(), "{text}");
                if report.figures.errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
            }
            Err(failure) => {
                say(format!("error: {failure}{}", advice(&failure)));
                ExitCode::FAILURE
            }
        }
    }

    async fn measure(&self, registry: &Registry) -> Result<Report> {
        let game_type = two_player_game(registry, "game-type", &self.game_type)?;
        let bot_game_type = two_player_game(registry, "bot-game-type", &self.bot_game_type)?;
        let (venue, mut load, games) = (Venue::new(&self.server, self.transport), Load::default(), self.games as usize);
        say(format!("Connecting to {}", self.server));
        let mut rooms = venue.rooms(game_type.name(), games, games.div_ceil(self.games_per_pair.into())).await?;
        if let Some(first) = rooms.first_mut() {
            venue.add_spectators(&load, first, self.spectators).await?;
        }
        venue.add_bot_games(&mut load, &bot_game_type, &self.bot_level.to_string(), self.bot_games).await?;
        venue.add_queuers(&mut load, &game_type, self.queuers).await?;
        load.seat(rooms, &Scripts::new(&game_type), self.rate.map(f64::from));

        let until_all_begin = self.rate.map_or(Duration::ZERO, |rate| Duration::from_secs(self.games.into()) / rate);
        show_progress(&load, "Warming up", self.warm_up.max(until_all_begin)).await;
        show_progress(&load, "Measuring", self.duration).await;
        let figures = load.stop().await;
        say("Checking the games".to_owned());
        Ok(Report { figures, checked_games: venue.check_games().await? })
    }
}

/// Starts the figures afresh, and lets them run for `time`.
async fn show_progress(load: &Load, stage: &str, time: Duration) {
    load.restart_figures();
    let end = Instant::now() + time;
    while Instant::now() < end {
        sleep_until(end.min(Instant::now() + PROGRESS_PAUSE)).await;
        let figures = load.figures();
        let (seconds, rate, errors) = (figures.seconds, figures.moves_per_second, figures.error_count());
        say(format!("{stage}: {seconds:.0} of {} s, {rate:.0} moves/s, errors: {errors}", time.as_secs()));
    }
}

fn two_player_game(registry: &Registry, flag: &str, name: &str) -> Result<GameType> {
    let refuse = |cause: String| Failure::new("INVALID_FLAG", format!("--{flag}: {cause}"));
    match registry.resolve(name).map_err(|error| refuse(error.to_string()))? {
        game_type if game_type.is_general() => Err(refuse("the load test cannot script a game of chance".to_owned())),
        game_type if game_type.sides().len() == 2 => Ok(game_type),
        _ => Err(refuse("the load test plays games for two".to_owned())),
    }
}

fn time(text: &str) -> std::result::Result<Duration, String> {
    let time = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    if time.is_zero() || time > LONGEST_RUN { Err("it must be over 0 and at most a day".to_owned()) } else { Ok(time) }
}

fn advice(failure: &Failure) -> &'static str {
    match failure.reason.as_str() {
        "RATE_LIMITED" | "OVERLOADED" => {
            "\nThe server needs --rate-limits off, which also lifts its caps for one address."
        }
        _ if failure.message.contains("Too many open files") => "\nRaise this shell's limit with `ulimit -n`.",
        _ => "",
    }
}

fn say(line: String) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
