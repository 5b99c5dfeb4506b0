//! One game on a server: waiting for news, typing and replies all at once.

use std::time::Duration;

use futures_util::future::{BoxFuture, OptionFuture};
use futures_util::{FutureExt, StreamExt};
use turnhall_domain::registry::Registry;
use turnhall_sdk::v1::watch_game_response::Update;
use turnhall_sdk::v1::{self, GameState};

use super::commands::{Commands, Next};
use super::connection::Connection;
use super::console::Console;
use super::feed::{self, News};
use super::reply::Reply;
use super::requests::Requests;
use super::view::View;
use super::{narration, parting, status};
use crate::error::{Error, Result, refused};
use crate::files::SaveSlot;
use crate::options::GameLink;

/// After so long, the next game is not held up for the last one's ratings.
const PATIENCE_FOR_RATINGS: Duration = Duration::from_secs(8);

pub struct Session<'a, 'screen> {
    link: &'a GameLink,
    connection: &'a Connection,
    registry: &'a Registry,
    console: &'a mut Console<'screen>,
    view: View,
    commands: Commands<'a>,
    is_lost: bool,
    slot: SaveSlot,
    /// Ends when the rating changes are overdue.
    new_ratings: Option<BoxFuture<'static, ()>>,
    /// The event that the last request caused. The next command waits for it, and so acts on the game as it is.
    awaited_event: i32,
    last_said: i32,
    last_heard: i32,
    rematch: Option<String>,
}

impl<'a, 'screen> Session<'a, 'screen> {
    pub async fn play(
        link: &'a GameLink,
        connection: &'a Connection,
        registry: &'a Registry,
        console: &'a mut Console<'screen>,
    ) -> Result<Next> {
        let mut session = Self {
            link,
            connection,
            registry,
            console,
            view: View::new(connection.me.id.clone()),
            commands: Commands { requests: Requests { link, connection, registry, open: None }, premove: None },
            is_lost: false,
            slot: SaveSlot::default(),
            new_ratings: None,
            awaited_event: 0,
            last_said: 0,
            last_heard: 0,
            rematch: None,
        };
        let outcome = session.run().await;
        if matches!(outcome, Ok(Next::Quit) | Err(Error::Refused(_))) {
            parting::part(link, connection, session.console, &session.view, session.is_lost).await?;
        }
        outcome
    }

    async fn run(&mut self) -> Result<Next> {
        let mut news = feed::game(self.connection.patient.clone(), self.link.clone());
        let mut chat = feed::chat(self.connection.patient.clone(), self.link.clone()).fuse();
        loop {
            if let Some(next) = self.take_commands()? {
                return Ok(next);
            }
            let rows = status::rows(&self.view, self.is_lost, self.commands.premove.as_deref());
            self.console.show(rows, status::prompt(&self.view))?;
            tokio::select! {
                heard = self.console.listen() => heard?,
                Some(news) = news.next() => self.hear(news?)?,
                Some(said) = chat.next(), if self.view.is_known() => self.hear_chat(said)?,
                Some(reply) = OptionFuture::from(self.commands.requests.open.as_mut()) => {
                    self.commands.requests.open = None;
                    let outcome = reply.and_then(|reply| self.take_reply(reply));
                    self.excuse(outcome)?;
                }
                Some(()) = OptionFuture::from(self.new_ratings.as_mut()) => self.show_ratings(&[])?,
            }
        }
    }

