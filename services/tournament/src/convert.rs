//! From a tournament's rows to the API's types.

use turnhall_pairing as pairing;
use turnhall_proto::v1;
use turnhall_runtime::wire;

use crate::event::{Entrant, Event, Match};
use crate::header::Header;

/// How many standings and boards a tournament carries itself.
pub const MOST_SHOWN: usize = 100;

/// A tournament without its standings and boards.
pub fn summary(header: &Header) -> v1::Tournament {
    let settings = header.settings.clone();
    v1::Tournament {
        id: header.id.clone(),
        state: header.state.into(),
        organiser_id: header.organiser_id.clone(),
        name: settings.name,
        game_type: settings.game_type,
        format: settings.format,
        time_control: settings.time_control,
        options: settings.options,
        rated: settings.rated,
        max_entrants: settings.max_entrants,
        private: settings.private,
        start_time: settings.start_time,
        rounds: settings.rounds,
        round_break: settings.round_break,
        first_move_timeout: settings.first_move_timeout,
        double_round_robin: settings.double_round_robin,
        replays: settings.replays.unwrap_or_default(),
        late_entry: settings.late_entry,
        half_point_bye: settings.half_point_bye,
        tie_breaks: settings.tie_breaks,
        max_missed_rounds: settings.max_missed_rounds,
        metadata: settings.metadata,
        trusted_metadata: settings.trusted_metadata,
        invite_code: header.invite_code.clone(),
        entrant_count: wire::count(header.entrant_count),
        round: wire::count(header.round),
        next_round_time: header.next_round_time.map(wire::timestamp),
        end_reason: header.end_reason.clone(),
        create_time: Some(wire::timestamp(header.create_time)),
        end_time: header.end_time.map(wire::timestamp),
        version: wire::count(header.version),
        ..Default::default()
    }
}

pub fn tournament(event: &Event) -> v1::Tournament {
    let (round, rounds) = (event.header.round, (1..).zip(&event.play.rounds));
    v1::Tournament {
        standings: event.standings.iter().take(MOST_SHOWN).filter_map(|it| standing(event, it)).collect(),
        boards: event.boards(round).take(MOST_SHOWN).map(|it| board(event, round, it)).collect(),
        rematch_rounds: rounds.filter(|(_, round)| round.has_rematch).map(|(number, _)| number).collect(),
        removed: event.removed.clone(),
        ..summary(&event.header)
    }
}

pub fn standing(event: &Event, standing: &pairing::Standing) -> Option<v1::Standing> {
    let Entrant { id, player_id, bot, bot_number, withdrawal } = event.entrants.get(standing.entrant)?.clone();
    Some(v1::Standing {
        entrant_id: id,
        player_id,
        bot,
        rank: wire::count(standing.rank),
        points: standing.points,
        tie_breaks: standing.tie_breaks.clone(),
        seed: wire::count(standing.entrant + 1),
        rating: event.play.entrants.get(standing.entrant)?.rating,
        withdrawal,
        bot_number: wire::count(bot_number),
        games_played: wire::count(standing.games_played),
        round_reached: standing.progress.map_or(0, |progress| wire::count(progress.round + 1)),
        external_id: String::new(),
        knocked_out: standing.progress.is_some_and(|progress| progress.is_out),
    })
}

pub fn board(event: &Event, round: usize, (number, board, played): (usize, &pairing::Board, &Match)) -> v1::Board {
    let shown = |Entrant { id, player_id, bot, bot_number, .. }| v1::Entrant {
        entrant_id: id,
        player_id,
        bot,
        bot_number: wire::count(bot_number),
    };
    let entrants: Vec<_> = board.seats.into_iter().filter_map(|seed| event.entrant(seed).cloned().map(shown)).collect();
    let last = board.games.last().filter(|_| event.format.is_closed(&event.play, board));
    let result = match (entrants.len(), last) {
        (0, _) => "void",
        (1, _) => "bye",
        (_, None) => "",
        (_, Some(game)) if !game.forfeit => "played",
        (_, Some(game)) if game.scores == [0.0; 2] => "double-forfeit",
        _ => "forfeit",
    };
    let winner = event.entrant(event.format.winner(&event.play, board));
    v1::Board {
        round: wire::count(round),
        number: wire::count(number),
        entrants,
        game_ids: played.games.iter().filter(|game| game.exists).map(|game| game.id.clone()).collect(),
        result: result.to_owned(),
        scores: last.map(|game| game.scores.into()).unwrap_or_default(),
        winner_entrant_id: winner.map(|winner| winner.id.clone()).unwrap_or_default(),
    }
}
