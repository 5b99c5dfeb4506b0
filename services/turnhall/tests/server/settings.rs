//! Flags, their variables, and their page.

use std::collections::BTreeMap;

use tempfile::TempDir;

use crate::{output_of, page, turnhall};

/// Each flag of `serve`, with its help on one line.
async fn flags() -> BTreeMap<String, String> {
    let folder = TempDir::new().unwrap();
    let output = output_of(turnhall(folder.path()).args(["serve", "--help"])).await;
    let help = String::from_utf8(output.stdout).unwrap();
    let entries = help.split("\n      --").skip(1).map(|entry| entry.split_whitespace().collect::<Vec<_>>());
    let flags: BTreeMap<_, _> = entries.map(|words| (words[0].to_owned(), words.join(" "))).collect();
    assert!(flags.contains_key("listen"), "{help}");
    flags
}

#[tokio::test]
async fn every_flag_has_a_variable_of_the_same_name() {
    for (flag, help) in flags().await {
        let variable = format!("[env: TURNHALL_{}", flag.to_uppercase().replace('-', "_"));
        assert!(help.split_once(&variable).is_some_and(|(_, rest)| rest.starts_with(['=', ']'])), "--{help}");
    }
}

#[tokio::test]
async fn the_settings_page_has_a_row_for_every_flag_with_its_default_and_no_other_row() {
    let (flags, page) = (flags().await, page("docs/settings.md"));
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `--")?.split_once("` | "));
    let rows: BTreeMap<_, _> = rows.map(|(flag, rest)| (flag, rest.split('|').next().unwrap())).collect();
    assert_eq!(rows.keys().collect::<Vec<_>>(), flags.keys().collect::<Vec<_>>());
    for (flag, help) in &flags {
        if let Some((_, rest)) = help.split_once("[default: ") {
            assert_eq!(rows[flag.as_str()].trim().trim_matches('`'), rest.split(']').next().unwrap(), "--{flag}");
        }
    }
}
