//! The commands on webhooks.

use clap::{Args, Subcommand};
use turnhall_sdk::v1;

use super::listing::{Paging, mention_more, table};
use crate::StartError;
use crate::access::Connection;
use crate::output::{print, time};

#[derive(Subcommand)]
pub enum Task {
    /// List the webhooks, with how far behind each is
    List,
    /// Add one, and print its secret. Needs the admin key
    Add {
        /// Where events are posted
        url: String,
        /// The types of events, separated by commas [default: all]
        #[arg(long, value_delimiter = ',')]
        types: Vec<String>,
    },
    /// List the events that one has not accepted
    Failures {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        paging: Paging,
    },
    /// Send those events again now
    Replay(Which),
    /// Delete one
    Delete(Which),
}

#[derive(Args)]
pub struct Which {
    /// The webhook's id
    webhook: String,
}

impl Task {
    pub async fn run(self, server: &Connection) -> Result<(), StartError> {
        let request_id = String::new();
        match self {
            Self::List => {
                let row = |it: v1::Webhook| {
                    [it.id, it.backlog.to_string(), it.failure_count.to_string(), it.url, it.last_error]
                };
                let webhooks = server.call(v1::ListWebhooksRequest {}).await?.webhooks;
                table(["ID", "BACKLOG", "FAILURES", "URL", "LAST ERROR"], webhooks.into_iter().map(row))
            }
            Self::Add { url, types } => {
                let reply = server.call(v1::CreateWebhookRequest { url, types, request_id }).await?;
                print(&format!(
                    "Added the webhook {}. Its secret is shown only this once:",
                    reply.webhook.unwrap_or_default().id
                ))?;
                print(&reply.secret)
            }
            Self::Failures { which, paging } => {
                let request = v1::ListWebhookFailuresRequest {
                    webhook_id: which.webhook,
                    page_token: paging.after,
                    page_size: 0,
                };
                let page = server.call(request).await?;
                let row = |it: v1::WebhookFailure| {
                    [it.event_id, it.r#type, it.attempts.to_string(), time(it.attempt_time), it.error]
                };
                table(["EVENT", "TYPE", "ATTEMPTS", "LAST", "ERROR"], page.failures.into_iter().map(row))?;
                mention_more(&page.next_page_token);
                Ok(())
            }
            Self::Replay(Which { webhook }) => {
                server.call(v1::ReplayWebhookRequest { webhook_id: webhook, ..Default::default() }).await?;
                print("Its failed events will be sent again.")
            }
            Self::Delete(Which { webhook }) => {
                server.call(v1::DeleteWebhookRequest { webhook_id: webhook, request_id }).await?;
                print("Deleted the webhook.")
            }
        }
    }
}
