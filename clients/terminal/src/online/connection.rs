//! A server, and the guest who is signed in to it.

use std::fmt::Display;
use std::time::Duration;

use futures_util::StreamExt;
use turnhall_sdk::{Client, Code, v1};

use super::profile::Profile;
use crate::error::{Result, refused};
use crate::screen::Screen;

/// How long an outage is waited out by someone who has nothing at stake yet, or is on the way out.
const BRIEF_WAIT: Duration = Duration::from_secs(3);
const PATIENT_WAIT: Duration = Duration::from_secs(10 * 60);

pub struct Connection {
    /// Soon gives up in an outage.
    pub client: Client,
    /// Outlasts a server's restart.
    pub patient: Client,
    pub me: v1::Player,
    address: String,
    profile: Profile,
}

impl Connection {
    pub async fn open(address: &str, profile: Option<String>, screen: &mut Screen) -> Result<Self> {
        let explained = |error: turnhall_sdk::Error| match error.code() {
            Code::Unavailable => {
                let cause = error.message().trim_end_matches('.');
                refused(format!("{cause}. Check the address, and that \"turnhall serve\" is running there."))
            }
            _ => error.into(),
        };
        let client = Client::connect(address).await.map_err(explained)?.with_retry_limit(BRIEF_WAIT);
        let profile = Profile::open(profile, address)?;
        let (client, me) = match recognise(client.with_session(profile.read())).await.map_err(explained)? {
            Some(known) => known,
            None => {
                let me = client.sign_in_as_guest().await.map_err(explained)?;
                if profile.read().is_some() {
                    screen.line("The server no longer knows your saved session, so you are a new guest.")?;
                }
                (client, me)
            }
        };
        let profile_note = Some(profile.flag()).filter(|flag| !flag.is_empty()).map(|flag| format!(", with{flag}"));
        screen.line(format_args!("You are {}{}.", super::players::name(&me.name), profile_note.unwrap_or_default()))?;
        let patient = client.with_retry_limit(PATIENT_WAIT);
        let connection = Self { client, patient, me, address: address.into(), profile };
        connection.store_session()?;
        Ok(connection)
    }

    pub fn store_session(&self) -> Result {
        let changed = self.client.session().filter(|held| {
            self.profile.read().is_none_or(|stored| {
                stored.refresh_token != held.refresh_token || stored.access_token != held.access_token
            })
        });
        changed.map_or(Ok(()), |session| self.profile.write(&session))
    }

    /// Stores each refreshed session at once, in case the program is killed. Ends only by failing.
    pub async fn keep_session(&self) -> Result {
        let mut changes = self.client.session_changes();
        while changes.next().await.is_some() {
            self.store_session()?;
        }
        Ok(())
    }

    /// A command line for somebody else.
    pub fn command(&self, flags: impl Display) -> String {
        format!("turnhall play --server {} {flags}", self.address)
    }

    /// A command line for this guest.
    pub fn own_command(&self, flags: impl Display) -> String {
        self.command(flags) + &self.profile.flag()
    }
}

/// Whose session the client holds. `None` if it has none, or one that the server has revoked or never issued.
async fn recognise(client: Client) -> turnhall_sdk::Result<Option<(Client, v1::Player)>> {
    if client.session().is_none() {
        return Ok(None);
    }
    match client.call(v1::GetPlayerRequest { player_id: "me".into() }).await {
        Ok(reply) => Ok(reply.player.map(|me| (client, me))),
        Err(error) if matches!(error.code(), Code::Unauthenticated | Code::NotFound) => Ok(None),
        Err(error) => Err(error),
    }
}
