//! Chooses which notifications to delete from a full inbox.
//!
//! Anyone can invite a player, so invitations have room of their own and push out nothing else.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::table::MOST_KEPT;

pub struct Stored {
    pub sequence: i64,
    /// Empty unless it is about an invitation.
    pub inviter_id: String,
    /// Whether it is an unread prompt, such as an open invitation.
    pub awaits_answer: bool,
}

/// The sequences to delete from one player's notifications.
///
/// Among invitations, those that await no answer go first. Then the inviter with the most loses their oldest. On a tie
/// the most recent inviter loses, so that a flood from many guests cannot push out what was there before.
pub fn evicted(mut inbox: Vec<Stored>) -> Vec<i64> {
    inbox.sort_by_key(|it| Reverse(it.sequence));
    // Always keep the newest, since the next sequence is counted from it.
    let newest = inbox.first().map(|it| it.sequence);
    let (others, invitations): (Vec<_>, Vec<_>) = inbox.iter().partition(|it| it.inviter_id.is_empty());
    let (open, closed): (Vec<_>, Vec<_>) = invitations.into_iter().partition(|it| it.awaits_answer);

    let (mut counts, mut ranked) = (HashMap::<_, usize>::new(), Vec::new());
    for invitation in open {
        let count = counts.entry(&invitation.inviter_id).or_default();
        *count += 1;
        ranked.push((*count, invitation.sequence));
    }
    ranked.sort_unstable();
    let invitations = ranked.into_iter().map(|(_, sequence)| sequence).chain(closed.iter().map(|it| it.sequence));
    let others = others.iter().map(|it| it.sequence);
    let most = MOST_KEPT as usize;
    invitations.skip(most).chain(others.skip(most)).filter(|&sequence| Some(sequence) != newest).collect()
}
