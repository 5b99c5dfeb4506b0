//! An outside engine's process, which is trusted neither to answer nor to exit.

use std::fmt;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::str::FromStr;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use turnhall_engine::{Line, lines};

use crate::Result;

pub const TIME_TO_START: Duration = Duration::from_secs(30);
const TIME_TO_EXIT: Duration = Duration::from_millis(500);
const UNREAD_LINES: usize = 256;

/// `COMMAND[,NAME=VALUE…]`, where the command is quoted as in a shell.
#[derive(Clone)]
pub struct Program {
    pub words: Vec<String>,
    pub settings: Vec<(String, String)>,
}

impl FromStr for Program {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let mut parts = text.split(',');
        let words = parts.next().and_then(shlex::split).ok_or("the command has an unclosed quote")?;
        let settings = parts.map(|setting| match setting.split_once('=') {
            Some((name, value)) => Ok((name.trim().into(), value.trim().into())),
            None => Err(format!("{setting:?} follows a comma, so it must be NAME=VALUE")),
        });
        Ok(Self { words, settings: settings.collect::<std::result::Result<_, _>>()? })
    }
}

/// The command without its folders.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.words.iter().filter_map(|word| word.rsplit('/').next()).collect();
        f.write_str(&names.join(" "))
    }
}

pub struct Process {
    child: Child,
    input: ChildStdin,
    output: Receiver<String>,
    farewell: &'static str,
}

impl Process {
    /// `farewell` asks the engine to exit.
    pub fn start(words: &[String], farewell: &'static str) -> Result<Self> {
        let (program, arguments) = words.split_first().ok_or("the command is empty")?;
        let mut child = Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or("it has no pipes")?;
        let (sender, output) = sync_channel(UNREAD_LINES);
        std::thread::spawn(move || {
            lines(BufReader::new(stdout)).map_while(|line| line.ok()).all(|line| match line {
                Line::Text(text) => sender.send(text).is_ok(),
                Line::TooLong => true,
            })
        });
        Ok(Self { child, input, output, farewell })
    }

    pub fn send(&mut self, line: &str) -> Result<()> {
        self.input.write_all(format!("{line}\n").as_bytes()).map_err(|_| "it exited".into())
    }

    /// Reads lines until `read` makes something of one.
    pub fn wait_for<T>(&mut self, patience: Duration, mut read: impl FnMut(&str) -> Option<T>) -> Result<T> {
        let began = Instant::now();
        while let Some(left) = patience.checked_sub(began.elapsed()) {
            match self.output.recv_timeout(left).map(|line| read(&line)) {
                Ok(Some(found)) => return Ok(found),
                Err(RecvTimeoutError::Disconnected) => return Err("it exited".into()),
                Ok(None) | Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(format!("it gave no answer in {}", humantime::format_duration(patience)).into())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Asking first also ends an engine behind a wrapper script, which a kill would miss.
        let _ = self.send(self.farewell).and_then(|()| self.wait_for(TIME_TO_EXIT, |_| None::<()>));
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
