use smallvec::SmallVec;

/// The seats that may move, in order.
pub type Movers = SmallVec<[usize; 4]>;
