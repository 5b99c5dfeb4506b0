//! Keeping a game up to date from its events.

use futures_util::{StreamExt, stream};

use crate::v1::game_event::Kind;
use crate::v1::watch_game_response::Update;
use crate::v1::{Game, GameEvent, GameState, GetGameRequest, SeatChange, SeatState, WatchGameRequest};
use crate::{Client, Result, Watch};

impl Client {
    /// The whole game as it is now, and again after each event. It stays open after the game ends.
    ///
    /// It is your turn when your seat is among the game's `movers`, and several seats may be.
    pub async fn follow_game(&self, request: WatchGameRequest) -> Result<Watch<Game>> {
        let WatchGameRequest { game_id, include_legal_moves, invite_code, seat, .. } = request.clone();
        let read = GetGameRequest { game_id, include_legal_moves, invite_code, seat };
        let start = (self.clone(), read, self.watch(request).await?, Game::default());
        let games = stream::try_unfold(start, async |(client, read, mut updates, mut game)| {
            loop {
                match updates.message().await?.map(|message| message.update) {
                    None => return Ok(None),
                    Some(Some(Update::Game(snapshot))) => game = snapshot,
                    Some(Some(Update::Event(event))) => {
                        if !apply_game_event(&mut game, &event) {
                            game = client.call(read.clone()).await?.game.unwrap_or_default();
                        }
                    }
                    Some(_) => continue,
                }
                return Ok(Some((game.clone(), (client, read, updates, game))));
            }
        });
        Ok(Watch(games.boxed()))
    }
}

/// Brings a game forward by one event. An event that the game already has changes nothing.
///
/// Returns `false` after a gap, or for an event of an unknown kind. Read the game again then.
pub fn apply_game_event(game: &mut Game, event: &GameEvent) -> bool {
    let mut reseat = |change: &SeatChange, state| {
        if let Some(seat) = game.seats.get_mut(change.seat as usize) {
            (seat.player_id, seat.name, seat.rating) = (change.player_id.clone(), change.name.clone(), change.rating);
            seat.set_state(state);
        }
    };
    match &event.kind {
        _ if event.sequence <= game.sequence => return true,
        Some(Kind::Created(created)) => *game = created.clone(),
        Some(_) if event.sequence != game.sequence + 1 => return false,
        None => return false,
        Some(Kind::Move(played)) => game.history.push(played.clone()),
        Some(Kind::Redone(redone)) => game.history.extend(redone.moves.iter().cloned()),
        Some(Kind::Joined(change)) => reseat(change, SeatState::Taken),
        Some(Kind::Left(change)) => reseat(change, SeatState::Open),
        Some(Kind::Forfeit(forfeit)) => {
            if let Some(seat) = game.seats.get_mut(forfeit.seat as usize).filter(|_| event.result.is_none()) {
                seat.set_state(SeatState::Out);
                seat.bot = if forfeit.bot.is_empty() { seat.bot.clone() } else { forfeit.bot.clone() };
            }
        }
        Some(Kind::Voided(_)) => game.voided = true,
        Some(Kind::Labelled(labelled)) => {
            (game.metadata, game.trusted_metadata) = (labelled.metadata.clone(), labelled.trusted_metadata.clone());
        }
        Some(_) => {}
    }
    game.history.truncate(event.move_count as usize);
    let has_started = matches!(event.kind, Some(Kind::Joined(_))) && event.state() != GameState::Waiting;
    let event = event.clone();
    *game = Game {
        sequence: event.sequence,
        state: event.state,
        position: event.position,
        turn: event.turn,
        movers: event.movers,
        legal_moves: event.legal_moves,
        start_time: if has_started { event.time } else { game.start_time },
        end_time: game.end_time.or(event.result.as_ref().and(event.time)),
        result: event.result,
        clock: event.clock,
        deadline: event.deadline,
        offers: event.offers,
        claimable_draw: event.claimable_draw,
        redoable_moves: event.redoable_moves,
        rematch_game_id: event.rematch_game_id,
        moves: game.history.iter().map(|played| played.r#move.clone()).collect(),
        last_move: game.history.last().cloned(),
        ..std::mem::take(game)
    };
    true
}
