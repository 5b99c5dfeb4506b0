use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Output, Stdio};

use rustix::process::{Pid, Signal};

use crate::wait::block_until;

const ADVICE: &str = "tests/run installs what the tests need";

/// A server that cannot outlive this process. A shell beside it waits on a pipe from here, and ends it when the
/// pipe closes, which happens however the test ends.
pub struct Process(Child);

impl Process {
    /// The command for [`Self::start`]. `signal` is the name of the one that stops `program` at once.
    pub fn command(program: &Path, signal: &str) -> Command {
        let mut command = Command::new("sh");
        let script = format!("exec 3<&0; (read -r _ <&3; kill -s {signal} 0) & exec \"$@\"");
        // A group of its own: the signal goes to the group, and a kill of the test's group spares the shell.
        command.args(["-c", &script, "sh"]).arg(program).process_group(0);
        command
    }

    /// Starts the server, with its output in `log`.
    pub fn spawn(command: &mut Command, log: &Path) -> Self {
        let output = File::options().create(true).append(true).open(log).unwrap();
        command.stdin(Stdio::piped()).stdout(output.try_clone().unwrap()).stderr(output);
        Self(command.spawn().unwrap())
    }

    /// Like [`Self::spawn`], and waits until it is `ready`.
    pub fn start(command: &mut Command, log: &Path, mut ready: impl FnMut() -> bool) -> Self {
        let mut process = Self::spawn(command, log);
        block_until("a server to start", || {
            if process.exit_status().is_some() {
                panic!("a server did not start ({ADVICE}):\n{}", std::fs::read_to_string(log).unwrap());
            }
            ready()
        });
        process
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.0.try_wait().unwrap()
    }

    /// Does nothing if it has ended. The shell keeps its group alive, so its id cannot have gone to another.
    pub fn signal(&self, signal: Signal) {
        let _ = rustix::process::kill_process(Pid::from_child(&self.0), signal);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        let _ = self.0.wait();
    }
}

/// Runs a program to its end.
pub fn output_of(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|error| panic!("cannot run {:?} ({ADVICE}): {error}", command.get_program()))
}

/// Runs a program that must succeed, and returns what it printed.
pub fn run(command: &mut Command) -> String {
    let output = output_of(command);
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
}
