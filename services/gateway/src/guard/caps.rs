//! Bounds on what is held at once: in all, for one address and for one player.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use tonic::Status;
use turnhall_runtime::Reason;

use crate::holder::Holder;
use crate::settings::Most;

/// This much of each message counts against no cap on bytes, so that large messages cannot crowd out moves.
pub const SMALL_MESSAGE: usize = 8 * 1024;

pub struct Cap {
    /// A plural, for messages.
    what: &'static str,
    most: Most,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    in_all: usize,
    /// Only those who hold something.
    by_holder: HashMap<Holder, usize>,
}

/// A share of a [`Cap`], given back when it is dropped.
pub struct Held {
    cap: Arc<Cap>,
    holders: Vec<Holder>,
    amount: usize,
}

struct Carried {
    message: Bytes,
    _held: Held,
}

impl AsRef<[u8]> for Carried {
    fn as_ref(&self) -> &[u8] {
        &self.message
    }
}

impl Cap {
    pub fn new(what: &'static str, most: Most) -> Arc<Self> {
        Arc::new(Self { what, most, tally: Mutex::default() })
    }

    pub fn take(self: &Arc<Self>, holders: impl IntoIterator<Item = Holder>) -> Result<Held, Status> {
        let mut held = self.empty_share(holders);
        held.grow(1).map(|()| held)
    }

    pub fn empty_share(self: &Arc<Self>, holders: impl IntoIterator<Item = Holder>) -> Held {
        Held { cap: self.clone(), holders: holders.into_iter().collect(), amount: 0 }
    }

    pub fn held(&self) -> usize {
        self.tally.lock().in_all
    }

    /// Makes a message count against this cap on bytes until its last copy is dropped.
    pub fn carry(self: &Arc<Self>, holder: &Holder, message: Bytes) -> Result<Bytes, Status> {
        if message.len() <= SMALL_MESSAGE {
            return Ok(message);
        }
        let mut held = self.empty_share([holder.clone()]);
        held.cover(message.len())?;
        Ok(Bytes::from_owner(Carried { message, _held: held }))
    }

    fn refusal(&self, whose: &str, most: usize) -> Status {
        let message = format!("This {whose} is at its limit of {most} {}. Try again when some have ended.", self.what);
        Reason::Overloaded.with_facts(message, [("limit", most.to_string())])
    }
}

impl Held {
    /// Grows a share of a cap on bytes, if it must, to hold a message of this size.
    pub fn cover(&mut self, size: usize) -> Result<(), Status> {
        match size.saturating_sub(SMALL_MESSAGE + self.amount) {
            0 => Ok(()),
            more => self.grow(more),
        }
    }

    fn grow(&mut self, amount: usize) -> Result<(), Status> {
        let (most, mut tally) = (self.cap.most, self.cap.tally.lock());
        for holder in &self.holders {
            let most = if matches!(holder, Holder::Address(_)) { most.per_address } else { most.per_player };
            if tally.by_holder.get(holder).unwrap_or(&0) + amount > most {
                return Err(self.cap.refusal(holder.noun(), most));
            }
        }
        if tally.in_all + amount > most.in_all {
            return Err(self.cap.refusal("server", most.in_all));
        }
        tally.in_all += amount;
        self.amount += amount;
        self.holders.iter().for_each(|holder| *tally.by_holder.entry(holder.clone()).or_default() += amount);
        Ok(())
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if self.amount == 0 {
            return;
        }
        let mut tally = self.cap.tally.lock();
        tally.in_all -= self.amount;
        for holder in self.holders.drain(..) {
            if let Entry::Occupied(mut entry) = tally.by_holder.entry(holder) {
                *entry.get_mut() -= self.amount;
                if *entry.get() == 0 {
                    entry.remove();
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bound_holds_and_a_dropped_share_leaves_nothing_behind() {
        let cap = Cap::new("streams", Most { in_all: 3, per_address: 2, per_player: 1 });
        let take = |address: u8, player: &str| {
            cap.take([Holder::address([192, 0, 2, address].into()), Holder::Player(player.into())])
        };
        let refusal = |address, player| take(address, player).err().unwrap().message().to_owned();
        let mut held = vec![take(1, "ada").unwrap(), take(1, "bob").unwrap()];
        assert!(refusal(2, "ada").starts_with("This player is at its limit of 1 streams"));
        assert!(refusal(1, "cy").starts_with("This address is at its limit of 2 streams"));
        held.push(take(2, "cy").unwrap());
        assert!(refusal(3, "di").starts_with("This server is at its limit of 3 streams"));
        held.clear();
        let tally = cap.tally.lock();
        assert_eq!((tally.in_all, tally.by_holder.len()), (0, 0));
    }

    #[test]
    fn a_large_message_counts_until_its_last_copy_is_gone_and_a_small_one_never() {
        let cap = Cap::new("bytes", Most::new(100, 100));
        let carry = |size| cap.carry(&Holder::address([192, 0, 2, 1].into()), vec![0; size].into());
        let part = carry(SMALL_MESSAGE + 100).unwrap().slice(..1);
        assert!(carry(SMALL_MESSAGE + 1).is_err() && carry(SMALL_MESSAGE).is_ok());
        drop(part);
        assert!(carry(SMALL_MESSAGE + 100).is_ok() && carry(SMALL_MESSAGE + 101).is_err());
    }
}
