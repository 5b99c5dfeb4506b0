//! Games that are scripts, from publishing to play.

mod failures;
mod play;
mod publishing;

use serde_json::json;
use turnhall_sdk::Result;
use turnhall_sdk::v1::*;
use turnhall_testkit::ADMIN_KEY;

use crate::harness::{Deployment, Player, until};

pub const LIARS_DICE: &str = include_str!("../../../examples/liars-dice/rules.js");

/// Two players add `step` to a count, with any move, until it reaches 100. `changes` replaces any of its parts.
pub fn counting(step: u32, changes: &str) -> String {
    format!(
        r#"export default {{ name: "counting", players: {{ min: 2, max: 3 }},
  setup: () => ({{ count: 0, turn: 0 }}),
  movers: (state) => [state.turn],
  play(state) {{ state.count += {step}; state.turn = 1 - state.turn; }},
  outcome: (state) => (state.count < 100 ? null : {{ scores: [1, 0], reason: "hundred" }}),
  {changes}
}};"#
    )
}

pub fn count(game: &Game) -> u64 {
    serde_json::from_str::<serde_json::Value>(&game.position).unwrap()["count"].as_u64().unwrap()
}

/// A deployment and its operator.
struct Studio {
    deployment: Deployment,
    admin: Player,
}

impl Studio {
    async fn open(flags: &str) -> Self {
        Self::on(Deployment::with_flags(&format!("--admin-key {ADMIN_KEY} --bot-think-time 100ms {flags}")).await).await
    }

    async fn on(deployment: Deployment) -> Self {
        let admin = Player { id: String::new(), client: deployment.client().await.with_admin_key(ADMIN_KEY) };
        Self { deployment, admin }
    }

    async fn publish(&self, source: &str, board: &str) -> Result<u32> {
        let published = self.admin.call::<PublishGameTypeRequest>(json!({"source": source, "board": board})).await?;
        Ok(self.once_spread(published.version).await)
    }

    async fn activate(&self, version: u32) -> Result<u32> {
        let request = json!({"name": "counting", "rulesVersion": version});
        Ok(self.once_spread(self.admin.call::<ActivateGameTypeRequest>(request).await?.version).await)
    }

    async fn retire(&self) -> Result<u32> {
        Ok(self.once_spread(self.admin.call::<RetireGameTypeRequest>(json!({"name": "counting"})).await?.version).await)
    }

    /// A busy machine may need longer than the call has waited.
    async fn once_spread(&self, version: Option<GameTypeVersion>) -> u32 {
        let GameTypeVersion { name, rules_version, retired, .. } = version.unwrap();
        until("every engine to know", async || {
            let mut agree = true;
            for _ in 0..8 {
                let listed = self.deployment.client().await.call(ListGameTypesRequest::default()).await.unwrap();
                let listed = listed.game_types.iter().find(|it| it.name == name).map(|it| it.rules_version);
                agree &= listed == (!retired).then_some(rules_version);
            }
            agree
        })
        .await;
        rules_version
    }
}
