//! Scripts as the rest of Turnhall meets them. One binary, since each is a link.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod bots;
mod faults;
mod files;
mod logs;

use turnhall_domain::game_type::GameType;
use turnhall_domain::registry::Registry;
use turnhall_script::{Effort, Instance, Pool, Report, Script};

const LIARS_DICE: &str = include_str!("../../../../examples/liars-dice/rules.js");

/// Two players count to four. `changes` is its line 8, and replaces any of its parts. `before` joins its line 1.
fn counting(before: &str, changes: &str) -> Script {
    let source = format!(
        r#"{before}
export default {{ name: "counting", players: {{ min: 2, max: 2 }},
  setup: () => ({{ count: 0 }}),
  movers: (state) => [state.count % 2],
  legalMoves: () => ["up"],
  play(state) {{ state.count++; }},
  outcome: (state) => (state.count < 4 ? null : {{ scores: [1, 0], reason: "four" }}),
  {changes}
}};"#
    );
    Script::new(&source, "").unwrap()
}

async fn check(script: &Script) -> Result<Report, String> {
    turnhall_script::check(&Pool::default(), script, &Registry::standard(), Effort::BRIEF).await.map_err(|it| it.0)
}

/// Without the check, as if its fault had escaped that.
fn game_type(script: &Script) -> GameType {
    turnhall_script::game_type(script.clone(), Instance::load(script, false).unwrap().manifest, 1)
}
