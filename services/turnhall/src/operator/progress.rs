//! Shows how long work is going, on standard error: a bar on a terminal, and elsewhere a plain line now and then.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

const REDRAW_PAUSE: Duration = Duration::from_millis(200);
const LINE_PAUSE: Duration = Duration::from_secs(5);

/// One stage of the work, shown until it is dropped.
pub struct Progress {
    pub bar: ProgressBar,
    _stop_lines: mpsc::Sender<()>,
}

impl Progress {
    /// A stage with no `total` shows only how long it has taken.
    pub fn start(stage: &'static str, total: Option<u64>) -> Self {
        let (template, bar) = match total {
            Some(total) => ("{msg} {wide_bar} {percent}% {elapsed}", ProgressBar::new(total)),
            None => ("{msg} {spinner} {elapsed}", ProgressBar::new_spinner()),
        };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let (bar, (stop_lines, stopped)) = (bar.with_style(style).with_message(stage), mpsc::channel());
        if bar.is_hidden() {
            eprintln!("{stage}");
            let bar = bar.clone();
            std::thread::spawn(move || {
                while stopped.recv_timeout(LINE_PAUSE) == Err(RecvTimeoutError::Timeout) {
                    eprintln!("{}", line(stage, bar.position(), bar.length(), bar.elapsed()));
                }
            });
        } else {
            bar.enable_steady_tick(REDRAW_PAUSE);
        }
        Self { bar, _stop_lines: stop_lines }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn line(stage: &str, done: u64, total: Option<u64>, taken: Duration) -> String {
    let taken = humantime::format_duration(Duration::from_secs(taken.as_secs()));
    match total.and_then(|total| done.saturating_mul(100).checked_div(total)) {
        Some(percent) => format!("{stage}: {}% after {taken}", percent.min(100)),
        None => format!("{stage}: {taken} so far"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_line_gives_the_share_that_is_done_where_that_is_known() {
        let line = |done, total| super::line("Copying", done, total, std::time::Duration::from_millis(65_300));
        assert_eq!(line(1, Some(3)), "Copying: 33% after 1m 5s");
        assert_eq!(line(4, Some(3)), "Copying: 100% after 1m 5s");
        assert_eq!([line(0, Some(0)), line(7, None)], ["Copying: 1m 5s so far"; 2]);
    }
}
