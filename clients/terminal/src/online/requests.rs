//! The calls behind the commands. Each runs while the game goes on being shown.

use futures_util::FutureExt;
use turnhall_domain::game_type::Position;
use turnhall_domain::record;
use turnhall_domain::registry::Registry;
use turnhall_sdk::v1;

use super::connection::Connection;
use super::reply::{Reply, Request};
use crate::options::GameLink;
use crate::wording;

/// Starts a call that changes the game, and whose request and reply have the usual fields.
macro_rules! change_game {
    ($requests:expr, $request:ident { $($field:ident $(: $value:expr)?),* }) => {{
        let request = v1::$request { game_id: $requests.link.id.clone(), $($field $(: $value)?,)* ..Default::default() };
        $requests.call(request, |reply| $crate::online::reply::Reply::Event(reply.game.unwrap_or_default().sequence))
    }};
}
pub(super) use change_game;

pub struct Requests<'a> {
    pub link: &'a GameLink,
    pub connection: &'a Connection,
    pub registry: &'a Registry,
    /// The call that is under way.
    pub open: Option<Request>,
}

impl Requests<'_> {
    pub fn call<R>(&mut self, request: R, read: impl FnOnce(R::Response) -> Reply + Send + 'static)
    where
        R: turnhall_sdk::Request,
    {
        let client = self.connection.patient.clone();
        self.open = Some(async move { Ok(read(client.call(request).await?)) }.boxed());
    }

    pub fn play_move(&mut self, number: i32, text: String) {
        let (client, game_id) = (self.connection.patient.clone(), self.link.id.clone());
        self.open = Some(async move { Ok(Reply::Event(client.play_move(&game_id, number, &text).await?)) }.boxed());
    }

    pub fn ask_for_hint(&mut self, game: &v1::Game) {
        let position = self.position(game);
        let mut request = v1::SuggestMoveRequest { game_type: game.game_type.clone(), ..Default::default() };
        // The moves let the search see repetitions, but they do not say who has dropped out of a larger game.
        (request.start_position, request.moves) = match game.seats.len() {
            2 => (game.start_position.clone(), game.moves.clone()),
            _ => (game.position.clone(), Vec::new()),
        };
        self.call(request, move |best| {
            Reply::Text(wording::hint(&wording::notation(position.as_ref(), &best.r#move), best.win_in))
        });
    }

    pub fn ask_for_legal_moves(&mut self, game: &v1::Game) {
        let position = self.position(game);
        self.call(v1::GetGameRequest { include_legal_moves: true, ..self.link.read_request() }, move |reply| {
            Reply::Text(wording::legal_moves(position.as_ref(), reply.game.unwrap_or_default().legal_moves))
        });
    }

    /// Only the export says when a player dropped out, which the numbering needs.
    pub fn ask_for_history(&mut self, game: &v1::Game) {
        let (registry, unnumbered) = (self.registry.clone(), game.moves.clone());
        self.export(move |text| {
            let record = record::read(text.as_bytes(), &registry).ok().and_then(|games| games.into_iter().next()?.ok());
            Reply::Text(wording::history(record.as_ref().map_or(unnumbered, record::numbered_moves)))
        });
    }

    pub fn export(&mut self, read: impl FnOnce(String) -> Reply + Send + 'static) {
        let request =
            v1::ExportGameRequest { game_id: self.link.id.clone(), invite_code: self.link.code.clone(), seat: None };
        self.call(request, |reply| read(reply.text));
    }

    pub fn say(&mut self, text: String) {
        let (game_id, invite_code) = (self.link.id.clone(), self.link.code.clone());
        let request = v1::SendChatMessageRequest { game_id, invite_code, text, ..Default::default() };
        self.call(request, |reply| Reply::Said(reply.message.unwrap_or_default().sequence));
    }

    fn position(&self, game: &v1::Game) -> Option<Position> {
        self.registry.resolve(&game.game_type).ok()?.position(&game.position).ok()
    }
}
