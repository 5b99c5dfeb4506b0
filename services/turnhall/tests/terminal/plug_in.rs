//! The commands know a plugged-in game through the registry alone.

use std::process::{Command, ExitCode};

use clap::Parser;
use turnhall::rules::{MoveError, Outcome, PositionError, Rules};
use turnhall_domain::registry::Registry;
use turnhall_terminal::TerminalCommand;

/// Add one or two to the total; whoever reaches four wins. It holds its version, which only the title shows.
struct Race(u32);

impl Rules for Race {
    type State = (u8, usize);
    type Move = u8;

    fn name(&self) -> String {
        "race".into()
    }
    fn title(&self) -> String {
        format!("Race {}", self.0)
    }
    fn version(&self) -> u32 {
        self.0
    }
    fn sides(&self) -> Vec<String> {
        vec!["hare".into(), "tortoise".into()]
    }
    fn start(&self) -> (u8, usize) {
        (0, 0)
    }
    fn parse_position(&self, _: &str) -> Result<(u8, usize), PositionError> {
        Err(PositionError::new("a race starts from nothing"))
    }
    fn format_position(&self, (total, _): &(u8, usize)) -> String {
        format!("total {total}")
    }
    fn turn(&self, &(_, turn): &(u8, usize)) -> usize {
        turn
    }
    fn legal_moves(&self, &(total, _): &(u8, usize)) -> Vec<u8> {
        (1..=(4 - total).min(2)).collect()
    }
    fn parse_move(&self, _: &(u8, usize), text: &str) -> Result<u8, MoveError> {
        text.parse().map_err(|_| MoveError::Malformed("write 1 or 2".into()))
    }
    fn format_move(&self, step: &u8) -> String {
        step.to_string()
    }
    fn play(&self, state: &mut (u8, usize), step: &u8) {
        *state = (state.0 + step, 1 - state.1);
    }
    fn outcome(&self, &(total, turn): &(u8, usize)) -> Option<Outcome> {
        (total == 4).then(|| Outcome::win(2, 1 - turn, "finish-line"))
    }
}

#[derive(Parser)]
struct CommandLine {
    #[command(subcommand)]
    command: TerminalCommand,
}

/// The commands use the process's own streams, so this test runs itself again as the program.
#[test]
fn it_is_played_saved_and_loaded() {
    const AS_PROGRAM: &str = "TURNHALL_TEST_AS_PROGRAM";
    if std::env::var_os(AS_PROGRAM).is_some() {
        let mut registry = Registry::standard();
        registry.register(Race(1)).unwrap();
        registry.register(Race(2)).unwrap();
        let command = CommandLine::parse_from(["turnhall", "play", "race", "--think", "1h"]).command;
        return assert_eq!(command.run(&registry), ExitCode::SUCCESS);
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.txt"), "[GameType \"race\"] \"1\" \"1\"").unwrap();
    let mut program = Command::new(std::env::current_exe().unwrap());
    program.args(["--exact", "plug_in::it_is_played_saved_and_loaded"]).env(AS_PROGRAM, "1").current_dir(folder.path());
    crate::run(&mut program, "2\nsave\nnew\nload race-1.txt\nload old.txt\nnew\n").says(&[
        "Position: total 0\n\nLegal moves: 1 2\n",
        "Tortoise (medium bot) plays 2.",
        "Loaded \"race-1.txt\".",
        "Race 2",
        "Position: total 4\n\nTortoise (medium bot) wins: finish line.",
        "Loaded \"old.txt\".",
        "Race 1",
        "Race 2",
    ]);
}
