//! Gradient descent by Adam, with steps that shrink to nothing by the last.

pub struct Adam {
    first_step: f32,
    steps: usize,
    step: usize,
    /// Running means of each slope and of its square.
    moments: Vec<(f32, f32)>,
}

impl Adam {
    pub fn new(values: usize, first_step: f32, steps: usize) -> Self {
        Self { first_step, steps, step: 0, moments: vec![(0.0, 0.0); values] }
    }

    pub fn descend(&mut self, values: &mut [f32], slopes: &[f32]) {
        let size = self.first_step * (1.0 - self.step as f32 / self.steps as f32);
        self.step += 1;
        for (value, (&slope, (mean, square))) in values.iter_mut().zip(slopes.iter().zip(&mut self.moments)) {
            *mean += (slope - *mean) / self.step.min(10) as f32;
            *square += (slope * slope - *square) / self.step.min(200) as f32;
            *value -= size * *mean / (square.sqrt() + 1e-9);
        }
    }
}
