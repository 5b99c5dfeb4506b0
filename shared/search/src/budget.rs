//! Counts a search's nodes, and tells it when to stop.

/// How much work passes between two polls of the caller, in nodes of a quick search. A poll reads a clock.
const POLL_INTERVAL: u64 = 256;
/// A few milliseconds' worth, in chess and the grids for two.
const ASSURED_NODES: u64 = 4096;

pub(crate) struct Budget<'a> {
    stop: &'a mut dyn FnMut(u64) -> bool,
    nodes: u64,
    most_nodes: u64,
    /// The caller is not asked before this many nodes.
    assured: u64,
    next_poll: u64,
    is_spent: bool,
}

impl<'a> Budget<'a> {
    pub fn new(stop: &'a mut dyn FnMut(u64) -> bool) -> Self {
        Self { stop, nodes: 0, most_nodes: u64::MAX, assured: 0, next_poll: 0, is_spent: false }
    }

    /// Ends the search at this many nodes at the latest, so that a level plays alike on any machine.
    pub fn cap(&mut self, most_nodes: u64) {
        self.most_nodes = self.most_nodes.min(most_nodes);
        self.next_poll = self.next_poll.min(most_nodes);
    }

    /// Keeps the caller from stopping the search in its first moments. A weak level is then as strong on a busy server.
    pub fn assure(&mut self) {
        self.assured = ASSURED_NODES;
    }

    /// Counts a node. Returns whether the search must stop, which stays true from then on.
    #[inline]
    pub fn spend(&mut self) -> bool {
        self.nodes += 1;
        if self.nodes > self.next_poll { self.poll() } else { self.is_spent }
    }

    /// Asks the caller now: for work whose nodes may be slow.
    pub fn poll(&mut self) -> bool {
        self.next_poll = (self.nodes + POLL_INTERVAL).min(self.most_nodes);
        let is_stopped = self.nodes > self.most_nodes || (self.nodes > self.assured && (self.stop)(self.nodes));
        self.is_spent = self.is_spent || is_stopped;
        self.is_spent
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.is_spent
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}
