//! What a query costs, by the database's own account and not by the clock.

use turnhall_store::{Database, Sql};

/// The steps of SQLite's plan for a query.
pub async fn sqlite_plan(database: &Database, query: Sql) -> Vec<String> {
    let steps: Vec<(i64, i64, i64, String)> = database.fetch(query.after(&["EXPLAIN QUERY PLAN"])).await.unwrap();
    steps.into_iter().map(|(.., step)| step).collect()
}

/// Runs a query on PostgreSQL, and returns the rows that its scans of tables and indexes went through, with the plan.
pub async fn postgres_rows_read(database: &Database, query: Sql) -> (f64, String) {
    let lines: Vec<(String,)> =
        database.fetch(query.after(&["EXPLAIN (ANALYZE, COSTS OFF, TIMING OFF)"])).await.unwrap();
    let lines: Vec<String> = lines.into_iter().map(|(line,)| line).collect();
    let number = |line: &str, label: &str| {
        let rest = line.split_once(label)?.1;
        rest[..rest.find([' ', ')']).unwrap_or(rest.len())].parse::<f64>().ok()
    };
    let (mut rows, mut loops) = (0.0, 0.0);
    for line in &lines {
        loops = number(line, "loops=").unwrap_or(loops);
        let given = number(line, "rows=").filter(|_| line.contains("Scan") && !line.contains("Subquery"));
        rows += loops * given.or(number(line, "Rows Removed by Filter: ")).unwrap_or(0.0);
    }
    (rows, lines.join("\n"))
}
