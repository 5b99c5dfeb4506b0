//! Keeps tables playing: as fast as replies come, or at a fixed rate.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use crate::failure::Watchdog;
use crate::report::Wait;
use crate::tally::Tally;
use crate::{Figures, Result, Scripts};

/// How many calls run at once while a run is prepared, ended or checked.
pub const AT_ONCE: usize = 64;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(250);

/// Two players on some server, who play one game after another.
pub trait Table: Send + 'static {
    /// Makes a game, and returns once both players are seated and following it.
    fn start(&mut self) -> impl Future<Output = Result<()>> + Send;

    /// Makes the move with this index, from 0, and returns once the opponent has it.
    fn play(&mut self, index: usize, text: &str, due: Instant) -> impl Future<Output = Result<Arrivals>> + Send;

    /// Returns once both players have the result, or have left a game that has none.
    fn finish(&mut self) -> impl Future<Output = Result<()>> + Send;
}

/// When each player knew of a move.
pub struct Arrivals {
    pub mover: Instant,
    pub opponent: Instant,
}

/// Everything that is at work in one run.
pub struct Load {
    pub(crate) run: Run,
    tasks: JoinSet<()>,
}

/// What each task of a run has.
#[derive(Clone)]
pub(crate) struct Run {
    pub tally: Arc<Tally>,
    pub stop: CancellationToken,
    /// Giving up every game at the same moment would overload the server, and count against it.
    departures: Arc<Semaphore>,
}

/// The moments at which one table's moves are due. They do not shift when the server is slow.
struct Pace {
    next: Instant,
    interval: Duration,
}

impl Default for Load {
    fn default() -> Self {
        let (tally, departures) = (Arc::new(Tally::new()), Arc::new(Semaphore::new(AT_ONCE)));
        Self { run: Run { tally, stop: CancellationToken::new(), departures }, tasks: JoinSet::new() }
    }
}

impl Load {
    /// Starts play. `rate` is in moves a second, at all of these tables together.
    pub fn seat(&mut self, tables: Vec<impl Table>, scripts: &Scripts, rate: Option<f64>) {
        let (count, now) = (tables.len() as f64, Instant::now());
        for (number, table) in tables.into_iter().enumerate() {
            let after = |moves: f64, rate: f64| Duration::from_secs_f64(moves / rate);
            let pace = rate.map(|rate| Pace { next: now + after(number as f64, rate), interval: after(count, rate) });
            self.tasks.spawn(keep_playing(self.run.clone(), table, number, scripts.clone(), pace));
        }
    }

    /// Repeats `round` until the run stops, counting its failures.
    pub(crate) fn repeat<F>(&mut self, round: impl Fn(Run) -> F + Send + 'static)
    where
        F: Future<Output = Result<()>> + Send,
    {
        let run = self.run.clone();
        self.tasks.spawn(async move {
            while !run.stop.is_cancelled() {
                let outcome = round(run.clone());
                run.note(outcome.await).await;
            }
        });
    }

    /// Ends the warm-up.
    pub fn restart_figures(&self) {
        self.run.tally.restart();
    }

    pub fn figures(&self) -> Figures {
        self.run.tally.figures()
    }

    /// Returns the figures up to this call, with the errors up to the end of the last game.
    pub async fn stop(self) -> Figures {
        let figures = self.figures();
        self.run.stop.cancel();
        self.tasks.join_all().await;
        Figures { errors: self.run.tally.figures().errors, ..figures }
    }
}

impl Run {
    async fn note(&self, outcome: Result<()>) {
        if let Err(failure) = outcome {
            self.tally.count_error(failure);
            sleep(PAUSE_AFTER_FAILURE).await;
        }
    }

