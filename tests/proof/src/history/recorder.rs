//! Writes a history as it happens.

use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;

use super::{Call, Fault, History, Received, Watch, now};

/// Clones write to the same history.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<History>>);

impl Recorder {
    pub fn note(&self, fault: Fault) {
        self.0.lock().faults.push(fault);
    }

    /// A call is recorded before it is sent, so that one which is never answered is there too. Returns its index.
    pub(crate) fn send(&self, call: Call) -> usize {
        let calls = &mut self.0.lock().calls;
        calls.push(call);
        calls.len() - 1
    }

    pub(crate) fn answer(&self, index: usize, answer: &Result<Bytes, String>) {
        if let Some(call) = self.0.lock().calls.get_mut(index) {
            call.ended = now();
            match answer {
                Ok(reply) => call.response = Some(reply.clone()),
                Err(reason) => call.reason.clone_from(reason),
            }
        }
    }

    pub(crate) fn open(&self, call: Call) -> usize {
        let watches = &mut self.0.lock().watches;
        watches.push(Watch { call, received: Vec::new() });
        watches.len() - 1
    }

    pub(crate) fn receive(&self, index: usize, message: Bytes) {
        if let Some(watch) = self.0.lock().watches.get_mut(index) {
            watch.received.push(Received { time: now(), message });
        }
    }

    /// The reason is empty if either side simply hung up.
    pub(crate) fn close(&self, index: usize, reason: String) {
        if let Some(Watch { call, .. }) = self.0.lock().watches.get_mut(index) {
            (call.ended, call.reason) = (now(), reason);
        }
    }

    pub(crate) fn take(&self) -> History {
        std::mem::take(&mut self.0.lock())
    }
}
