//! The `turnhall` program.

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use turnhall_bench::BenchCommand;
use turnhall_engine::EngineCommand;
use turnhall_runtime::telemetry::Exporter;
use turnhall_runtime::telemetry::logs::{self, Format};
use turnhall_terminal::TerminalCommand;

use crate::admin::Admin;
use crate::banner::Banner;
use crate::game::GameCommand;
use crate::operator::OperatorCommand;
use crate::settings::{Role, Settings};
use crate::{ServerBuilder, StartError, help, output, variables};

/// A backend for turn-based games. With no command, it serves.
#[derive(Parser)]
#[command(name = "turnhall", version, args_conflicts_with_subcommands = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server: everything in one process, or some roles of a cluster
    Serve(Box<Settings>),
    /// Manage the players, games, reports and webhooks of a running server
    Admin(Admin),
    /// Write, try and publish a game of your own, as a script
    #[command(subcommand)]
    Game(GameCommand),
    #[command(flatten)]
    Operator(OperatorCommand),
    #[command(flatten)]
    Terminal(TerminalCommand),
    #[command(flatten)]
    Engine(EngineCommand),
    /// Put a server under load, and report its speed
    ///
    /// The server needs --rate-limits off, and keeps the guests and games that a run makes.
    Bench(Box<BenchCommand>),
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
}

