//! `turnhall admin`: an operator's commands, over the RPCs that need the admin key.

use std::io::BufRead;

use clap::{Args, Subcommand};
use turnhall_runtime::auth::{Signer, random_text};
use turnhall_sdk::v1;

use crate::access::{Access, Connection};
use crate::output::{describe, failure, print, table};
use crate::{StartError, operator};

const MOST_LISTED: i32 = 100;

#[derive(Args)]
pub struct Admin {
    #[command(subcommand)]
    task: Task,
    #[command(flatten)]
    access: Access,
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
                print(&format!("Banned {}.", describe(server.0.call(request).await?.player)))
            }
            Task::Unban(who) => {
                let server = self.connect().await?;
                let request = v1::UnbanPlayerRequest { player_id: server.id_of(who).await?, ..Default::default() };
                print(&format!("Unbanned {}.", describe(server.0.call(request).await?.player)))
            }
            Task::ResetPassword { who, password_stdin } => self.connect().await?.reset(who, *password_stdin).await,
            Task::Abort { game } => {
                let request = v1::AbortGameRequest { game_id: game.clone(), ..Default::default() };
                let game = self.access.connect().await?.call(request).await?.game.unwrap_or_default();
                print(&format!("Aborted the {} game {}.", game.game_type, game.id))
            }
            Task::NewEpoch { database_url } => {
                operator::new_epoch(database_url.as_deref(), &self.access.data_dir).await
            }
            Task::PublicKey => print(
                &Signer::new(&self.access.key("token-signing-key", &self.token_signing_key)?).public_key().to_string(),
            ),
        }
    }

    async fn connect(&self) -> Result<Players, StartError> {
        self.access.connect().await.map(Players)
    }
}

struct Players(Connection);

impl Players {
    async fn find(&self, query: &str) -> Result<v1::FindPlayersResponse, StartError> {
        self.0
            .call(v1::FindPlayersRequest { query: query.to_owned(), page_size: MOST_LISTED, ..Default::default() })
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
        let player = describe(self.0.call(request).await?.player);
        if from_input {
            return print(&format!("Reset the password of {player}."));
        }
        print(&format!("Reset the password of {player}. It is shown only this once:"))?;
        print(&password)
    }
}
