//! The flags of every subcommand, and running several games at once.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::channel;
use std::time::Duration;

use crate::{Result, tell};

#[derive(clap::Args)]
pub struct Conditions {
    /// Time for each move
    #[arg(long, default_value = "100ms", value_parser = humantime::parse_duration)]
    pub time: Duration,
    /// Positions for each move of Turnhall's own players, in place of a time
    #[arg(long)]
    pub nodes: Option<u64>,
    /// How much longer than its time an outside engine may take before it forfeits
    #[arg(long, default_value = "5s", value_parser = humantime::parse_duration)]
    pub grace: Duration,
    /// Each game's seed is drawn from this one
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// How many games to play at once
    #[arg(long, default_value = "1")]
    jobs: NonZeroUsize,
}

impl Conditions {
    /// Does `work` for each task, with a seed of its own, and gives the results in the tasks' order.
    ///
    /// `progress` sees each result as it comes, and describes it. The first error ends the run.
    pub fn run<T: Sync, R: Send>(
        &self,
        tasks: &[T],
        work: impl Fn(&T, u64) -> Result<R> + Sync,
        mut progress: impl FnMut(&T, &R) -> Result<String>,
    ) -> Result<Vec<R>> {
        let mut rng = fastrand::Rng::with_seed(self.seed);
        let seeds: Vec<_> = tasks.iter().map(|_| rng.u64(..)).collect();
        let (next, work, seeds) = (&AtomicUsize::new(0), &work, &seeds);
        std::thread::scope(|scope| {
            let (sender, finished) = channel();
            for sender in vec![sender; self.jobs.get().min(tasks.len())] {
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                let mut indices = indices.take_while(|&index| index < tasks.len());
                scope.spawn(move || {
                    indices.all(|index| sender.send((index, work(&tasks[index], seeds[index]))).is_ok())
                });
            }
            let mut results = Vec::new();
            for (index, result) in finished {
                let result = result?;
                tell(&format!("[{}/{}] {}", results.len() + 1, tasks.len(), progress(&tasks[index], &result)?));
                results.push((index, result));
            }
            results.sort_by_key(|&(index, _)| index);
            Ok(results.into_iter().map(|(_, result)| result).collect())
        })
    }
}
