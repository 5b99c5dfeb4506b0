use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use parking_lot::Mutex;
use turnhall_domain::time::Moment;

/// When each piece of unfinished work began. Clones share it.
#[derive(Clone, Default)]
pub struct InFlight(Arc<Mutex<BTreeMap<Moment, usize>>>);

/// One piece of work, which is finished when this is dropped.
pub struct Unfinished {
    pub began: Moment,
    all: InFlight,
}

impl InFlight {
    pub fn begin(&self, began: Moment) -> Unfinished {
        *self.0.lock().entry(began).or_default() += 1;
        Unfinished { began, all: self.clone() }
    }

    pub fn oldest(&self) -> Option<Moment> {
        self.0.lock().keys().next().copied()
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        if let Entry::Occupied(mut count) = self.all.0.lock().entry(self.began) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}
