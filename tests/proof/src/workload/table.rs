//! A group of clients with connections and a run of random choices of their own.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use parking_lot::Mutex;

use super::Scene;
use super::grpc::Gateway;

pub struct Table {
    pub scene: Arc<Scene>,
    pub name: String,
    pub gateways: Vec<Gateway>,
    rng: Mutex<Rng>,
}

impl Table {
    pub fn new(scene: Arc<Scene>, name: String, rng: Rng) -> Arc<Self> {
        let gateways = scene.plan.gateways.iter().map(|url| Gateway::new(url)).collect();
        Arc::new(Self { scene, name, gateways, rng: Mutex::new(rng) })
    }

    /// True with this probability.
    pub fn chance(&self, probability: f64) -> bool {
        self.rng.lock().f64() < probability
    }

    pub fn number(&self, range: Range<usize>) -> usize {
        if range.is_empty() { range.start } else { self.rng.lock().usize(range) }
    }

    pub fn pick<T: Clone + Default>(&self, choices: &[T]) -> T {
        self.rng.lock().choice(choices).cloned().unwrap_or_default()
    }

    /// Anything from nothing to twice `mean`.
    pub fn about(&self, mean: Duration) -> Duration {
        mean.mul_f64(2.0 * self.rng.lock().f64())
    }

    pub fn is_open(&self) -> bool {
        !self.scene.calm.is_cancelled()
    }

    /// Waits, unless or until the run winds down. Returns whether it still goes on.
    pub async fn rest(&self, time: Duration) -> bool {
        tokio::time::timeout(time, self.scene.calm.cancelled()).await.is_err()
    }

    /// Waits for about as long as so many moves take.
    pub async fn think(&self, moves: u32) {
        self.rest(self.about(self.scene.plan.pace * moves)).await;
    }
}
