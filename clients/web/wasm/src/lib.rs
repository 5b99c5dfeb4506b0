//! The server's rules and search, for the page's practice worker. Answers are JSON, and refusals are sentences.
//!
//! This crate is internal to Turnhall. `clients/web/build` compiles it to WebAssembly.

#[cfg(target_family = "wasm")]
mod bindings;

use std::cell::RefCell;
use std::fmt::Display;

use serde_json::{Value, json};
use turnhall_domain::game_type::Position;
use turnhall_domain::registry::Registry;
use turnhall_domain::rules::PlayedMove;
use turnhall_search::Searcher;

const GAME_OVER: &str = "The game is over.";

thread_local! {
    static REGISTRY: Registry = Registry::standard();
    static SEARCHER: RefCell<Searcher> = RefCell::new(Searcher::with_table_size(1 << 20));
}

/// The game after its moves, with each of them in detail.
pub fn describe(game_type: &str, moves: &[String]) -> Result<Value, String> {
    let mut history = Vec::new();
    let position = replay(game_type, moves, |PlayedMove { text, details, .. }| {
        history.push(json!({
            "move": text,
            "notation": details.notation,
            "check": details.check,
            "winningLine": details.winning_line,
        }));
    })?;
    let outcome = position.outcome();
    let mut game = json!({
        "gameType": position.game_type().name(),
        "sides": position.game_type().sides(),
        "position": position.text(),
        "turn": position.turn(),
        "legalMoves": if outcome.is_some() { Vec::new() } else { position.legal_moves() },
        "history": history,
    });
    if let Some(outcome) = outcome {
        game["result"] = json!({"scores": outcome.scores, "reason": outcome.reason});
    } else if let Some(reason) = position.claimable_draw() {
        game["claimableDraw"] = reason.into();
    }
    Ok(game)
}

/// The move that a bot of this level finds in the time.
pub fn suggest(
    game_type: &str,
    moves: &[String],
    level: &str,
    seed: u32,
    mut time_is_up: impl FnMut() -> bool,
) -> Result<Value, String> {
    let level = level.parse().map_err(sentence)?;
    let position = replay(game_type, moves, |_| {})?;
    let answer =
        SEARCHER.with_borrow_mut(|searcher| searcher.search(&position, level, seed.into(), &mut |_| time_is_up()));
    Ok(json!({"move": answer.ok_or(GAME_OVER)?.best_move}))
}

fn replay(game_type: &str, moves: &[String], mut on_move: impl FnMut(PlayedMove)) -> Result<Position, String> {
    let game_type = REGISTRY.with(|registry| registry.resolve(game_type)).map_err(sentence)?;
    let mut position = game_type.start();
    for text in moves {
        // Chess has legal moves even after an automatic draw.
        if position.outcome().is_some() {
            return Err(GAME_OVER.into());
        }
        on_move(position.play(text).map_err(sentence)?);
    }
    Ok(position)
}

fn sentence(error: impl Display) -> String {
    format!("{}.", error.to_string().trim_end_matches('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves(text: &str) -> Vec<String> {
        text.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn a_finished_game_has_its_history_and_its_result_and_takes_no_move() {
        let game = describe("chess", &moves("f3 e5 g4 Qh4")).unwrap();
        assert_eq!(game["result"], json!({"scores": [0.0, 1.0], "reason": "checkmate"}));
        assert_eq!(game["legalMoves"], json!([]));
        let mate = json!({"move": "d8h4", "notation": "Qh4#", "check": true, "winningLine": []});
        assert_eq!(game["history"][3], mate);
        assert_eq!(describe("chess", &moves(&["Nf3 Nf6 Ng1 Ng8"; 5].join(" "))), Err(GAME_OVER.into()));
    }

    #[test]
    fn a_bot_takes_a_win_and_bad_input_gets_a_sentence() {
        let ask = |game_type, level| suggest(game_type, &moves("a1 b1 a2 b2"), level, 1, || false);
        assert_eq!(ask("tic-tac-toe", "medium").unwrap()["move"], "a3");
        assert!(ask("tic-tac-toe", "wizard").unwrap_err().contains("wizard"));
        assert!(ask("ludo", "easy").unwrap_err().contains("ludo"));
    }
}