    /// When the next move is due, unless the run stops first.
    async fn await_turn(&self, pace: Option<&mut Pace>) -> Option<Instant> {
        let Some(pace) = pace else { return (!self.stop.is_cancelled()).then(Instant::now) };
        let due = pace.next;
        pace.next += pace.interval;
        self.stop.run_until_cancelled(sleep_until(due)).await.map(|()| due)
    }
}

async fn keep_playing(run: Run, mut table: impl Table, number: usize, scripts: Scripts, mut pace: Option<Pace>) {
    // Paced games would otherwise all end in the same few seconds.
    let mut head_start = if pace.is_some() { number % 9 } else { 0 };
    if let Some(pace) = &mut pace {
        run.stop.run_until_cancelled(sleep_until(pace.next)).await;
        pace.next += pace.interval;
    }
    let mut watchdog = Watchdog::new();
    for game in (number..).take_while(|_| !run.stop.is_cancelled()) {
        let outcome = async {
            watchdog.guard(table.start()).await?;
            for (index, text) in scripts.get(game).iter().enumerate() {
                let Some(due) = run.await_turn(pace.as_mut().filter(|_| index >= head_start)).await else {
                    let _turn = run.departures.acquire().await;
                    return watchdog.guard(table.finish()).await;
                };
                let arrivals = watchdog.guard(table.play(index, text, due)).await?;
                run.tally.time(Wait::Acknowledged, arrivals.mover - due);
                run.tally.time(Wait::Opponent, arrivals.opponent - due);
            }
            watchdog.guard(table.finish()).await.map(|()| run.tally.count_game())
        };
        run.note(outcome.await).await;
        head_start = 0;
    }
}

#[cfg(test)]
mod tests {
    use turnhall_domain::registry::Registry;

    use super::*;
    use crate::{Failure, Percentiles};

    /// Answers at once, but for a stall before one move, and a refusal of another.
    struct Stalling {
        moves: u32,
        refuses: Option<u32>,
    }

    impl Table for Stalling {
        async fn start(&mut self) -> Result<()> {
            Ok(())
        }

        async fn play(&mut self, _: usize, _: &str, _: Instant) -> Result<Arrivals> {
            self.moves += 1;
            if self.moves == 10 {
                sleep(Duration::from_secs(5)).await;
            }
            match self.refuses {
                Some(refused) if refused == self.moves => Err(Failure::new("OVERLOADED", "Busy.")),
                _ => Ok(Arrivals { mover: Instant::now(), opponent: Instant::now() }),
            }
        }

        async fn finish(&mut self) -> Result<()> {
            Ok(())
        }
    }

    async fn ten_seconds_at_ten_a_second(refuses: Option<u32>) -> Figures {
        let (mut load, game_type) = (Load::default(), Registry::standard().resolve("tic-tac-toe").unwrap());
        load.seat(vec![Stalling { moves: 0, refuses }], &Scripts::new(&game_type), Some(10.0));
        sleep(Duration::from_millis(10_050)).await;
        load.stop().await
    }

    #[tokio::test(start_paused = true)]
    async fn a_stall_counts_against_every_move_that_was_due_during_it() {
        let figures = ten_seconds_at_ten_a_second(None).await;
        let Percentiles { count, p90, max, .. } = figures.latency_ms[&Wait::Opponent];
        assert_eq!((count, figures.games, (p90 / 100.0).round(), (max / 100.0).round()), (100, 11, 40.0, 50.0));
    }

    #[tokio::test(start_paused = true)]
    async fn a_refused_move_is_an_error_and_play_goes_on() {
        let figures = ten_seconds_at_ten_a_second(Some(3)).await;
        assert_eq!((figures.moves, figures.errors["OVERLOADED"].count), (99, 1));
    }

    /// Is refused if too many others are leaving their games.
    struct Crowded(Arc<Semaphore>);

    impl Table for Crowded {
        async fn start(&mut self) -> Result<()> {
            Ok(())
        }

        async fn play(&mut self, _: usize, _: &str, _: Instant) -> Result<Arrivals> {
            std::future::pending().await
        }

        async fn finish(&mut self) -> Result<()> {
            let _place = self.0.try_acquire().map_err(|_| Failure::new("OVERLOADED", "Busy."))?;
            sleep(Duration::from_millis(1)).await;
            Ok(())
        }
    }

    #[tokio::test(start_paused = true)]
    async fn the_end_of_a_run_does_not_overload_the_server() {
        let (mut load, game_type) = (Load::default(), Registry::standard().resolve("tic-tac-toe").unwrap());
        let places = Arc::new(Semaphore::new(AT_ONCE));
        for _ in 0..AT_ONCE * 3 {
            load.seat(vec![Crowded(places.clone())], &Scripts::new(&game_type), Some(0.1));
        }
        sleep(Duration::from_secs(1)).await;
        assert_eq!(load.stop().await.error_count(), 0);
    }
}
