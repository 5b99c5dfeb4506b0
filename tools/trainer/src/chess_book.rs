//! `chess-book`: grows the book from the starting position, always at the position likeliest to arise.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;

use turnhall_domain::chess::{Chess, ChessState};
use turnhall_domain::rules::Rules;
use turnhall_search::Answer;
use turnhall_search::chess::{Engine, book_entry};

use crate::chess::weights_file;
use crate::{Result, files};

/// The bot plays the moves that score within this of the best.
const MARGIN: i32 = 8;
/// A move that scores this much worse is taken to be played e times less often.
const RARITY: f64 = 25.0;
/// Every move gets this fraction of the nodes, to find the few that deserve them all.
const GLANCE: u64 = 50;
const LINE_PLIES: usize = 5;

#[derive(clap::Args)]
pub struct Options {
    /// The weights to search with, as chess-tune writes them
    weights: PathBuf,
    /// How many positions the book is to hold
    #[arg(long)]
    positions: usize,
    /// The nodes to search for each promising move
    #[arg(long)]
    nodes: u64,
    /// The file to write
    #[arg(long)]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let mut engine = Engine::new(&weights_file::read(Some(&options.weights))?, None, 64 << 20);
    let (mut text, mut seen) = (String::new(), HashSet::new());
    let mut waiting = vec![(1.0, Chess.start())];
    while seen.len() < options.positions {
        waiting.sort_by(|one, other| f64::total_cmp(&one.0, &other.0));
        let Some((chance, state)) = waiting.pop() else { break };
        if !seen.insert(state.board().zobrist_hash()) {
            continue;
        }
        // The commonest positions get more moves, and more thought.
        let (width, nodes) = match chance {
            1.0 => (12, 10 * options.nodes),
            0.08.. => (6, 6 * options.nodes),
            _ => (4, options.nodes),
        };
        let moves = Chess.legal_moves(&state).iter().map(|mv| Chess.format_move(mv)).collect();
        let promising = rank(&mut engine, &state, moves, nodes / GLANCE)?.into_iter().take(width);
        let mut choices = rank(&mut engine, &state, promising.map(|choice| choice.best_move).collect(), nodes)?;
        let Some(best) = choices.first().map(|choice| choice.evaluation) else { continue };

        let appeal = |choice: &Answer| (f64::from(choice.evaluation - best) / RARITY).exp();
        let total: f64 = choices.iter().map(appeal).sum();
        for choice in &choices {
            waiting.push((chance * appeal(choice) / total, after(&state, &choice.best_move)?));
        }
        choices.retain(|choice| choice.evaluation >= best - MARGIN);
        text += &(book_entry(&state, &choices) + "\n");
    }
    files::write(&options.out, &text)?;
    println!("{} positions", text.lines().count());
    Ok(())
}

/// Searches each move on its own, and returns them best first.
fn rank(engine: &mut Engine, state: &ChessState, moves: Vec<String>, nodes: u64) -> Result<Vec<Answer>> {
    let mut ranked = Vec::new();
    for best_move in moves {
        let Some(reply) = engine.search(&after(state, &best_move)?, nodes, 0) else { continue };
        let line = [best_move.clone()].into_iter().chain(reply.line).take(LINE_PLIES).collect();
        let (evaluation, depth) = (-reply.evaluation, reply.depth + 1);
        ranked.push(Answer { best_move, evaluation, win_in: None, line, depth, nodes: reply.nodes });
    }
    ranked.sort_by_key(|choice| Reverse(choice.evaluation));
    Ok(ranked)
}

fn after(state: &ChessState, text: &str) -> Result<ChessState> {
    let mut next = state.clone();
    Chess.play(&mut next, &Chess.parse_move(state, text)?);
    Ok(next)
}
