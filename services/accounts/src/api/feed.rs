//! The RPCs of the feed and its webhooks.

use futures_util::TryStreamExt;
use tonic::{Request, Response, Status};
use turnhall_proto::v1::feed_admin_service_server::FeedAdminService;
use turnhall_proto::v1::*;
use turnhall_runtime::error::invalid_field;
use turnhall_runtime::paging::Page;
use turnhall_runtime::rpc::{Replies, Reply, with_heartbeats};
use turnhall_runtime::wire;

use super::{Api, admin_key_of};
use crate::error::Error;
use crate::feed::{FeedReader, Numbered, events};

const USUAL_PAGE: usize = 100;
const LARGEST_PAGE: usize = 1000;

impl Api {
    /// Refuses the request while the feed is off, so that a backend does not wait for events that will never come.
    fn read_types(&self, types: &[String]) -> Result<Vec<String>, Error> {
        self.accounts.feed_writer.retention.ok_or(Error::FeedOff)?;
        events::read_types(types)
    }
}

fn unnumbered(events: Vec<Numbered>) -> Vec<FeedEvent> {
    events.into_iter().map(|(_, event)| event).collect()
}

#[tonic::async_trait]
impl FeedAdminService for Api {
    async fn list_events(&self, request: Request<ListEventsRequest>) -> Reply<ListEventsResponse> {
        let ListEventsRequest { after, page_size, types } = request.into_inner();
        let size = match usize::try_from(page_size).map_err(|_| invalid_field("pageSize", "must not be negative"))? {
            0 => USUAL_PAGE,
            size => size.min(LARGEST_PAGE),
        };
        let (feed, types) = (&self.accounts.feed, self.read_types(&types)?);
        let (epoch, after) = feed.open_cursor(&after).await?;
        let page = feed.read(after, &types, size).await?;
        let cursor = FeedReader::cursor(&epoch, page.end);
        Ok(Response::new(ListEventsResponse { events: unnumbered(page.events), cursor, more: page.more }))
    }

    type WatchEventsStream = Replies<WatchEventsResponse>;

    async fn watch_events(&self, request: Request<WatchEventsRequest>) -> Reply<Self::WatchEventsStream> {
        let WatchEventsRequest { after, types } = request.into_inner();
        let (feed, types) = (self.accounts.feed.clone(), self.read_types(&types)?);
        let (mut tail, (epoch, mut after)) = (feed.follow(), feed.open_cursor(&after).await?);
        let pages = async_stream::try_stream! {
            loop {
                let page = feed.read(after, &types, USUAL_PAGE).await?;
                after = page.end;
                // Sent even without events, so that the cursor of a stream of rare types never falls behind the
                // retention.
                yield WatchEventsResponse { events: unnumbered(page.events), cursor: FeedReader::cursor(&epoch, after) };
                if !page.more {
                    tail.next_after(after).await;
                }
            }
        };
        let pages = pages.map_err(|error: Error| Status::from(error));
        let replies = with_heartbeats(pages, WatchEventsResponse::default(), std::convert::identity);
        Ok(Response::new(self.context.lifecycle.until_stopping(replies)))
    }

    async fn create_webhook(&self, request: Request<CreateWebhookRequest>) -> Reply<CreateWebhookResponse> {
        let CreateWebhookRequest { url, types, request_id } = request.into_inner();
        let key = admin_key_of("create-webhook", "", &request_id)?;
        let (webhook, secret) = self.accounts.webhooks.create(&url, &self.read_types(&types)?, key).await?;
        Ok(Response::new(CreateWebhookResponse { webhook: Some(webhook), secret }))
    }

    async fn list_webhooks(&self, _: Request<ListWebhooksRequest>) -> Reply<ListWebhooksResponse> {
        Ok(Response::new(ListWebhooksResponse { webhooks: self.accounts.webhooks.list().await? }))
    }

    async fn delete_webhook(&self, request: Request<DeleteWebhookRequest>) -> Reply<DeleteWebhookResponse> {
        let DeleteWebhookRequest { webhook_id: id, request_id } = request.into_inner();
        self.accounts.webhooks.delete(&id, admin_key_of("delete-webhook", &id, &request_id)?).await?;
        Ok(Response::new(DeleteWebhookResponse {}))
    }

    async fn list_webhook_failures(
        &self,
        request: Request<ListWebhookFailuresRequest>,
    ) -> Reply<ListWebhookFailuresResponse> {
        let ListWebhookFailuresRequest { webhook_id, page_size, page_token } = request.into_inner();
        let page = Page::new(page_size, &page_token)?;
        let mut failures = self.accounts.webhooks.failures(&webhook_id, page.after_or(0)?, page.limit()).await?;
        let next_page_token = page.close(&mut failures, |(number, _)| number.to_string());
        let failures = failures.into_iter().map(|(_, failure)| failure).collect();
        Ok(Response::new(ListWebhookFailuresResponse { failures, next_page_token }))
    }

    async fn replay_webhook(&self, request: Request<ReplayWebhookRequest>) -> Reply<ReplayWebhookResponse> {
        let ReplayWebhookRequest { webhook_id: id, since, after, request_id } = request.into_inner();
        let after = match (since, after.as_str()) {
            (None, "") => None,
            (None, cursor) => Some(self.accounts.feed.open_cursor(cursor).await?.1),
            (Some(time), "") => Some(self.accounts.feed.number_before(wire::moment(time)).await.map_err(Error::from)?),
            _ => return Err(invalid_field("after", "cannot be given with `since`")),
        };
        let webhook = self.accounts.webhooks.replay(&id, after, admin_key_of("replay", &id, &request_id)?).await?;
        Ok(Response::new(ReplayWebhookResponse { webhook: Some(webhook) }))
    }
}
