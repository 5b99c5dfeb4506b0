//! The commands on players.

use std::io::BufRead;
use std::time::Duration;

use clap::{Args, Subcommand, ValueEnum};
use turnhall_runtime::auth::random_text;
use turnhall_runtime::wire;
use turnhall_sdk::v1;

use super::listing::table;
use crate::StartError;
use crate::access::Connection;
use crate::output::{describe, failure, print, time};

const MOST_LISTED: i32 = 100;

#[derive(Subcommand)]
pub enum Task {
    /// List the players who match
    Find {
        /// An id, an email, an external id, or the start of a name
        query: String,
    },
    /// Sign a player out, keep them out, and give up their games
    Ban(Sanction),
    /// Let a banned player sign in again
    Unban(Who),
    /// Stop a player from chatting, and from changing their name
    Mute(Sanction),
    /// Let a muted player speak again
    Unmute(Who),
    /// Give a player another name
    Rename {
        #[command(flatten)]
        who: Who,
        /// The new name
        name: String,
    },
    /// Give a player a new password, which is printed once, and sign them out everywhere
    ResetPassword {
        #[command(flatten)]
        who: Who,
        /// Take the password from the first line of standard input instead
        #[arg(long)]
        password_stdin: bool,
    },
    /// Make a player a moderator or an admin, or take their role away
    Role {
        #[command(flatten)]
        who: Who,
        /// The role
        role: Role,
    },
    /// List the moderators and admins
    Staff,
}

#[derive(Args)]
pub struct Who {
    /// An id, an external id, or an exact name
    player: String,
}

#[derive(Args)]
pub struct Sanction {
    #[command(flatten)]
    who: Who,
    /// What the player is told
    #[arg(long, default_value = "", hide_default_value = true, value_name = "TEXT")]
    reason: String,
    /// How long it lasts, such as 12h or 7d [default: until it is lifted]
    #[arg(long = "for", value_parser = humantime::parse_duration, value_name = "TIME")]
    duration: Option<Duration>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Role {
    Moderator,
    Admin,
    None,
}

impl Task {
    pub async fn run(self, server: &Connection) -> Result<(), StartError> {
        let request_id = String::new();
        match self {
            Self::Find { query } => list(server, &query).await,
            Self::Ban(Sanction { who, reason, duration }) => {
                let (player_id, duration) = (who.id(server).await?, duration.map(wire::duration));
                let player =
                    server.call(v1::BanPlayerRequest { player_id, reason, duration, request_id }).await?.player;
                let end = until(player.as_ref().and_then(|player| player.ban.as_ref()));
                print(&format!("Banned {}{end}.", describe(player)))
            }
            Self::Mute(Sanction { who, reason, duration }) => {
                let (player_id, duration) = (who.id(server).await?, duration.map(wire::duration));
                let player =
                    server.call(v1::MutePlayerRequest { player_id, reason, duration, request_id }).await?.player;
                let end = until(player.as_ref().and_then(|player| player.mute.as_ref()));
                print(&format!("Muted {}{end}.", describe(player)))
            }
            Self::Unban(who) => {
                let request = v1::UnbanPlayerRequest { player_id: who.id(server).await?, request_id };
                print(&format!("Unbanned {}.", describe(server.call(request).await?.player)))
            }
            Self::Unmute(who) => {
                let request = v1::UnmutePlayerRequest { player_id: who.id(server).await?, request_id };
                print(&format!("Unmuted {}.", describe(server.call(request).await?.player)))
            }
            Self::Rename { who, name } => {
                let request =
                    v1::EditPlayerRequest { player_id: who.id(server).await?, name: Some(name), ..Default::default() };
                print(&format!("The player is now {}.", describe(server.call(request).await?.player)))
            }
            Self::ResetPassword { who, password_stdin } => reset(server, who.id(server).await?, password_stdin).await,
            Self::Role { who, role } => {
                let (role, what) = match role {
                    Role::Moderator => ("moderator", "is a moderator"),
                    Role::Admin => ("admin", "is an admin"),
                    Role::None => ("", "has no role"),
                };
                let request =
                    v1::SetRoleRequest { player_id: who.id(server).await?, role: role.to_owned(), request_id };
                print(&format!("{} {what}.", describe(server.call(request).await?.player)))
            }
            Self::Staff => show(server.call(v1::ListStaffRequest {}).await?.players),
        }
    }
}

impl Who {
    async fn id(&self, server: &Connection) -> Result<String, StartError> {
        id_of(server, &self.player).await
    }
}

/// An id outranks a name, since a player can take another's id as their name.
pub async fn id_of(server: &Connection, wanted: &str) -> Result<String, StartError> {
    let found = find(server, wanted).await?.players;
    let by_id = [|it: &v1::Player| it.id.clone(), |it: &v1::Player| it.external_id.clone()];
    if let Some(player) = by_id.iter().find_map(|id| found.iter().find(|player| id(player) == wanted)) {
        return Ok(player.id.clone());
    }
    // A deleted player is not found, but has only ever had an id of this form.
    if wanted.len() == 32 && wanted.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(wanted.to_owned());
    }
    match Vec::from_iter(found.iter().filter(|player| player.name == wanted))[..] {
        [player] => Ok(player.id.clone()),
        [] => Err(failure(format!("no player has the id or exact name {wanted:?}; `turnhall admin find` lists ids"))),
        _ => Err(failure(format!("several players are named {wanted:?}; `turnhall admin find` lists their ids"))),
    }
}

