//! What the feed is told of a game's start, its end and its voiding.

use prost::Message as _;
use turnhall_domain::game::{EventKind, Game, Seat, Step};
use turnhall_proto::v1::{FeedEvent, FeedEventData, FeedGame, FeedSeat};
use turnhall_runtime::{options, wire};
use turnhall_store::outbox::Message;

use crate::view;

pub(super) fn of_step(id: &str, before: Option<&Game>, Step { event, game }: &Step) -> Vec<Message> {
    let setup = game.setup();
    let starts = game.start_time().is_some() && before.is_none_or(|before| before.start_time().is_none());
    let message = |(number, kind): (u8, &str)| {
        let data = FeedEventData {
            game_id: Some(id.to_owned()),
            tournament_id: setup.tournament_id.clone(),
            game: Some(shown(game)),
            ..Default::default()
        };
        // The id is the same however often the event is sent, and sorts a start before its end. It has the time, so that a
        // game that ends again after a restore is not taken for a repeat.
        let (id, time) = (format!("{id}{number}{:x}", event.time.0), Some(wire::timestamp(event.time)));
        let event = FeedEvent { id, r#type: kind.to_owned(), time, data: Some(data) };
        Message { payload: event.encode_to_vec(), id: event.id }
    };
    // Imported games that are finished, or only for study, make no events: a file may hold thousands.
    let is_played = || setup.imported.as_ref().is_none_or(|imported| imported.result.is_none() && !setup.is_study());
    let news = [
        starts.then_some((1, "game.started")),
        event.result.as_ref().map(|_| (2, "game.finished")),
        (event.kind == EventKind::Voided).then_some((3, "game.voided")),
    ];
    news.into_iter().flatten().filter(|_| is_played()).map(message).collect()
}

/// The game as the feed shows it, with nothing that a spectator could not see.
fn shown(game: &Game) -> FeedGame {
    let (setup, result) = (game.setup(), view::result(game));
    let seat = |(index, (seat, side)): (usize, (&Seat, &String))| FeedSeat {
        side: side.clone(),
        player: seat.occupant.player().and_then(wire::feed_player),
        bot: seat.bot().map(|level| level.to_string()).unwrap_or_default(),
        score: result.as_ref().and_then(|result| result.scores.get(index).copied()),
    };
    FeedGame {
        game_type: setup.game_type.clone(),
        seats: game.seats().iter().zip(game.game_type().sides()).enumerate().map(seat).collect(),
        move_count: wire::count(game.plies().len()),
        rated: setup.rated,
        rating_pool: game.rating_pool().to_owned(),
        origin: setup.origin().name().to_owned(),
        queue: setup.queue.clone().unwrap_or_default(),
        tag: setup.tag.clone().unwrap_or_default(),
        private: setup.invite_code.is_some(),
        time_control: setup.timing.control.map(wire::time_control),
        options: setup.options.as_deref().map(options::to_struct),
        start_position: setup.start_position.clone().unwrap_or_default(),
        start_time: game.start_time().map(wire::timestamp),
        metadata: setup.metadata.own(),
        trusted_metadata: setup.metadata.trusted(),
        creator_id: setup.creator.clone().unwrap_or_default(),
        organiser_id: setup.organiser.clone().unwrap_or_default(),
        result,
    }
}
