//! How an operator's command reaches a server with the admin key, or as one of its staff.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use turnhall_runtime::auth::Secret;
use turnhall_sdk::{Client, Request};

use crate::data_dir::DataDir;
use crate::output::{failure, failure_in_lines};
use crate::{StartError, keys};

/// Somebody is waiting for the answer.
const RETRY_LIMIT: Duration = Duration::from_secs(10);

// Keys are taken as plain text and checked later, because clap quotes a value that it refuses.
#[derive(Args)]
pub struct Access {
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
    /// Sign in as this moderator or admin, in place of using the admin key. The password goes in TURNHALL_PASSWORD
    #[arg(long = "as", global = true, env = "TURNHALL_AS", value_name = "NAME")]
    staff_name: Option<String>,
    // The flag is hidden, since other users of a machine can read a command line.
    #[arg(long, global = true, env = "TURNHALL_PASSWORD", hide = true, allow_hyphen_values = true)]
    as_password: Option<String>,
    /// The folder of a server that runs alone
    #[arg(long, global = true, env = "TURNHALL_DATA_DIR", default_value = "turnhall-data", value_name = "FOLDER")]
    pub data_dir: PathBuf,
}

impl Access {
    /// As the server finds it: from its own flag, or else from the secret.
    pub fn key(&self, flag: &str, given: &Option<String>) -> Result<Secret, StartError> {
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

    /// A session of staff ends with the work.
    pub async fn run(&self, work: impl AsyncFnOnce(&Connection) -> Result<(), StartError>) -> Result<(), StartError> {
        let connection = self.connect().await?;
        let outcome = work(&connection).await;
        if self.staff_name.is_some() {
            let _ = connection.0.logout().await;
        }
        outcome
    }

    async fn connect(&self) -> Result<Connection, StartError> {
        let Some(name) = &self.staff_name else {
            return Connection::open(&self.server, self.key("admin-key", &self.admin_key)?.expose()).await;
        };
        let password = self.as_password.as_ref().ok_or_else(|| StartError::flag("as", "needs TURNHALL_PASSWORD"))?;
        let client = Client::connect(&self.server).await.map_err(failure)?.with_retry_limit(RETRY_LIMIT);
        client.login(name, password).await.map_err(failure)?;
        Ok(Connection(client))
    }
}

pub struct Connection(Client);

impl Connection {
    pub async fn open(server: &str, admin_key: &str) -> Result<Self, StartError> {
        let client = Client::connect(server).await.map_err(failure)?;
        Ok(Self(client.with_admin_key(admin_key).with_retry_limit(RETRY_LIMIT)))
    }

    pub async fn call<R: Request>(&self, request: R) -> Result<R::Response, StartError> {
        self.0.call(request).await.map_err(|error| match error.reason() {
            "ADMIN_KEY_REQUIRED" if self.0.session().is_none() => {
                failure("the server refused the key; give its --admin-key, or if it was started without one, its --secret or --data-dir")
            }
            "INVALID_SCRIPT" => failure_in_lines(error.message()),
            _ => failure(error),
        })
    }
}
