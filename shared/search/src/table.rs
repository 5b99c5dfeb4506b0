//! The transposition table: what earlier searches found about positions, in a fixed amount of memory.

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Bound {
    #[default]
    AtMost,
    AtLeast,
    Exact,
}

/// What is known about one position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Finding {
    /// A win counts its plies from this position: see [`crate::score::stored`].
    pub score: i32,
    /// In the game's own packing, and 0 for none.
    pub best_move: u16,
    pub depth: i16,
    pub bound: Bound,
}

impl Finding {
    /// Whether `score`, which is this finding's as seen from the root, makes a search of the window needless.
    #[inline]
    pub fn settles(&self, score: i32, alpha: i32, beta: i32) -> bool {
        match self.bound {
            Bound::AtMost => score <= alpha,
            Bound::AtLeast => score >= beta,
            Bound::Exact => true,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The low bits of the key. Its high bits choose the bucket.
    check: u32,
    score: i32,
    best_move: u16,
    depth: i16,
    bound: Bound,
    /// The search that wrote it, and 0 while it is empty.
    age: u16,
}

/// One cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

pub(crate) struct Table {
    buckets: Vec<Bucket>,
    age: u16,
    salt: u64,
}

impl Table {
    pub fn new(bytes: usize) -> Self {
        Self { buckets: vec![Bucket::default(); (bytes / size_of::<Bucket>()).max(1)], age: 1, salt: 0 }
    }

    /// Begins a search, which sees only what was stored under the same `salt`.
    pub fn begin(&mut self, salt: u64) {
        self.age = self.age.wrapping_add(1).max(1);
        self.salt = salt;
    }

    #[inline]
    fn locate(&self, key: u64) -> (usize, u32) {
        let key = key ^ self.salt;
        ((((key >> 32) * self.buckets.len() as u64) >> 32) as usize, key as u32)
    }

    /// Two positions may share a key, so a finding's move must be checked before it is played.
    #[inline]
    pub fn find(&self, key: u64) -> Option<Finding> {
        let (index, check) = self.locate(key);
        let slot = self.buckets[index].0.iter().find(|slot| slot.check == check && slot.age != 0)?;
        Some(Finding { score: slot.score, best_move: slot.best_move, depth: slot.depth, bound: slot.bound })
    }

    /// Replaces the position's own slot, or else the one that is worth least. Earlier searches' go first.
    #[inline]
    pub fn store(&mut self, key: u64, Finding { score, best_move, depth, bound }: Finding) {
        let ((index, check), age) = (self.locate(key), self.age);
        let worth = |slot: &&mut Slot| (slot.check != check, slot.age == age, slot.depth);
        let Some(slot) = self.buckets[index].0.iter_mut().min_by_key(worth) else { return };
        let best_move = if best_move == 0 && slot.check == check { slot.best_move } else { best_move };
        *slot = Slot { check, score, best_move, depth, bound, age };
    }
}
