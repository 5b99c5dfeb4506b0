//! The `tactics` subcommand.

use std::path::PathBuf;
use std::time::Instant;

use turnhall_domain::chess::mend_fen;
use turnhall_domain::game_type::GameType;

use crate::game::Game;
use crate::jobs::Conditions;
use crate::player::Spec;
use crate::turn::Turn;
use crate::{Result, files, report};

#[derive(clap::Args)]
pub struct Options {
    /// An EPD file whose positions have a bm operation
    file: PathBuf,
    /// The player that is tested
    #[arg(long, default_value = "hard")]
    player: Spec,
    #[command(flatten)]
    conditions: Conditions,
}

struct Tactic {
    name: String,
    game: Game,
    best_moves: Vec<String>,
}

impl Tactic {
    fn read(chess: &GameType, line: &str) -> Result<Self> {
        let mut words = line.split_whitespace().peekable();
        let mut fen: Vec<_> = words.by_ref().take(4).collect();
        // Many files have FEN's counters too.
        fen.extend(std::iter::from_fn(|| words.next_if(|word| word.parse::<u32>().is_ok())));
        let position = chess.position(&mend_fen(&fen.join(" ")))?;
        let operations = words.collect::<Vec<_>>().join(" ");
        let operand = |code| operations.split(';').find_map(|operation| operation.trim().strip_prefix(code));
        let listed = operand("bm ").ok_or("the position has no bm operation, such as bm Qg6;")?;
        let best_moves = listed.split_whitespace().map(|text| Ok(position.canonical(text)?)).collect::<Result<_>>()?;
        let name = operand("id ").map_or_else(|| position.text(), |id| id.trim_matches('"').into());
        Ok(Self { name, game: Game::new(position), best_moves })
    }

    fn is_solved_by(&self, turn: &Turn) -> bool {
        self.best_moves.contains(&turn.reply.text)
    }

    fn verdict(&self, turn: &Turn) -> String {
        match self.is_solved_by(turn) {
            true => format!("{}: solved", self.name),
            false => format!("{}: played {}, not {}", self.name, turn.reply.text, self.best_moves.join(" or ")),
        }
    }
}

pub fn run(Options { file, player, conditions }: &Options) -> Result<Vec<String>> {
    let chess = crate::game_type("chess")?;
    let tactics = files::read_lines(file, |line| Tactic::read(&chess, line))?;
    let solve = |Tactic { name, game, .. }: &Tactic, seed| {
        let mut solver = player.start(game, conditions)?;
        let began = Instant::now();
        let reply = solver.reply(game, seed).map_err(|cause| format!("{name}: {cause}"))?;
        Ok(Turn { seat: game.position.turn(), time: began.elapsed(), reply })
    };
    let turns = conditions.run(&tactics, solve, |tactic, turn| Ok(tactic.verdict(turn)))?;

    let missed = tactics.iter().zip(&turns).filter(|(tactic, turn)| !tactic.is_solved_by(turn));
    let mut lines: Vec<_> = missed.map(|(tactic, turn)| format!("Missed {}", tactic.verdict(turn))).collect();
    let (solved, all) = (tactics.len() - lines.len(), tactics.len());
    lines.push(format!("Solved {solved} of {all} ({:.1}%)", solved as f64 * 100.0 / all as f64));
    lines.push(report::effort(player, &turns.iter().collect::<Vec<_>>()));
    Ok(lines)
}