pub fn run(builder: ServerBuilder) -> ExitCode {
    match try_run(builder) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn try_run(builder: ServerBuilder) -> Result<ExitCode, StartError> {
    builder.check_names(&CommandLine::command())?;
    let parsed = CommandLine::from_arg_matches(&program(&builder).get_matches()).unwrap_or_else(|error| error.exit());
    let command = parsed.command.unwrap_or(Command::Serve(Box::new(parsed.settings)));
    let warnings = variables::warnings(&CommandLine::command());
    if !matches!(command, Command::Serve(_)) {
        warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    }
    match command {
        Command::Serve(settings) => run_server(builder, *settings, &warnings),
        Command::Admin(admin) => block_on(admin.run()),
        Command::Game(command) => {
            let (registry, runs_until_stopped) = (builder.registry.map_err(StartError::new)?, command.is_endless());
            block_on(unless_stopped(command.run(registry), runs_until_stopped))
        }
        Command::Operator(command) => block_on(unless_stopped(command.run(&builder), false)),
        Command::Terminal(command) => Ok(command.run(&builder.registry.map_err(StartError::new)?)),
        Command::Engine(command) => Ok(command.run()),
        Command::Bench(command) => Ok(command.run(&builder.registry.map_err(StartError::new)?)),
        Command::Completions { shell } => {
            output::printed(help::print_completions(shell, CommandLine::command())).map(|()| ExitCode::SUCCESS)
        }
    }
}

/// The builder's settings are the defaults of every command that works on the server or its data.
fn program(builder: &ServerBuilder) -> clap::Command {
    let program = builder.set_defaults(help::shortened(help::with_examples(CommandLine::command())));
    program.mut_subcommands(|it| match it.get_name() {
        "admin" => builder.set_defaults(it).mut_subcommands(|task| builder.set_defaults(task)),
        "game" => it.mut_subcommands(|task| if task.get_name() == "dev" { task } else { builder.set_defaults(task) }),
        name if name == "serve" || OperatorCommand::has_subcommand(name) => builder.set_defaults(it),
        _ => it,
    })
}

fn block_on(task: impl Future<Output = Result<(), StartError>>) -> Result<ExitCode, StartError> {
    let runtime = tokio::runtime::Runtime::new().map_err(StartError::new)?;
    let outcome = runtime.block_on(task);
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    outcome.map(|()| ExitCode::SUCCESS)
}

fn run_server(builder: ServerBuilder, settings: Settings, warnings: &[String]) -> Result<ExitCode, StartError> {
    let format = settings.monitoring.log_format;
    logs::start(format, &[]);
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    let exporter = Exporter::start(settings.service_name()).map_err(StartError::new);
    match exporter.and_then(|_exporter| block_on(serve(builder, settings))) {
        Err(error) if format == Format::Json => {
            tracing::error!("{error}");
            Ok(ExitCode::FAILURE)
        }
        outcome => outcome,
    }
}

/// A signal drops the task, which then removes its scratch files or rolls back.
async fn unless_stopped(
    task: impl Future<Output = Result<(), StartError>>,
    is_endless: bool,
) -> Result<(), StartError> {
    let stop = stop_signal().map_err(StartError::new)?;
    tokio::select! {
        () = stop => if is_endless { Ok(()) } else { Err(StartError::new("interrupted")) },
        outcome = task => outcome,
    }
}

async fn serve(builder: ServerBuilder, settings: Settings) -> Result<(), StartError> {
    let stop = stop_signal().map_err(StartError::new)?;
    let (welcomes, format) = (settings.has(Role::Gateway), settings.monitoring.log_format);
    let banner = Banner::of(&settings);
    let server = builder.launch(settings).await?;
    let serving = async {
        server.become_ready().await?;
        match format {
            Format::Text if welcomes => banner.print(&server),
            // A container's two outputs end up in one log.
            Format::Json if welcomes => tracing::info!("open to players on {}", server.address()),
            _ => {}
        }
        std::future::pending().await
    };
    let outcome = tokio::select! {
        () = stop => Ok(()),
        failure = serving => failure,
    };
    server.shut_down().await;
    outcome
}

/// Listens from the moment of the call, so that a signal during the start is not lost.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Server;

    /// `arguments` are as a shell would be given them.
    fn assert_parses(arguments: &str) {
        let arguments = arguments.replace("$S", "http://127.0.0.1:8080").replace("$(date +%F)", "today");
        let words = arguments.split_whitespace().take_while(|word| !word.starts_with(['#', '<', '>', '|', '&']));
        if let Err(error) = CommandLine::try_parse_from(std::iter::once("turnhall").chain(words)) {
            assert!(!error.use_stderr(), "turnhall {arguments}\n{error}");
        }
    }

    #[test]
    fn every_example_in_the_help_is_a_valid_command() {
        help::EXAMPLES.into_iter().for_each(assert_parses);
    }

    #[test]
    fn a_new_epoch_goes_to_the_database_that_the_builder_names() {
        let program = program(&Server::builder().setting("database-url", "postgres://db/turnhall"));
        let task = program.find_subcommand("admin").unwrap().find_subcommand("new-epoch").unwrap();
        let flag = task.get_arguments().find(|flag| flag.get_long() == Some("database-url")).unwrap();
        assert_eq!(flag.get_default_values()[0].to_str(), Some("postgres://db/turnhall"));
    }

    #[tokio::test]
    async fn the_data_folder_is_left_alone_when_the_builder_names_a_database() {
        let builder = Server::builder().setting("database-url", "postgres://db/turnhall");
        for (name, instead) in [("backup", "pg_dump"), ("restore", "pg_restore")] {
            let parsed = CommandLine::try_parse_from(["turnhall", name, "nowhere/saved"]).unwrap();
            let refusal = match parsed.command {
                Some(Command::Operator(command)) => command.run(&builder).await.err(),
                _ => None,
            };
            assert!(refusal.unwrap().to_string().contains(instead), "{name}");
        }
    }

    #[test]
    fn every_command_in_the_manual_is_valid() {
        let top = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let pages = top.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let mut count = 0;
        for page in pages.filter(|path| path.is_file()).chain([top.join("README.md")]) {
            let text = std::fs::read_to_string(page).unwrap().replace("\\\n", " ");
            let scripts = text.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
            for command in scripts.flat_map(str::lines).flat_map(|line| line.split(" | ")) {
                let mut words = command.split_whitespace().skip_while(|word| word.contains('='));
                if words.next() == Some("turnhall") {
                    assert_parses(&words.collect::<Vec<_>>().join(" "));
                    count += 1;
                }
            }
        }
        assert!(count > 20, "only {count} commands were found");
    }
}
