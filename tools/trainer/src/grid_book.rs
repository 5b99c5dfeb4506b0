//! `grid-book`: grows a book from each grid's empty board, always at the position likeliest to arise.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;

use turnhall_domain::grid::GridState;
use turnhall_domain::rules::Rules;
use turnhall_search::grid::training::{MOST_MARKS, headings, likely_moves, search};

use crate::grid::{after, start};
use crate::{Result, files};

/// The bot plays the moves that score within this of the best.
const MARGIN: i32 = 15;
/// Below this the game is lost, and only the longest defence is kept.
const LOST: i32 = -50_000;
/// Each move down the ranking is taken to be played this much less often.
const RARITY: f64 = 0.7;
const WIDTH: usize = 6;
const LINE_PLIES: usize = 4;

#[derive(clap::Args)]
pub struct Options {
    /// The game types, such as gomoku or mnk-6x5-4
    #[arg(required = true)]
    games: Vec<String>,
    /// How many positions the book is to hold of each
    #[arg(long)]
    positions: usize,
    /// The nodes to search for each promising move
    #[arg(long)]
    nodes: u64,
    /// The file to write
    #[arg(long)]
    out: PathBuf,
}

struct Choice {
    score: i32,
    depth: u32,
    line: Vec<String>,
    reached: GridState,
}

pub fn run(options: &Options) -> Result<()> {
    let mut text = String::new();
    for game in &options.games {
        let (mut waiting, mut seen) = (vec![(1.0, start(game)?, 0)], HashSet::new());
        while seen.len() < options.positions {
            waiting.sort_by(|one, other| f64::total_cmp(&one.0, &other.0));
            let Some((mut chance, state, marks)) = waiting.pop() else { break };
            if marks > MOST_MARKS || !seen.insert(headings(&state).into_iter().min()) {
                continue;
            }
            let choices = rank(&state, options.nodes);
            let (Some(best), heading) = (choices.first().map(|choice| choice.score), &headings(&state)[0]) else {
                continue;
            };
            for Choice { score, depth, line, reached } in choices {
                if score == best || (score >= best - MARGIN && best > LOST) {
                    text += &format!("{heading} {score} {depth} {}\n", line.join(" "));
                }
                chance *= RARITY;
                waiting.push((chance, reached, marks + 1));
            }
        }
        println!("{game}: {} positions", seen.len());
    }
    files::write(&options.out, &text)
}

/// Searches the likeliest moves that are not mirror images, each on its own, and returns them best first.
fn rank(state: &GridState, nodes: u64) -> Vec<Choice> {
    let mut seen = HashSet::new();
    let moves = likely_moves(state).into_iter().map(|cell| (cell, after(state, cell)));
    let distinct = moves.filter(|(_, reached)| seen.insert(headings(reached).into_iter().min())).take(WIDTH);
    let judge = |(cell, reached): (usize, GridState)| {
        let reply = search(&reached, 0, nodes)?;
        let line = [state.grid().format_move(&cell)].into_iter().chain(reply.line).take(LINE_PLIES).collect();
        // A decided game is one ply further off from here.
        let score = reply.win_in.map_or(0, i32::signum) - reply.evaluation;
        Some(Choice { score, depth: reply.depth + 1, line, reached })
    };
    let mut ranked: Vec<_> = distinct.filter_map(judge).collect();
    ranked.sort_by_key(|choice| Reverse(choice.score));
    ranked
}
