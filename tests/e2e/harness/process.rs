use std::ops::{Deref, DerefMut};
use std::process::{Command, Stdio};

use turnhall_testkit::{Server, turnhall_free};

pub const SERVER: &str = env!("CARGO_BIN_EXE_test-server");

/// The kit's [`Server`], running this suite's program. A type of its own, so that tests can give it methods.
pub struct Process(Server);

impl Process {
    pub fn new(role: &'static str, flags: &str) -> Self {
        Self(Server::new(SERVER.as_ref(), role, flags))
    }
}

impl Deref for Process {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.0
    }
}

impl DerefMut for Process {
    fn deref_mut(&mut self) -> &mut Server {
        &mut self.0
    }
}

pub fn server_command() -> Command {
    let mut command = turnhall_free(SERVER);
    command.stdin(Stdio::null());
    command
}
