//! A server on loopback, and players who are typed to while they run.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use tempfile::TempDir;
use turnhall_testkit::Port;

use crate::{Run, program, run};

/// Only a test that has already failed waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Hall {
    server: Option<Running>,
    port: Port,
    folder: TempDir,
}

impl Hall {
    /// A port of its own, with no server on it yet.
    pub fn closed() -> Self {
        Self { server: None, port: Port::reserve(), folder: tempfile::tempdir().unwrap() }
    }

    pub fn open() -> Self {
        let mut hall = Self::closed();
        hall.serve("data");
        hall
    }

    pub fn serve(&mut self, data_dir: &str) {
        let address = self.port.address().to_string();
        let mut server =
            Running::start(program(self.folder(), &["serve", "--listen", &address, "--data-dir", data_dir]));
        server.sees(&["is ready"]);
        self.server = Some(server);
    }

    pub fn crash(&mut self) {
        self.server = None;
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.port.address())
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn session_file(&self, profile: &str) -> PathBuf {
        self.folder().join(format!("config/turnhall/profiles/{profile}/127.0.0.1_{}.json", self.port.number()))
    }

    pub fn start(&self, flags: &str) -> Running {
        Running::start(self.play(flags))
    }

    /// Runs to the end of `script`, which has its lines separated by `;`.
    pub fn script(&self, flags: &str, script: &str) -> Run {
        run(&mut self.play(flags), script.replace(';', "\n"))
    }

    fn play(&self, flags: &str) -> Command {
        let mut command = program(self.folder(), &["play", "--server", &self.url()]);
        command.args(flags.split_whitespace());
        command.env("XDG_CONFIG_HOME", self.folder().join("config"));
        command
    }
}

/// A process that is killed when this is dropped.
pub struct Running {
    child: Child,
    lines: Receiver<String>,
    pub output: String,
    /// How much of the output has been matched.
    seen: usize,
}

impl Running {
    fn start(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines, output: String::new(), seen: 0 }
    }

    /// `script` has its lines separated by `;`.
    pub fn types(&mut self, script: &str) -> &mut Self {
        writeln!(self.child.stdin.as_ref().unwrap(), "{}", script.replace(';', "\n")).unwrap();
        self
    }

    /// Waits for the passages, in this order and after those that were waited for before.
    #[track_caller]
    pub fn sees(&mut self, passages: &[&str]) -> &mut Self {
        for passage in passages {
            while !self.output[self.seen..].contains(passage) {
                assert!(self.read_line(), "no {passage:?} in order in:\n{}", self.output);
            }
            self.seen += self.output[self.seen..].find(passage).unwrap() + passage.len();
        }
        self
    }

    /// Waits for a passage, and gives the rest of its line.
    #[track_caller]
    pub fn after(&mut self, passage: &str) -> String {
        self.sees(&[passage]);
        self.output[self.seen..].lines().next().unwrap().to_owned()
    }

    pub fn ends_input(&mut self) -> &mut Self {
        self.child.stdin = None;
        self
    }

    #[track_caller]
    pub fn exits(&mut self) -> &mut Self {
        while self.read_line() {}
        assert!(self.child.wait().unwrap().success(), "{}", self.output);
        self
    }

    #[track_caller]
    fn read_line(&mut self) -> bool {
        let line = self.lines.recv_timeout(PATIENCE);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "nothing more after:\n{}", self.output);
        line.map(|line| self.output += &format!("{line}\n")).is_ok()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
