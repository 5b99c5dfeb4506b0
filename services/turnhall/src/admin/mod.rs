//! `turnhall admin`: the commands of operators and staff, over the admin RPCs.

mod games;
mod listing;
mod players;
mod reports;
mod webhooks;

use clap::{Args, Subcommand};
use turnhall_runtime::auth::Signer;

use crate::access::Access;
use crate::output::print;
use crate::{StartError, operator};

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
    #[command(flatten)]
    Players(players::Task),
    #[command(flatten)]
    Reports(reports::Task),
    #[command(flatten)]
    Games(games::Task),
    /// List, add, replay and delete webhooks
    #[command(subcommand)]
    Webhooks(webhooks::Task),
    /// Print the public key that checks players' tokens, for --token-public-keys. Needs no server
    PublicKey,
    /// Tell the servers and their watchers that the database has been restored by other tools. Needs no server or key
    NewEpoch {
        /// PostgreSQL, as postgres://USER:PASSWORD@HOST/DATABASE [default: the database in the data folder]
        #[arg(long, env = "TURNHALL_DATABASE_URL", hide_env_values = true, value_name = "URL")]
        database_url: Option<String>,
    },
}

impl Admin {
    pub async fn run(self) -> Result<(), StartError> {
        let Self { task, access, token_signing_key } = self;
        match task {
            Task::Players(task) => access.run(async |server| task.run(server).await).await,
            Task::Reports(task) => access.run(async |server| task.run(server).await).await,
            Task::Games(task) => access.run(async |server| task.run(server).await).await,
            Task::Webhooks(task) => access.run(async |server| task.run(server).await).await,
            Task::NewEpoch { database_url } => operator::new_epoch(database_url.as_deref(), &access.data_dir).await,
            Task::PublicKey => {
                print(&Signer::new(&access.key("token-signing-key", &token_signing_key)?).public_key().to_string())
            }
        }
    }
}
