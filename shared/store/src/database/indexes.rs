//! Builds and drops PostgreSQL's indexes while writes go on.
//!
//! `CONCURRENTLY` cannot run in a transaction, and waits for the transactions that are open, so it cannot run under the
//! migrations' lock. Instead a replica starts it under that lock, and lets go once the server shows it running. From then
//! on the running statement itself keeps other replicas waiting, even if the one that started it dies.

use std::collections::HashSet;

use super::Sql;
use super::session::Session;
use crate::{StoreError, sql};

const MARK: &str = "/* turnhall index */";

#[derive(Debug, PartialEq)]
pub(super) struct Change {
    name: String,
    /// The statement that builds it concurrently, unless it is to be dropped.
    creation: Option<String>,
}

/// The changes of a step that only creates and drops indexes, and names each once.
pub(super) fn changes_in(step: &str) -> Option<Vec<Change>> {
    let code: Vec<_> = step.lines().map(|line| line.split_once("--").map_or(line, |(code, _)| code)).collect();
    let code = code.join("\n");
    let statements = code.split(';').map(str::trim).filter(|statement| !statement.is_empty());
    let changes = statements.map(Change::of).collect::<Option<Vec<_>>>()?;
    let names: HashSet<_> = changes.iter().map(|change| &change.name).collect();
    (names.len() == changes.len()).then_some(changes)
}

impl Change {
    fn of(statement: &str) -> Option<Self> {
        let (verb, rest) = statement.split_once("INDEX")?;
        let name = rest.split_whitespace().find(|word| !matches!(*word, "IF" | "NOT" | "EXISTS"))?.to_owned();
        match verb.split_whitespace().collect::<Vec<_>>()[..] {
            ["CREATE"] | ["CREATE", "UNIQUE"] => {
                Some(Self { name, creation: Some(format!("{verb}INDEX CONCURRENTLY{rest}")) })
            }
            ["DROP"] => Some(Self { name, creation: None }),
            _ => None,
        }
    }
}

/// The statement that brings the database closer to `changes`, or none if they have all been made.
pub(super) async fn next_statement(changes: &[Change], session: &mut Session) -> Result<Option<String>, StoreError> {
    for Change { name, creation } in changes {
        let validity = "SELECT CAST(indisvalid AS TEXT) FROM pg_index WHERE indexrelid = to_regclass($1)";
        let is_valid = sql!(validity, name).fetch_on::<(String,)>(session).await?.pop().map(|(it,)| it == "true");
        match (is_valid, creation) {
            (Some(true), Some(_)) | (None, None) => {}
            (None, Some(creation)) => return Ok(Some(creation.clone())),
            // A build that broke off leaves an index that is not valid.
            (Some(_), _) => return Ok(Some(format!("DROP INDEX CONCURRENTLY {name}"))),
        }
    }
    Ok(None)
}

pub(super) async fn run(statement: &str, mut session: Session) -> Result<(), StoreError> {
    let outcome = session.script(Sql::composed(format!("{MARK} {statement}"))).await;
    let _ = session.close().await;
    Ok(outcome.map(drop)?)
}

/// Whether the server is running such a statement for any replica.
pub(super) async fn is_running(session: &mut Session) -> Result<bool, StoreError> {
    // A transaction would otherwise go on seeing what it saw first.
    let running = Sql::composed(format!(
        "SELECT 1 WHERE pg_stat_clear_snapshot() IS NULL; SELECT CAST(1 AS BIGINT) FROM pg_stat_activity \
         WHERE datname = current_database() AND state = 'active' AND query LIKE '{MARK}%'"
    ));
    Ok(!session.script(running).await?.rows::<(i64,)>()?.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_step_of_nothing_but_indexes_is_split() {
        let step = "-- For lists; and more.\r\nCREATE UNIQUE INDEX a ON t (x); -- Why.\nDROP INDEX IF EXISTS b;\n";
        let creation = Some("CREATE UNIQUE INDEX CONCURRENTLY a ON t (x)".to_owned());
        let expected = [Change { name: "a".into(), creation }, Change { name: "b".into(), creation: None }];
        assert_eq!(changes_in(step).unwrap(), expected);
        for other in [
            "CREATE TABLE t (x BIGINT); CREATE INDEX a ON t (x)",
            "UPDATE t SET x = 'INDEX a'",
            "DROP INDEX a; CREATE INDEX a ON t (y)",
        ] {
            assert_eq!(changes_in(other), None, "{other}");
        }
    }
}
