use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::Path;
use std::process::ExitCode;

use clap::{Args, Command, FromArgMatches};
use turnhall_domain::registry::{AnyRules, RegisterError, Registry};
use turnhall_runtime::{Clock, options};

use crate::settings::Settings;
use crate::{Server, StartError, command_line};

/// Describes a server. Made by [`Server::builder`].
#[must_use]
pub struct ServerBuilder {
    pub(crate) registry: Result<Registry, RegisterError>,
    pub(crate) clock: Clock,
    /// Only `turnhall game dev` has one.
    pub(crate) workbench: Option<axum::Router>,
    settings: Vec<(String, OsString)>,
}

impl ServerBuilder {
    pub(crate) fn new() -> Self {
        Self { registry: Ok(Registry::standard()), clock: Clock::system(), workbench: None, settings: Vec::new() }
    }

    /// Adds a game to the built-in ones. It gets matchmaking, ratings and bots like any other.
    pub fn game<Kind>(mut self, rules: impl AnyRules<Kind>) -> Self {
        self.registry = self.registry.and_then(|mut registry| {
            registry.register(rules)?;
            for game_type in registry.list() {
                let unsound = |cause| RegisterError::InvalidOptions(game_type.name().to_owned(), cause);
                options::check(&game_type, &game_type.default_options()).map_err(unsound)?;
            }
            Ok(registry)
        });
        self
    }

    /// Sets the address to serve on. With port 0, [`Server::address`] has the one that was chosen.
    pub fn listen(self, address: SocketAddr) -> Self {
        self.setting("listen", address.to_string())
    }

    /// Sets the folder that holds the SQLite database and the secret.
    pub fn data_dir(self, path: impl AsRef<Path>) -> Self {
        self.setting("data-dir", path.as_ref())
    }

    /// Sets any flag of `turnhall serve`, named without its dashes: `setting("ticket-ttl", "1m")`.
    pub fn setting(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.settings.retain(|(earlier, _)| earlier != name);
        self.settings.push((name.to_owned(), value.into()));
        self
    }

    /// Replaces the server's clock, so that a test can move time by hand.
    pub fn clock(mut self, clock: Clock) -> Self {
        self.clock = clock;
        self
    }

    /// Starts the server, and returns once it is ready. No environment variable is read.
    pub async fn start(self) -> Result<Server, StartError> {
        let command = Settings::augment_args(Command::new("turnhall"))
            .mut_args(|flag| flag.env(None::<&str>))
            .no_binary_name(true);
        let flags = self
            .settings
            .iter()
            .map(|(name, value)| OsString::from_iter([format!("--{name}=").as_ref(), value.as_os_str()]));
        let matches = command.try_get_matches_from(flags).map_err(StartError::new)?;
        let server = self.launch(Settings::from_arg_matches(&matches).map_err(StartError::new)?).await?;
        server.become_ready().await?;
        Ok(server)
    }

    /// Runs as the `turnhall` program does, on the process's arguments. What was set here becomes the flags' defaults.
    pub fn run_command_line(self) -> ExitCode {
        command_line::run(self)
    }

    pub(crate) async fn launch(self, settings: Settings) -> Result<Server, StartError> {
        Server::launch(settings, self.registry.map_err(StartError::new)?, self.clock, self.workbench).await
    }

    pub(crate) fn has_setting(&self, name: &str) -> bool {
        self.settings.iter().any(|(set, _)| set == name)
    }

    /// Fails unless each of this builder's settings is a flag of `serve`.
    pub(crate) fn check_names(&self, serve: &Command) -> Result<(), StartError> {
        let unknown = self.settings.iter().find(|(name, _)| id_of(serve, name).is_none());
        unknown.map_or(Ok(()), |(name, _)| Err(StartError::new(format!("there is no setting {name:?}"))))
    }

    /// Makes this builder's settings the defaults of those of a command's flags that share their names.
    pub(crate) fn set_defaults(&self, mut command: Command) -> Command {
        for (name, value) in &self.settings {
            if let Some(id) = id_of(&command, name) {
                // Hidden, since it may be a secret.
                command = command.mut_arg(id, |flag| flag.default_value(value.clone()).hide_default_value(true));
            }
        }
        command
    }
}

fn id_of(command: &Command, name: &str) -> Option<clap::Id> {
    command.get_arguments().find(|flag| flag.get_long() == Some(name)).map(|flag| flag.get_id().clone())
}
