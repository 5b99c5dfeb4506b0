//! One node of the search tree.

/// A question about a position: what is its score, if that lies between `alpha` and `beta`?
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    pub ply: usize,
    /// Whether some move is expected to reach `beta`.
    pub expects_cut: bool,
}

impl Node {
    pub fn is_principal(&self) -> bool {
        self.beta - self.alpha > 1
    }

    /// The same question after a move.
    pub fn child(&self, depth: i32) -> Self {
        let expects_cut = !self.is_principal() && !self.expects_cut;
        Self { alpha: -self.beta, beta: -self.alpha, depth, ply: self.ply + 1, expects_cut }
    }
}
