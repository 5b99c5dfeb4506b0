//! Tells entrants, through the outbox and accounts, of rounds, games, removals and the end.

use prost::Message as _;
use turnhall_proto::internal::v1::{ArrangedGame, Notice, NotifyRequest};
use turnhall_proto::v1::Notification;
use turnhall_runtime::{Context, ids, wire};
use turnhall_store::StoreError;
use turnhall_store::outbox::{Message, Outbox};

use crate::change::Change;

/// Accounts stores a whole batch of notices in one statement.
const PLAYERS_PER_NOTICE: usize = 16;

pub async fn tell(change: &mut Change<'_>, kind: &str, players: Vec<String>) -> Result<(), StoreError> {
    change.send(&change.store.notices, notices(change, kind, Notification::default(), players)).await
}

/// `by` is the organiser, or empty for those who are withdrawn for their absence.
pub async fn tell_of_removal(change: &mut Change<'_>, by: &str, players: Vec<String>) -> Result<(), StoreError> {
    let about = Notification { from_player_id: by.to_owned(), ..Default::default() };
    change.send(&change.store.notices, notices(change, "tournament-removed", about, players)).await
}

pub async fn tell_of_games(change: &mut Change<'_>, kind: &str, games: Vec<&ArrangedGame>) -> Result<(), StoreError> {
    let notices = |game: &ArrangedGame| {
        let about = Notification { game_id: game.game_id.clone(), ..Default::default() };
        notices(change, kind, about, game.seats.iter().map(|seat| seat.player_id.clone()).collect())
    };
    let notices = games.into_iter().flat_map(notices).collect();
    change.send(&change.store.notices, notices).await
}

/// A bot's empty id is skipped.
fn notices(change: &Change, kind: &str, about: Notification, mut players: Vec<String>) -> Vec<Message> {
    let notification = Notification {
        kind: kind.to_owned(),
        tournament_id: change.header.id.clone(),
        create_time: Some(wire::timestamp(change.now)),
        ..about
    };
    let message = |players: &[String]| {
        let notice = Notice {
            id: ids::new_id(),
            player_ids: players.into(),
            notification: Some(notification.clone()),
            ..Default::default()
        };
        Message { payload: notice.encode_to_vec(), id: notice.id }
    };
    players.retain(|id| !id.is_empty());
    players.chunks(PLAYERS_PER_NOTICE).map(message).collect()
}

pub fn relay(outbox: &Outbox, Context { lifecycle, peers, .. }: &Context) {
    let accounts = peers.accounts();
    outbox.relay_all(lifecycle, "telling accounts of tournament notices", move |notices| {
        let mut accounts = accounts.clone();
        async move { accounts.notify(NotifyRequest { notices }).await }
    });
}
