pub const WEIGHTS: super::Weights = [[0; 2]; super::terms::COUNT];
