use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::clocks;
use turnhall_domain::game::{Game, Occupant, Phase, Seat};
use turnhall_domain::game_type::GameType;
use turnhall_proto::v1;
use turnhall_runtime::{options, wire};

use super::View;

/// Which of a game's bulky fields to fill in.
#[derive(Clone, Copy, Default)]
pub struct Detail {
    legal_moves: bool,
    history: bool,
}

impl Detail {
    /// For a read or a snapshot.
    pub fn read(legal_moves: bool) -> Self {
        Self { legal_moves, history: true }
    }

    /// For the reply to a write.
    pub fn write(legal_moves: bool) -> Self {
        Self { legal_moves, history: false }
    }
}

pub fn game_type(game_type: &GameType) -> v1::GameType {
    v1::GameType {
        name: game_type.name().to_owned(),
        title: game_type.title().to_owned(),
        sides: game_type.sides().to_vec(),
        start_position: game_type.start().text(),
        rating_pool: wire::rating_pool(game_type),
        min_seats: wire::count(*game_type.seat_range().start()),
        max_seats: wire::count(*game_type.seat_range().end()),
        options_schema: game_type.options_schema().map(options::to_struct),
        has_secrets: game_type.has_secrets(),
        rules_version: game_type.rules_version(),
        free_form_moves: game_type.has_free_form_moves(),
        has_board: game_type.manifest().is_some_and(|manifest| manifest.has_board),
        top_bot_level: BotLevel::top(game_type).into(),
    }
}

pub(super) fn game(view: View, detail: Detail) -> v1::Game {
    let (View { id, epoch, game, seen }, setup) = (view, view.game.setup());
    v1::Game {
        id: id.to_owned(),
        game_type: setup.game_type.clone(),
        state: state(game.phase()).into(),
        sequence: wire::count(game.sequence()),
        epoch: epoch.to_owned(),
        seats: game.seats().iter().enumerate().map(|(index, occupied)| seat(game, index, occupied)).collect(),
        turn: wire::count(game.turn()),
        movers: movers(game),
        moves: move_texts(view),
        position: seen.position(),
        options: setup.options.as_deref().map(options::to_struct),
        start_position: setup.start_position.clone().unwrap_or_default(),
        legal_moves: if detail.legal_moves { seen.legal_moves() } else { Vec::new() },
        last_move: last_moves(view, 1).pop(),
        history: last_moves(view, if detail.history { usize::MAX } else { 0 }),
        result: result(game),
        rated: setup.rated,
        rating_pool: game.rating_pool().to_owned(),
        time_control: setup.timing.control.map(wire::time_control),
        create_time: Some(wire::timestamp(game.create_time())),
        end_time: game.ending().map(|ending| wire::timestamp(ending.time)),
        clock: clock(game),
        deadline: clocks::shown_deadline(game).map(wire::timestamp),
        first_move_timeout: Some(wire::duration(setup.timing.first_move.unwrap_or_default())),
        away_timeout: Some(wire::duration(setup.timing.away.unwrap_or_default())),
        offers: offers(game),
        claimable_draw: game.claimable_draw().unwrap_or_default(),
        redoable_moves: wire::count(game.redoable_plies()),
        rematch_game_id: game.rematch_id().unwrap_or_default().to_owned(),
        private: setup.invite_code.is_some(),
        invite_code: setup.invite_code.clone().unwrap_or_default(),
        imported: setup.imported.is_some(),
        tournament_id: setup.tournament_id.clone().unwrap_or_default(),
        tournament_round: setup.tournament_round.map_or(0, wire::count),
        start_time: game.start_time().map(wire::timestamp),
        rules_version: setup.rules_version,
        voided: game.is_void(),
        metadata: setup.metadata.own(),
        trusted_metadata: setup.metadata.trusted(),
        queue: setup.queue.clone().unwrap_or_default(),
        tag: setup.tag.clone().unwrap_or_default(),
    }
}

pub(super) fn movers(game: &Game) -> Vec<i32> {
    game.movers().map(wire::count).collect()
}

pub(super) fn move_texts(View { game, seen, .. }: View) -> Vec<String> {
    game.plies().iter().map(|ply| seen.ply(ply).text.to_owned()).collect()
}

/// At most `count` moves, ending with the last.
pub(super) fn last_moves(View { game, seen, .. }: View, count: usize) -> Vec<v1::Move> {
    let numbered = game.plies().iter().enumerate().skip(game.plies().len().saturating_sub(count));
    numbered
        .map(|(index, ply)| {
            let seen = seen.ply(ply);
            let details = seen.details().unwrap_or_default();
            v1::Move {
                number: wire::count(index + 1),
                seat: wire::count(ply.seat),
                r#move: seen.text.to_owned(),
                notation: details.notation,
                piece: details.piece,
                captured: details.captured,
                check: details.check,
                winning_line: details.winning_line,
                time: ply.time.map(wire::timestamp),
                clock: ply.clock.map(wire::duration),
            }
        })
        .collect()
}

pub fn result(game: &Game) -> Option<v1::GameResult> {
    let outcome = game.ending()?.outcome.clone();
    Some(v1::GameResult { scores: outcome.scores, reason: outcome.reason, points: outcome.points })
}

pub(super) fn clock(game: &Game) -> Option<v1::Clock> {
    let face = clocks::face(game)?;
    Some(v1::Clock {
        remaining: face.remaining.into_iter().map(wire::duration).collect(),
        running_since: face.running_since.map(wire::timestamp),
        deadlines: face
            .deadlines
            .into_iter()
            .map(|deadline| deadline.map(wire::timestamp).unwrap_or_default())
            .collect(),
        running_seats: face.running.into_iter().map(wire::count).collect(),
    })
}

pub(super) fn offers(game: &Game) -> Vec<v1::Offer> {
    let shown = |offer: &turnhall_domain::game::Offer| v1::Offer {
        id: offer.id.to_string(),
        kind: offer.kind.name().to_owned(),
        seat: wire::count(offer.seat),
        awaiting_seats: offer.awaiting.iter().copied().map(wire::count).collect(),
        expire_time: Some(wire::timestamp(offer.expire_time)),
    };
    game.offers().iter().map(shown).collect()
}

pub fn state(phase: Phase) -> v1::GameState {
    match phase {
        Phase::Waiting => v1::GameState::Waiting,
        Phase::Active => v1::GameState::Active,
        Phase::Paused => v1::GameState::Paused,
        Phase::Finished => v1::GameState::Finished,
    }
}

fn seat(game: &Game, index: usize, seat: &Seat) -> v1::Seat {
    let state = match seat.occupant {
        _ if seat.out => v1::SeatState::Out,
        Occupant::Player(_) | Occupant::Bot(_) => v1::SeatState::Taken,
        Occupant::Invited(_) => v1::SeatState::Invited,
        Occupant::Open => v1::SeatState::Open,
    };
    v1::Seat {
        player_id: seat.occupant.member().unwrap_or_default().to_owned(),
        bot: seat.bot().map(|level| level.to_string()).unwrap_or_default(),
        side: game.game_type().sides().get(index).cloned().unwrap_or_default(),
        state: state.into(),
        recorded_name: game
            .setup()
            .imported
            .as_ref()
            .and_then(|imported| imported.names.get(index).cloned())
            .unwrap_or_default(),
        name: String::new(),
        rating: None,
        external_id: String::new(),
    }
}
