//! A published script as the rules' adapter calls it.

use std::sync::Arc;

use serde_json::Value;
use turnhall_domain::game_type::GameType;
use turnhall_domain::rules::{MoveError, Random, RulesFailure};
use turnhall_domain::sampling::InformationSet;
use turnhall_domain::script::{Evaluation, Interpreter, Manifest, Played, Turn};

use crate::version::Version;
use crate::{Script, sampling};

pub fn game_type(script: Script, manifest: Manifest, version: u32) -> GameType {
    let shared = Version::new(script, manifest.name.clone(), version);
    GameType::script(manifest, version, Arc::new(SharedVersion(Arc::new(shared))))
}

struct SharedVersion(Arc<Version>);

impl Interpreter for SharedVersion {
    fn set_up(&self, seats: usize, options: &Value, random: &mut Random) -> Result<String, RulesFailure> {
        self.0.run(random, |instance, random| Ok(instance.set_up(seats, options, random)?)).map_err(failure)
    }

    fn play(&self, turn: Turn, random: &mut Random) -> Result<Played, MoveError> {
        self.0.run(random, |instance, random| instance.play(turn, random))
    }

    fn evaluate(&self, seats: usize, state: &str) -> Result<Evaluation, RulesFailure> {
        self.0.run(&mut Random::seeded(0), |instance, _| Ok(instance.evaluate(seats, state)?)).map_err(failure)
    }

    fn information_set(&self, view: &str, seat: usize) -> Option<Box<dyn InformationSet>> {
        sampling::information_set(&self.0, view, seat)
    }
}

fn failure(error: MoveError) -> RulesFailure {
    match error {
        MoveError::Failed(failure) => failure,
        other => RulesFailure::new(other.to_string()),
    }
}
