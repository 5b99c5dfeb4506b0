//! Every final log is played through again.

use turnhall_proto::v1::game_event::Kind;
use turnhall_proto::v1::{GameEvent, GameState};

use super::Report;
use super::board::Board;
use super::case::{move_of, summary};
use super::counts::{BOT_MOVES, GAMES, MOVES, TAKEBACKS};
use super::property::ILLEGAL_LOG;
use crate::history::FinalGame;

pub fn check(FinalGame { game, log }: &FinalGame, report: &mut Report) {
    report.count(GAMES);
    for made in log.iter().filter_map(move_of) {
        report.count(MOVES);
        report.count_if(BOT_MOVES, game.seats.get(made.seat as usize).is_some_and(|seat| !seat.bot.is_empty()));
    }
    // The board before each move that stands, and then the board now.
    let mut boards = Vec::from_iter(Board::start(&game.game_type));
    let mut before = None;
    for event in log {
        if let Err(fault) = apply(&mut boards, before, event) {
            let evidence = format!("game {}: event {}, {}, {fault}", game.id, event.sequence, summary(Some(event)));
            return report.violate(ILLEGAL_LOG, evidence);
        }
        report.count_if(TAKEBACKS, before.is_some_and(|before| event.move_count < before.move_count));
        before = Some(event);
    }
}

fn apply(boards: &mut Vec<Board>, before: Option<&GameEvent>, event: &GameEvent) -> Result<(), String> {
    let require = |holds: bool, fault: &str| if holds { Ok(()) } else { Err(fault.to_owned()) };
    let (board, standing) = (boards.last().ok_or("is of a game that has no rules here")?, boards.len() - 1);
    require(event.sequence == before.map_or(1, |before| before.sequence + 1), "is out of sequence")?;
    require(before.is_none() == matches!(event.kind, Some(Kind::Created(_))), "is not where a creation belongs")?;
    let is_in_play = before.is_some_and(|before| before.state() == GameState::Active);

    let taken_back = match &event.kind {
        Some(Kind::Move(made)) => {
            require(is_in_play, "comes while the game is not in play")?;
            require(made.number as usize == standing + 1, "has the wrong number")?;
            require(made.seat == board.turn(), "is out of turn")?;
            let (board, result) = board.after(&made.r#move).ok_or("is against the rules")?;
            require(event.result == result, &format!("has the result {:?}, and not {result:?}", event.result))?;
            boards.push(board);
            0
        }
        Some(Kind::Undone(undone)) => undone.count as usize,
        // The offerer's last move goes, with the reply if there is one.
        Some(Kind::Offered(change) | Kind::Accepted(change)) if change.agreed_kind == "takeback" => {
            let offer = before.and_then(|before| before.offers.iter().find(|offer| offer.id == change.offer_id));
            if offer.map(|offer| offer.seat).or(change.seat) == Some(board.turn()) { 2 } else { 1 }
        }
        _ => 0,
    };
    require(taken_back == 0 || (is_in_play && taken_back <= standing), "takes back what it cannot")?;
    boards.truncate(boards.len() - taken_back);

    let (board, standing) = (boards.last().ok_or("leaves no board")?, boards.len() - 1);
    require(event.move_count as usize == standing, &format!("counts {} moves, and not {standing}", event.move_count))?;
    let same = event.position.starts_with(&board.text()) && event.turn == board.turn();
    require(same, &format!("shows {} with seat {} to move, and not {}", event.position, event.turn, board.text()))
}
