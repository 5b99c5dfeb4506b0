//! The `boards` subcommand.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::adjudication::Adjudication;
use crate::game::Game;
use crate::jobs::Conditions;
use crate::player::Spec;
use crate::{Result, files, referee, report};

#[derive(clap::Args)]
pub struct Options {
    /// A tab-separated file with the columns m, n, k and first_player, which is win or draw
    file: PathBuf,
    /// The player in the other seat
    #[arg(long)]
    opponent: Spec,
    /// The player that is tested
    #[arg(long, default_value = "hard")]
    player: Spec,
    /// Games from each seat of each board
    #[arg(long, default_value = "3")]
    repeats: NonZeroUsize,
    /// Skip boards with more cells than this
    #[arg(long, default_value_t = 30)]
    most_cells: usize,
    #[command(flatten)]
    conditions: Conditions,
}

struct Trial<'a> {
    start: &'a Game,
    seat: usize,
    opponent: &'a Spec,
    /// The seat's score under perfect play.
    value: f64,
}

impl Trial<'_> {
    fn title(&self) -> String {
        let game_type = self.start.position.game_type();
        format!("{} as {} against {}", game_type.name(), game_type.sides()[self.seat], self.opponent)
    }
}

pub fn run(Options { file, opponent, player, repeats, most_cells, conditions }: &Options) -> Result<Vec<String>> {
    let mut boards = files::read_table(file, ["m", "n", "k", "first_player"], read_board)?;
    boards.retain(|(start, _)| start.grid().is_some_and(|grid| grid.cells() <= *most_cells));
    let mut trials = Vec::new();
    for &(ref start, value) in &boards {
        trials.push(Trial { start, seat: 0, opponent, value });
        trials.push(Trial { start, seat: 1, opponent, value: 1.0 - value });
        trials.extend((value == 1.0).then_some(Trial { start, seat: 0, opponent: player, value }));
    }
    let tasks: Vec<_> = trials.iter().flat_map(|trial| vec![trial; repeats.get()]).collect();
    let play = |trial: &&Trial, seed| {
        let seats = player.facing(trial.opponent, trial.seat, 2);
        referee::play(trial.start, &seats, conditions, &Adjudication::default(), seed)
    };
    let games = conditions.run(&tasks, play, |trial, played| Ok(format!("{}: {}", trial.title(), played.summary())))?;

    let (mut lines, mut worse) = (Vec::new(), 0);
    for (trial, games) in trials.iter().zip(games.chunks(repeats.get())) {
        let scores: Vec<_> = games.iter().map(|played| played.outcome.scores[trial.seat]).collect();
        lines.push(format!("{}, worth {}: {}", trial.title(), trial.value, report::tally(&scores)));
        for played in games.iter().filter(|played| played.outcome.scores[trial.seat] < trial.value) {
            lines.push(format!("  WORSE: {}", played.game.moves.join(" ")));
            worse += 1;
        }
    }
    lines.push(format!("Worse than the board's value in {worse} of {} games", games.len()));
    lines.extend(report::forfeits(games.iter()));
    Ok(lines)
}

fn read_board([width, height, line_length, first_player]: [&str; 4]) -> Result<(Game, f64)> {
    let game_type = crate::game_type(&format!("mnk-{width}x{height}-{line_length}"))?;
    let value = match first_player.to_ascii_lowercase().as_str() {
        "win" => 1.0,
        "draw" => 0.5,
        other => return Err(format!("first_player is win or draw, not {other:?}").into()),
    };
    Ok((Game::new(game_type.start()), value))
}
