//! The commands on reports and the audit log.

use clap::Subcommand;
use turnhall_sdk::v1;

use super::games::show_chat;
use super::listing::{Paging, mention_more, table};
use super::players;
use crate::StartError;
use crate::access::Connection;
use crate::output::{print, time};

#[derive(Subcommand)]
pub enum Task {
    /// List the open reports, newest first
    Reports {
        /// List the closed ones too
        #[arg(long)]
        all: bool,
        /// Only those about this player
        #[arg(long)]
        player: Option<String>,
        #[command(flatten)]
        paging: Paging,
    },
    /// Show a report with its copy of the chat
    Report {
        /// The report's id
        report: String,
    },
    /// Close a report
    Resolve {
        /// The report's id
        report: String,
        /// A note for other staff
        #[arg(long, default_value = "", hide_default_value = true, value_name = "TEXT")]
        note: String,
    },
    /// List what staff and the admin key have done, newest first
    Audit {
        /// Leave out what the admin key did
        #[arg(long)]
        staff_only: bool,
        /// Only what was done to this player
        #[arg(long)]
        player: Option<String>,
        #[command(flatten)]
        paging: Paging,
    },
}

impl Task {
    pub async fn run(self, server: &Connection) -> Result<(), StartError> {
        match self {
            Self::Reports { all, player, paging } => {
                let (open, player_id) = ((!all).then_some(true), players::filter(server, player).await?);
                let page = server
                    .call(v1::ListReportsRequest { open, player_id, page_token: paging.after, page_size: 0 })
                    .await?;
                let row = |it: v1::Report| {
                    let state = if it.resolve_time.is_some() { "closed" } else { "open" }.to_owned();
                    [it.id, time(it.create_time), state, it.reason, it.player_id, it.player_name]
                };
                table(["ID", "MADE", "STATE", "REASON", "PLAYER", "NAME"], page.reports.into_iter().map(row))?;
                mention_more(&page.next_page_token);
                Ok(())
            }
            Self::Report { report } => {
                let it = server.call(v1::GetReportRequest { report_id: report }).await?.report.unwrap_or_default();
                print(&format!("Player:   {} ({})", it.player_name, it.player_id))?;
                print(&format!("Reporter: {}, at {}", it.reporter_id, time(it.create_time)))?;
                print(&format!("Game:     {}", if it.game_id.is_empty() { "none" } else { &it.game_id }))?;
                print(&format!("Reason:   {}", it.reason))?;
                print(&format!("Text:     {}", it.text))?;
                if it.resolve_time.is_some() {
                    print(&format!(
                        "Closed:   by {}, at {}. {}",
                        it.resolver_id,
                        time(it.resolve_time),
                        it.resolution
                    ))?;
                }
                show_chat(it.chat)
            }
            Self::Resolve { report, note } => {
                let request = v1::ResolveReportRequest { report_id: report, resolution: note, ..Default::default() };
                print(&format!("Closed the report {}.", server.call(request).await?.report.unwrap_or_default().id))
            }
            Self::Audit { staff_only, player, paging } => {
                let (player_id, page_token) = (players::filter(server, player).await?, paging.after);
                let page = server
                    .call(v1::ListAuditEntriesRequest { staff_only, player_id, page_token, ..Default::default() })
                    .await?;
                table(["TIME", "ACTOR", "ACTION", "OUTCOME", "DETAILS"], page.entries.into_iter().map(audit_row))?;
                mention_more(&page.next_page_token);
                Ok(())
            }
        }
    }
}

fn audit_row(it: v1::AuditEntry) -> [String; 5] {
    let subjects = [("playerId".to_owned(), it.player_id), ("gameId".to_owned(), it.game_id)];
    let details = subjects.into_iter().chain(std::collections::BTreeMap::from_iter(it.details));
    let details = details.filter(|(_, value)| !value.is_empty()).map(|(name, value)| format!("{name}={value:?}"));
    let outcome = if it.outcome.is_empty() { "unknown".to_owned() } else { it.outcome };
    [time(it.time), it.actor_id, it.action, outcome, Vec::from_iter(details).join(" ")]
}
