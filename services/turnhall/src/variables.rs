//! Finds `TURNHALL_*` variables that nothing reads, which are most likely mistyped.

use std::collections::BTreeSet;

use clap::Command;
use turnhall_domain::rules::quote;

const PREFIX: &str = "TURNHALL_";
/// `play` reads it only when it is online, and so not through its flag.
const PROFILE: &str = "TURNHALL_PROFILE";
/// What the tests and the web client's tools read, and hand down to the servers that they start.
const FOR_TOOLS: [&str; 3] = ["TURNHALL_BIN", "TURNHALL_PAGES", "TURNHALL_URL"];
const FOR_TESTS: &str = "TURNHALL_TEST_";

/// One for each stray variable. None has its value, which may be a secret.
pub fn warnings(program: &Command) -> Vec<String> {
    let mut known = BTreeSet::from([PROFILE]);
    collect(program, &mut known);
    let names = std::env::vars_os().map(|(name, _)| name.to_string_lossy().into_owned());
    let is_read = |name: &str| known.contains(name) || FOR_TOOLS.contains(&name) || name.starts_with(FOR_TESTS);
    let strays = names.filter(|name| name.to_ascii_uppercase().starts_with(PREFIX) && !is_read(name));
    let warning = |stray: String| {
        let nearest = nearest(&stray.to_ascii_uppercase(), &known);
        format!("the variable {} is not a setting, and is ignored; the nearest is {nearest}", quote(&stray))
    };
    strays.map(warning).collect()
}

fn collect<'a>(command: &'a Command, known: &mut BTreeSet<&'a str>) {
    known.extend(command.get_arguments().filter_map(|flag| flag.get_env()?.to_str()));
    command.get_subcommands().for_each(|subcommand| collect(subcommand, known));
}

fn nearest<'a>(stray: &str, known: &BTreeSet<&'a str>) -> &'a str {
    let likeness = |name: &str| strsim::jaro_winkler(stray.trim_start_matches(PREFIX), name.trim_start_matches(PREFIX));
    known.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}
