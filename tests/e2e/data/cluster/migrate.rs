//! `turnhall migrate`, as a job beside a starting cluster.

use std::process::Stdio;

use futures_util::future::join_all;
use tokio::io::{AsyncBufReadExt, BufReader};
use turnhall_testkit::Postgres;

use crate::data::{Home, RELEASE, assert_says, names_in};
use crate::harness::soon;

#[tokio::test]
async fn jobs_wait_for_postgresql_and_migrate_it_once_with_nothing_but_its_url() {
    let (home, postgres) = (Home::new(), Postgres::start());
    let migrate = format!("migrate --database-url {}", postgres.url());
    postgres.crash();
    assert_says(&home.refusal(&format!("{migrate} --wait 0s")).await, &["--database-url", "cannot be reached"]);

    let mut jobs = Vec::new();
    for _ in 0..3 {
        let mut command = tokio::process::Command::from(home.command("migrate"));
        command.env("TURNHALL_DATABASE_URL", postgres.url()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut job = command.kill_on_drop(true).spawn().unwrap();
        let mut lines = BufReader::new(job.stderr.as_mut().unwrap()).lines();
        assert_says(&soon("a line", lines.next_line()).await.unwrap().unwrap(), &["Waiting for PostgreSQL"]);
        jobs.push(job.wait_with_output());
    }
    postgres.resume();
    let ended: Vec<_> = soon("the jobs", join_all(jobs)).await.into_iter().map(Result::unwrap).collect();
    assert!(ended.iter().all(|job| job.status.success()), "{ended:?}");
    assert_eq!(ended.iter().filter(|job| String::from_utf8_lossy(&job.stdout).contains("Steps applied")).count(), 1);
    assert_eq!(names_in(&home.path("")), [""; 0]);

    // None of these gets better with time.
    for (wrong, cause) in [
        (migrate.replace("turnhall@", "stranger:hunter2@"), "stranger"),
        (format!("{migrate}-misspelt"), "postgres-misspelt"),
        (migrate.replace("postgres://turnhall", "mysql://turnhall:hunter2"), "must look like"),
    ] {
        let said = home.refusal(&wrong).await;
        assert!(said.contains("--database-url") && said.contains(cause) && !said.contains("hunter2"), "{said}");
    }
    postgres.sql("INSERT INTO account_migrations VALUES (1000, '', '99.1.0', '98.0.0')");
    assert_says(&home.refusal(&migrate).await, &["Turnhall 99.1.0", &format!("this is Turnhall {RELEASE}")]);
}