async fn find(server: &Connection, query: &str) -> Result<v1::FindPlayersResponse, StartError> {
    server.call(v1::FindPlayersRequest { query: query.to_owned(), page_size: MOST_LISTED, ..Default::default() }).await
}

async fn list(server: &Connection, query: &str) -> Result<(), StartError> {
    let found = find(server, query).await?;
    if found.players.is_empty() {
        return Err(failure(format!("no player matches {query:?}")));
    }
    show(found.players)?;
    if !found.next_page_token.is_empty() {
        eprintln!("These are the first {MOST_LISTED}. Give more of the name to see the others.");
    }
    Ok(())
}

fn show(players: Vec<v1::Player>) -> Result<(), StartError> {
    let row = |player: v1::Player| {
        let status = match &player {
            v1::Player { banned: true, .. } => "banned",
            v1::Player { mute: Some(_), .. } => "muted",
            v1::Player { guest: true, .. } => "guest",
            v1::Player { role, .. } if !role.is_empty() => role,
            _ => "member",
        };
        [player.id.clone(), status.to_owned(), time(player.create_time), time(player.last_sign_in_time), player.name]
    };
    table(["ID", "STATUS", "CREATED", "LAST SIGN-IN", "NAME"], players.into_iter().map(row))
}

fn until(sanction: Option<&v1::Sanction>) -> String {
    sanction.and_then(|it| it.end_time).map(|end| format!(" until {}", time(Some(end)))).unwrap_or_default()
}

async fn reset(server: &Connection, player_id: String, from_input: bool) -> Result<(), StartError> {
    let password = match from_input {
        true => std::io::stdin().lock().lines().next().transpose().map_err(failure)?.unwrap_or_default(),
        false => random_text().map_err(failure)?,
    };
    let request = v1::ResetPasswordRequest { player_id, password: password.clone(), ..Default::default() };
    let player = describe(server.call(request).await?.player);
    if from_input {
        return print(&format!("Reset the password of {player}."));
    }
    print(&format!("Reset the password of {player}. It is shown only this once:"))?;
    print(&password)
}

/// Nothing stands for any player.
pub async fn filter(server: &Connection, wanted: Option<String>) -> Result<String, StartError> {
    match wanted {
        Some(wanted) => id_of(server, &wanted).await,
        None => Ok(String::new()),
    }
}
