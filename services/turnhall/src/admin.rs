//! `turnhall admin`: an operator's commands, over the RPCs that need the admin key.

use std::io::BufRead;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand};
use turnhall_runtime::auth::{Secret, Signer, random_text};
use turnhall_sdk::{Client, Request, v1};

use crate::data_dir::DataDir;
use crate::output::{describe, failure, print, table};
use crate::{StartError, keys, operator};

/// Somebody is waiting for the answer.
const RETRY_LIMIT: Duration = Duration::from_secs(10);
const MOST_LISTED: i32 = 100;

// Keys are taken as plain text and checked later, because clap quotes a value that it refuses.
#[derive(Args)]
pub struct Admin {
    #[command(subcommand)]
    task: Task,
    /// The server, as HOST:PORT or an http or https URL
    #[arg(long, global = true, env = "TURNHALL_SERVER", default_value = "127.0.0.1:8080", value_name = "ADDRESS")]
    server: String,
    /// The server's admin key [default: derived from the secret]
    #[arg(long, global = true, env = "TURNHALL_ADMIN_KEY", hide_env_values = true)]
    #[arg(allow_hyphen_values = true, value_name = "TEXT")]
    admin_key: Option<String>,
    /// The server's secret [default: the one in the data folder]
    #[arg(long, global = true, env = "TURNHALL_SECRET", hide_env_values = true)]
    #[arg(allow_hyphen_values = true, value_name = "TEXT")]
    secret: Option<String>,
    /// The folder of a server that runs alone
    #[arg(long, global = true, env = "TURNHALL_DATA_DIR", default_value = "turnhall-data", value_name = "FOLDER")]
    data_dir: PathBuf,
    /// The key whose public half `public-key` prints [default: derived from the secret]
    #[arg(long, global = true, env = "TURNHALL_TOKEN_SIGNING_KEY", hide_env_values = true)]
    #[arg(allow_hyphen_values = true, value_name = "TEXT")]
    token_signing_key: Option<String>,
}

#[derive(Subcommand)]
enum Task {
    /// List the players who match
    Find {
        /// An id, an email, an external id, or the start of a name
        query: String,
    },
    /// Sign a player out, keep them out, and give up their games
    Ban(Who),
    /// Let a banned player sign in again
    Unban(Who),
    /// Give a player a new password, which is printed once, and sign them out everywhere
    ResetPassword {
        #[command(flatten)]
        who: Who,
        /// Take the password from the first line of standard input instead
        #[arg(long)]
        password_stdin: bool,
    },
    /// End a game with no scores, and so with no change to any rating
    Abort {
        /// The game's id
        game: String,
    },
    /// Print the public key that checks players' tokens, for --token-public-keys. Needs no server
    PublicKey,
    /// Tell the servers and their watchers that the database has been restored by other tools. Needs no server or key
    NewEpoch {
        /// PostgreSQL, as postgres://USER:PASSWORD@HOST/DATABASE [default: the database in the data folder]
        #[arg(long, env = "TURNHALL_DATABASE_URL", hide_env_values = true, value_name = "URL")]
        database_url: Option<String>,
    },
}

#[derive(Args)]
struct Who {
    /// An id, or an exact name
    player: String,
}

impl Admin {
    pub async fn run(self) -> Result<(), StartError> {
        match &self.task {
            Task::Find { query } => self.connect().await?.list(query).await,
            Task::Ban(who) => {
                let server = self.connect().await?;
                let request = v1::BanPlayerRequest { player_id: server.id_of(who).await?, ..Default::default() };
                print(&format!("Banned {}.", describe(server.call(request).await?.player)))
            }
            Task::Unban(who) => {
                let server = self.connect().await?;
                let request = v1::UnbanPlayerRequest { player_id: server.id_of(who).await?, ..Default::default() };
                print(&format!("Unbanned {}.", describe(server.call(request).await?.player)))
            }
            Task::ResetPassword { who, password_stdin } => self.connect().await?.reset(who, *password_stdin).await,
            Task::Abort { game } => {
                let request = v1::AbortGameRequest { game_id: game.clone(), ..Default::default() };
                let game = self.connect().await?.call(request).await?.game.unwrap_or_default();
                print(&format!("Aborted the {} game {}.", game.game_type, game.id))
            }
            Task::NewEpoch { database_url } => operator::new_epoch(database_url.as_deref(), &self.data_dir).await,
            Task::PublicKey => {
                print(&Signer::new(&self.key("token-signing-key", &self.token_signing_key)?).public_key().to_string())
            }
        }
    }

    /// As the server finds it: from its own flag, or else from the secret.
    fn key(&self, flag: &str, given: &Option<String>) -> Result<Secret, StartError> {
        if let Some(key) = keys::read(flag, given)? {
            return Ok(key);
        }
        let secret = match keys::read("secret", &self.secret)? {
            Some(secret) => secret,
            None => DataDir::secret_in(&self.data_dir).map_err(|problem| {
                StartError::flag(flag, format!("is needed, or --secret, or the server's --data-dir: {problem}"))
            })?,
        };
        Ok(secret.derive(flag))
    }

    async fn connect(&self) -> Result<Connection, StartError> {
        let key = self.key("admin-key", &self.admin_key)?;
        let client = Client::connect(&self.server).await.map_err(failure)?;
        Ok(Connection(client.with_admin_key(key.expose()).with_retry_limit(RETRY_LIMIT)))
    }
}

struct Connection(Client);

impl Connection {
    async fn call<R: Request>(&self, request: R) -> Result<R::Response, StartError> {
        self.0.call(request).await.map_err(|error| match error.reason() {
            "ADMIN_KEY_REQUIRED" => {
                failure("the server refused the key; give the --admin-key, --secret or --data-dir that it has")
            }
            _ => failure(error),
        })
    }

    async fn find(&self, query: &str) -> Result<v1::FindPlayersResponse, StartError> {
        self.call(v1::FindPlayersRequest { query: query.to_owned(), page_size: MOST_LISTED, ..Default::default() })
            .await
    }

    async fn list(&self, query: &str) -> Result<(), StartError> {
        let found = self.find(query).await?;
        if found.players.is_empty() {
            return Err(failure(format!("no player matches {query:?}")));
        }
        table(&found.players).try_for_each(|line| print(&line))?;
        if !found.next_page_token.is_empty() {
            eprintln!("These are the first {MOST_LISTED}. Give more of the name to see the others.");
        }
        Ok(())
    }

    /// An id outranks a name, since a player can take another's id as their name.
    async fn id_of(&self, Who { player: wanted }: &Who) -> Result<String, StartError> {
        let found = self.find(wanted).await?.players;
        let by_id = found.iter().find(|player| player.id == *wanted);
        let player = by_id.or_else(|| found.iter().find(|player| player.name == *wanted));
        player.map(|player| player.id.clone()).ok_or_else(|| {
            failure(format!("no player has the id or exact name {wanted:?}; `turnhall admin find` lists ids"))
        })
    }

    async fn reset(&self, who: &Who, from_input: bool) -> Result<(), StartError> {
        let player_id = self.id_of(who).await?;
        let password = match from_input {
            true => std::io::stdin().lock().lines().next().transpose().map_err(failure)?.unwrap_or_default(),
            false => random_text().map_err(failure)?,
        };
        let request = v1::ResetPasswordRequest { player_id, password: password.clone(), ..Default::default() };
        let player = describe(self.call(request).await?.player);
        if from_input {
            return print(&format!("Reset the password of {player}."));
        }
        print(&format!("Reset the password of {player}. It is shown only this once:"))?;
        print(&password)
    }
}
