//! `with-cluster PROGRAM COMMAND...` runs the command beside a cluster of the program, with two replicas of each role.
//! The command finds the gateways in `TURNHALL_TEST_GATEWAYS`.

#![allow(clippy::expect_used)]

use std::process::Command;

use turnhall_testkit::{Postgres, ROLES, Redis, Server, form_cluster, shared_flags};

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let mut arguments = std::env::args_os().skip(1);
    let (program, command) = arguments.next().zip(arguments.next()).expect("a program and a command");
    let program = std::fs::canonicalize(program).expect("a program that has been built");

    let (postgres, redis, flags) = (Postgres::start(), Redis::start(), shared_flags());
    let mut servers =
        Vec::from_iter(ROLES.into_iter().flat_map(|role| [role; 2]).map(|role| Server::new(&program, role, &flags)));
    form_cluster(&mut servers, &postgres.url(), &redis.url());
    servers.iter_mut().for_each(Server::spawn);
    for server in &mut servers {
        server.await_ready().await;
    }

    let gateways = Vec::from_iter(servers.iter().filter(|it| it.role == "gateway").map(|it| it.address().to_string()));
    let status = Command::new(command).args(arguments).env("TURNHALL_TEST_GATEWAYS", gateways.join(",")).status();
    // A panic makes each server show the end of its log.
    assert!(status.expect("a command that can run").success(), "the command failed");
    assert!(servers.iter_mut().all(|server| server.exit_status().is_none()), "a process of the cluster ended");
}
