//! The dashboard and the alerts, against a real Prometheus.

use std::collections::BTreeSet;
use std::fs::File;
use std::process::Command;

use serde_json::Value;
use tempfile::NamedTempFile;
use turnhall_testkit::{Port, Prometheus, run};

use super::{STRICT, exercise, in_repository, restart_with_metrics, scrape};
use crate::harness::{Deployment, eventually, http};

#[test]
#[ignore = "slow"]
fn the_alerts_pass_promtools_tests_and_each_has_one_and_says_what_to_do() {
    let [alerts, tests] =
        ["alerts", "alerts.test"].map(|name| in_repository(&format!("deploy/monitoring/{name}.yaml")));
    run(Command::new("promtool").args(["check", "rules"]).arg(&alerts));
    run(Command::new("promtool").args(["test", "rules"]).arg(&tests));
    let [alerts, tests, docs] =
        [alerts, tests, in_repository("docs/monitoring.md")].map(|file| std::fs::read_to_string(file).unwrap());
    for alert in alerts.split("- alert: ").skip(1) {
        let name = alert.lines().next().unwrap();
        assert!(tests.contains(&format!("labels: '{{alertname=\"{name}\"")), "no test makes {name} fire");
        assert!(alert.contains("description: ") && docs.contains(name), "{name} is not explained");
    }
}

#[tokio::test]
#[ignore = "slow"]
async fn every_query_of_the_dashboard_and_the_alerts_finds_its_series_in_a_cluster_under_load() {
    let mut cluster = Deployment::plan(2, STRICT);
    let ports = restart_with_metrics(&mut cluster).await;
    let targets: Vec<_> = ports.iter().map(Port::address).collect();
    let prometheus = Prometheus::start(&targets, &in_repository("deploy/monitoring/alerts.yaml"));
    let rules = eventually("the rules", async || {
        Some(values_named("query", &ask(&prometheus, "rules", "").await?)).filter(|rules| !rules.is_empty())
    });
    // With `bool`, a comparison keeps the series that it would drop.
    let always_firing = |rule: &String| rule.replace(" > ", " > bool ").replace(" == ", " == bool ");
    let mut queries: BTreeSet<_> = rules.await.iter().map(always_firing).chain(dashboard_queries()).collect();
    // An `or` would hide one that finds nothing.
    queries.extend(queries.iter().flat_map(|query| selectors(query)).collect::<Vec<_>>());
    queries.insert(format!("count(up == 1) == {}", targets.len()));
    println!("{} queries", queries.len());
    assert!(queries.len() > 100);

    let load = async {
        loop {
            exercise(&cluster).await;
        }
    };
    let checks = async {
        for query in &queries {
            eventually(&format!("a number from {query}"), async || {
                let series = ask(&prometheus, "query", query).await?;
                series["result"].as_array()?.iter().any(|series| series["value"][1] != "NaN").then_some(())
            })
            .await;
        }
    };
    tokio::select! {
        () = load => {}
        () = checks => {}
    }

    assert_eq!(values_named("health", &ask(&prometheus, "rules", "").await.unwrap()), BTreeSet::from(["ok".into()]));
    for port in &ports {
        let page = NamedTempFile::new().unwrap();
        std::fs::write(&page, scrape(port).await).unwrap();
        run(Command::new("promtool").args(["check", "metrics"]).stdin(File::open(&page).unwrap()));
    }
}

/// `None` while it is starting.
async fn ask(prometheus: &Prometheus, route: &str, query: &str) -> Option<Value> {
    let url = reqwest::Url::parse_with_params(&format!("{}/api/v1/{route}", prometheus.url()), [("query", query)]);
    let mut reply: Value = http().get(url.unwrap()).send().await.unwrap().json().await.ok()?;
    assert_eq!(reply["status"], "success", "{query}: {reply}");
    Some(reply["data"].take())
}

/// With Grafana's variables filled in.
fn dashboard_queries() -> Vec<String> {
    let dashboard = serde_json::from_reader(File::open(in_repository("deploy/monitoring/dashboard.json")).unwrap());
    let queries = values_named("expr", &dashboard.unwrap());
    queries.iter().map(|query| query.replace("$__rate_interval", "1m").replace("$__range", "1h")).collect()
}

fn values_named(name: &str, json: &Value) -> BTreeSet<String> {
    let inner: Vec<_> = match json {
        Value::Array(items) => items.iter().collect(),
        Value::Object(fields) => fields.values().collect(),
        _ => Vec::new(),
    };
    let own = json[name].as_str().map(str::to_owned);
    inner.into_iter().flat_map(|value| values_named(name, value)).chain(own).collect()
}

/// Each metric that a query names, with its labels.
fn selectors(query: &str) -> Vec<String> {
    let starts = ["turnhall_", "turnhall:", "process_", "up{"].into_iter().flat_map(|start| query.match_indices(start));
    let selector = |(start, _)| {
        let rest: &str = &query[start..];
        let name = rest.find(|c: char| !(c.is_ascii_lowercase() || c.is_ascii_digit() || "_:".contains(c)));
        let name = name.unwrap_or(rest.len());
        rest[..if rest[name..].starts_with('{') { rest.find('}').unwrap() + 1 } else { name }].to_owned()
    };
    starts.map(selector).collect()
}
