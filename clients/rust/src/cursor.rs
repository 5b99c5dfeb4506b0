//! Where each kind of stream resumes.

use crate::v1;
use crate::v1::game_event::Kind;
use crate::v1::watch_game_response::Update;

/// What a message means for its stream.
#[derive(Debug, PartialEq)]
pub enum Step {
    More,
    Last,
    Heartbeat,
}

/// How one streaming RPC resumes.
pub trait Cursor<Message> {
    /// Changes the request so that, sent again, it goes on after this message.
    fn pass(&mut self, message: &Message) -> Step;
}

impl Cursor<v1::WatchGameResponse> for v1::WatchGameRequest {
    fn pass(&mut self, message: &v1::WatchGameResponse) -> Step {
        match &message.update {
            Some(Update::Game(game)) => (self.after_sequence, self.epoch) = (Some(game.sequence), game.epoch.clone()),
            Some(Update::Event(event)) => {
                self.after_sequence = Some(event.sequence);
                if let Some(Kind::Created(game)) = &event.kind {
                    self.epoch = game.epoch.clone();
                }
            }
            Some(Update::Heartbeat(_)) => return Step::Heartbeat,
            _ => {}
        }
        Step::More
    }
}

impl Cursor<v1::WatchTournamentResponse> for v1::WatchTournamentRequest {
    fn pass(&mut self, message: &v1::WatchTournamentResponse) -> Step {
        match &message.update {
            Some(v1::watch_tournament_response::Update::Heartbeat(_)) => Step::Heartbeat,
            Some(v1::watch_tournament_response::Update::Tournament(it)) if it.end_time.is_some() => Step::Last,
            _ => Step::More,
        }
    }
}

impl Cursor<v1::WatchTicketResponse> for v1::WatchTicketRequest {
    fn pass(&mut self, message: &v1::WatchTicketResponse) -> Step {
        match &message.ticket {
            Some(ticket) if ticket.state() == v1::TicketState::Waiting => Step::More,
            Some(_) => Step::Last,
            None => Step::Heartbeat,
        }
    }
}

impl Cursor<v1::WatchLobbyResponse> for v1::WatchLobbyRequest {
    fn pass(&mut self, message: &v1::WatchLobbyResponse) -> Step {
        match message.update {
            Some(v1::watch_lobby_response::Update::Heartbeat(_)) => Step::Heartbeat,
            _ => Step::More,
        }
    }
}

impl Cursor<v1::WatchChatResponse> for v1::WatchChatRequest {
    fn pass(&mut self, message: &v1::WatchChatResponse) -> Step {
        match &message.update {
            Some(v1::watch_chat_response::Update::Message(message)) => self.after_sequence = message.sequence,
            Some(v1::watch_chat_response::Update::Heartbeat(_)) => return Step::Heartbeat,
            Some(v1::watch_chat_response::Update::RemovedSequence(_)) | None => {}
        }
        Step::More
    }
}

impl Cursor<v1::WatchNotificationsResponse> for v1::WatchNotificationsRequest {
    fn pass(&mut self, message: &v1::WatchNotificationsResponse) -> Step {
        use v1::watch_notifications_response::Update;
        match &message.update {
            Some(Update::Notification(notification)) => self.after_sequence = Some(notification.sequence),
            Some(Update::Heartbeat(_)) => return Step::Heartbeat,
            Some(Update::Unread(_) | Update::Player(_)) | None => {}
        }
        Step::More
    }
}

impl Cursor<v1::WatchEventsResponse> for v1::WatchEventsRequest {
    fn pass(&mut self, message: &v1::WatchEventsResponse) -> Step {
        if message.cursor.is_empty() {
            return Step::Heartbeat;
        }
        self.after = message.cursor.clone();
        Step::More
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_games_cursor_follows_events_and_goes_back_with_a_snapshot() {
        let snapshot = |sequence, epoch: &str| v1::Game { sequence, epoch: epoch.into(), ..Default::default() };
        let event = |sequence, kind| Update::Event(v1::GameEvent { sequence, kind, ..Default::default() });
        let mut request = v1::WatchGameRequest::default();
        for (update, step, sequence, epoch) in [
            (event(1, Some(Kind::Created(snapshot(1, "first")))), Step::More, 1, "first"),
            (event(2, None), Step::More, 2, "first"),
            (Update::Heartbeat(Default::default()), Step::Heartbeat, 2, "first"),
            (Update::Game(snapshot(1, "restored")), Step::More, 1, "restored"),
        ] {
            assert_eq!(request.pass(&v1::WatchGameResponse { update: Some(update), server_time: None }), step);
            assert_eq!((request.after_sequence, request.epoch.as_str()), (Some(sequence), epoch));
        }
    }
}
