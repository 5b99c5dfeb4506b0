//! libFuzzer, on the target that `TURNHALL_TEST_FUZZ` names. It keeps its corpus in the current folder.

#![no_main]
#![allow(clippy::unwrap_used, reason = "a panic is how a target reports")]

use std::sync::LazyLock;

use turnhall_fuzz::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("TURNHALL_TEST_FUZZ").unwrap_or_default();
    TARGETS.into_iter().find(|target| target.name == name).unwrap_or_else(|| {
        eprintln!("error: there is no target {name:?}; use {}", TARGETS.map(|target| target.name).join(", "));
        std::process::exit(2)
    })
});

fn write_seeds() {
    std::fs::create_dir_all("corpus").unwrap();
    for (number, seed) in TARGET.seeds.iter().enumerate() {
        std::fs::write(format!("corpus/seed-{number}"), seed).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| {
    (TARGET.check)(input);
});