    /// Obeys what has been typed, as far as it can be obeyed now.
    fn take_commands(&mut self) -> Result<Option<Next>> {
        if self.console.is_interrupted || self.console.is_live && self.is_lost && self.console.has_quit_waiting() {
            return Ok(Some(Next::Quit));
        }
        while self.is_settled() {
            if let Some(game_id) = self.rematch.take() {
                return Ok(Some(Next::Rematch(game_id)));
            }
            let Some(command) = self.commands.next(&self.view, self.console) else { break };
            let outcome = command.and_then(|command| self.commands.obey(command, &mut self.view, self.console));
            if let Some(next) = self.excuse(outcome)?.flatten() {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    /// Whether the last command has had all of its effects on the screen.
    fn is_settled(&self) -> bool {
        self.view.is_known()
            && self.commands.requests.open.is_none()
            && self.new_ratings.is_none()
            && self.view.game.sequence >= self.awaited_event
            && self.last_heard >= self.last_said
    }

    /// Shows a refusal, after which the game goes on.
    fn excuse<T>(&mut self, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Err(Error::Refused(cause)) => Ok(self.console.screen.refusal(&cause).map(|()| None)?),
            other => other.map(Some),
        }
    }

    fn take_reply(&mut self, reply: Reply) -> Result {
        match reply {
            Reply::Event(sequence) => self.awaited_event = sequence,
            Reply::Said(sequence) => self.last_said = sequence,
            Reply::Text(text) => self.console.screen.line(text)?,
            Reply::Export { text, path, replace } => {
                let game_type = self.registry.resolve(&self.view.game.game_type).ok();
                let saved = self.slot.save(&text, game_type.as_ref(), path, replace)?;
                self.console.tell([saved])?;
            }
        }
        Ok(())
    }

    fn hear(&mut self, news: News) -> Result {
        match news {
            News::Lost if std::mem::replace(&mut self.is_lost, true) => {}
            News::Lost => self.console.tell(["The connection is lost. Reconnecting...".into()])?,
            News::Update(update, now) => {
                self.view.now = now;
                match *update {
                    Update::Game(game) => self.hear_snapshot(game)?,
                    Update::Event(event) => self.hear_event(&event)?,
                    Update::Presence(presence) => {
                        let earlier = std::mem::replace(&mut self.view.presence, presence);
                        // A person has these in the panel.
                        if !self.console.is_live && !self.view.is(GameState::Finished) {
                            self.console.tell(narration::comings_and_goings(&self.view, &earlier))?;
                        }
                    }
                    Update::RatingChanges(changes) => self.show_ratings(&changes.seats)?,
                    Update::Heartbeat(_) => {}
                }
            }
        }
        Ok(())
    }

    fn hear_snapshot(&mut self, game: v1::Game) -> Result {
        let earlier = std::mem::replace(&mut self.view.game, game);
        if std::mem::take(&mut self.is_lost) {
            self.console.tell(["Connected again.".into()])?;
        }
        // A server that was restored from a backup may never reach the event again.
        if earlier.epoch != self.view.game.epoch {
            (self.awaited_event, self.last_said) = (0, 0);
        }
        if earlier.id.is_empty() {
            self.introduce()?;
        }
        if let Some(played) = self.view.game.last_move.as_ref().filter(|_| earlier.moves != self.view.game.moves) {
            self.console.tell([narration::played(&self.view, played)])?;
        }
        self.show_changes(&earlier)?;
        let unheard = self.view.game.offers.iter().filter(|offer| !earlier.offers.contains(offer));
        self.console.tell(Vec::from_iter(unheard.map(|offer| narration::offer(&self.view, offer))))
    }

    fn hear_event(&mut self, event: &v1::GameEvent) -> Result {
        let earlier = self.view.game.clone();
        turnhall_sdk::apply_game_event(&mut self.view.game, event);
        // The panel shows a person the offers that stand.
        let is_in_panel = self.console.is_live && event.offers.len() > earlier.offers.len();
        self.console.tell(narration::event(&self.view, event, &earlier.offers).filter(|_| !is_in_panel))?;
        self.show_changes(&earlier)
    }

    fn show_changes(&mut self, earlier: &v1::Game) -> Result {
        let game = &self.view.game;
        if !earlier.id.is_empty() && earlier.rematch_game_id != game.rematch_game_id {
            self.rematch = Some(game.rematch_game_id.clone());
        }
        let has_changed = (earlier.state, earlier.turn, &earlier.position) != (game.state, game.turn, &game.position);
        if !has_changed || self.view.is(GameState::Waiting) {
            return Ok(());
        }
        // A premove was meant for a game that has gone on, not back.
        if game.moves.len() < earlier.moves.len() || !self.view.is(GameState::Active) {
            self.commands.premove = None;
        }
        let is_scored = game.result.as_ref().is_some_and(|result| !result.scores.is_empty());
        let (has_rated_result, was_played) = (
            game.rated && is_scored && !earlier.id.is_empty(),
            self.view.has_everyone_moved() || self.view.is_general(),
        );
        if has_rated_result && was_played {
            self.new_ratings = Some(tokio::time::sleep(PATIENCE_FOR_RATINGS).boxed());
        }
        if earlier.state() == GameState::Waiting && self.view.is(GameState::Active) {
            self.introduce()?;
        }
        if self.is_worth_drawing(earlier) {
            self.console.show_board(&self.view)?;
        }
        if has_rated_result && !was_played {
            self.console.tell(["No rating changes, since not everyone moved.".into()])?;
        }
        if self.new_ratings.is_none() { self.advise() } else { Ok(()) }
    }

    /// A hand of cards is drawn when there is one to choose, and not for each of the others' moves.
    fn is_worth_drawing(&self, earlier: &v1::Game) -> bool {
        let (view, game) = (&self.view, &self.view.game);
        let has_just_moved = |seat| game.last_move.as_ref().is_some_and(|played| played.seat == seat);
        let is_new_turn = view.my_mover().is_some_and(|seat| !earlier.movers.contains(&seat) || has_just_moved(seat));
        !view.is_general() || !view.is_in_play() || earlier.state != game.state || is_new_turn
    }

    fn show_ratings(&mut self, changes: &[v1::SeatRatingChange]) -> Result {
        if self.new_ratings.take().is_none() {
            return Ok(());
        }
        let line = (!changes.is_empty()).then(|| narration::rating_changes(&self.view, changes));
        let none = "No rating change was found. It may be late, private or past the daily limit.";
        self.console.tell([line.unwrap_or(none.into())])?;
        self.advise()
    }

    fn hear_chat(&mut self, said: turnhall_sdk::Result<(String, v1::ChatMessage)>) -> Result {
        self.last_heard = said.as_ref().map_or(i32::MAX, |(_, message)| message.sequence);
        match said {
            Ok((name, message)) => self.console.tell([narration::chat(&self.view, &name, &message)]),
            Err(error) => {
                self.excuse::<()>(Err(refused(format!("the chat has stopped: {}", error.message())))).map(drop)
            }
        }
    }

    fn introduce(&mut self) -> Result {
        self.console.tell(narration::introduction(&self.view, self.link, self.connection, self.registry))
    }

    fn advise(&mut self) -> Result {
        let is_due = self.view.is(GameState::Finished) && self.view.is_player();
        self.console.tell(is_due.then(|| "Type rematch, new, save or quit.".into()))
    }
}
