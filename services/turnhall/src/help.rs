//! What `-h` leaves out, the examples at the end of the help, and shell completions.

use std::io::Write;

use clap::Command;
use clap_complete::Shell;

const EXIT_CODES: &str = "The exit code is 0 on success, 1 on a failure and 2 for wrong usage.";
/// The server's flags that `-h` shows.
const FIRST_FLAGS: [&str; 3] = ["listen", "data-dir", "games"];
const MORE_FLAGS: &str = "`turnhall serve --help` lists every setting.";
pub const EXAMPLES: [&str; 30] = [
    "serve --listen 0.0.0.0:8080 --data-dir /var/lib/turnhall",
    "serve --metrics-listen 127.0.0.1:9090 --log-format json",
    "admin find ada",
    "admin --server https://turnhall.example ban ada",
    "game new high-card",
    "game dev high-card",
    "game publish high-card --server https://turnhall.example",
    "game versions high-card",
    "game activate high-card 3",
    "migrate --database-url postgres://turnhall@postgres/turnhall",
    "backup turnhall.tar.gz",
    "backup - > turnhall.tar.gz",
    "restore turnhall.tar.gz --replace",
    "move-to-postgres --database-url postgres://turnhall@postgres/turnhall",
    "health",
    "play chess --seats me,hard",
    "play gomoku --server http://127.0.0.1:8080 --clock 5+2",
    "play --load chess-1.pgn",
    "replay games.pgn",
    "replay --json games.pgn",
    "perft --depth 5",
    "uci",
    "gomocup",
    "bench --games 100",
    "bench --games 5000 --rate 1000 --bot-games 4 --json",
    "bench --games 1 --rate 2 --game-type chess --spectators 5000",
    "bench --transport grpc --games 0 --queuers 200",
    "completions bash > ~/.local/share/bash-completion/completions/turnhall",
    "completions zsh > ~/.zfunc/_turnhall",
    "completions fish > ~/.config/fish/completions/turnhall.fish",
];

/// Leaves most of the server's flags to `--help`.
pub fn shortened(program: Command) -> Command {
    let shorten = |command: Command| {
        let examples = command.get_after_help().cloned().unwrap_or_default();
        let command = command.after_help(format!("{MORE_FLAGS}\n\n{examples}")).after_long_help(examples);
        command.mut_args(|flag| {
            let is_first = flag.get_long().is_some_and(|name| FIRST_FLAGS.contains(&name));
            flag.hide_short_help(!is_first)
        })
    };
    shorten(program).mut_subcommands(|command| if command.get_name() == "serve" { shorten(command) } else { command })
}

pub fn with_examples(program: Command) -> Command {
    let program = program.mut_subcommands(|command| {
        let examples = listed(of(command.get_name()));
        command.after_help(examples)
    });
    let overview = listed(["serve", "game", "play", "backup", "bench"].into_iter().filter_map(|name| of(name).next()));
    program.after_help(format!("{overview}\n\n{EXIT_CODES}"))
}

fn of(command: &str) -> impl Iterator<Item = &'static str> {
    EXAMPLES.into_iter().filter(move |example| example.split(' ').next() == Some(command))
}

fn listed(examples: impl Iterator<Item = &'static str>) -> String {
    examples.fold("Examples:".to_owned(), |text, example| text + "\n  turnhall " + example)
}

pub fn print_completions(shell: Shell, mut program: Command) -> std::io::Result<()> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "turnhall", &mut script);
    std::io::stdout().write_all(&script)
}
