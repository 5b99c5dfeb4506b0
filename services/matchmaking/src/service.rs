//! The RPC handlers, and the status of each error.

use std::sync::Arc;
use std::time::Duration;

use tonic::{Request, Response, Status};
use turnhall_domain::registry::Registry;
use turnhall_proto::internal::v1::internal_matchmaking_service_server::InternalMatchmakingService;
use turnhall_proto::internal::v1::{GetRatingRequest, RemoveFromQueuesRequest, RemoveFromQueuesResponse};
use turnhall_proto::v1::matchmaking_service_server::MatchmakingService;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::Caller;
use turnhall_runtime::error::explained;
use turnhall_runtime::rpc::{ClientAddress, Replies, Reply, with_heartbeats};
use turnhall_runtime::{Context, Reason, ids, wire};

use crate::error::Error;
use crate::pairing::Window;
use crate::request::{read_pool, read_wishes};
use crate::tickets::Tickets;
use crate::{convert, fair_play};

#[derive(Clone)]
pub struct Service {
    pub context: Context,
    pub registry: Registry,
    pub window: Window,
    pub abort_wait: Duration,
    pub tickets: Arc<Tickets>,
}

impl Service {
    fn shown(&self, ticket: crate::ticket::Ticket) -> Ticket {
        convert::ticket(ticket, &self.window, self.context.clock.now())
    }
}

#[tonic::async_trait]
impl MatchmakingService for Service {
    async fn join_queue(&self, request: Request<JoinQueueRequest>) -> Reply<JoinQueueResponse> {
        // With rate limits off, dodges earn no wait, since a load test gives up every match that it makes.
        let is_limited = request.extensions().get::<ClientAddress>().is_some();
        let (caller, request) = Caller::of(request);
        let player_id = caller.signed_in()?;
        let (pool, game_type) = read_pool(&request, &self.registry, &self.context.peers).await?;
        let wishes = read_wishes(&request, &game_type, &self.context.peers).await?;
        let request_id = ids::request_id(request.request_id)?;

        let rating_pool = if pool.queue.is_empty() { wire::rating_pool(&game_type) } else { pool.rating_pool.clone() };
        let rating = GetRatingRequest { player_id: player_id.to_owned(), rating_pool };
        let rating = self.context.peers.accounts().get_rating(rating).await.map_err(explained)?.into_inner();
        let wait = fair_play::wait_after(rating.dodge_count, self.abort_wait);
        let end = rating.dodge_time.filter(|_| is_limited && !wait.is_zero()).map(|time| wire::moment(time) + wait);
        if let Some(end) = end.filter(|&end| end > self.context.clock.now()) {
            return Err(Error::Cooldown(end).into());
        }
        let ticket = self.tickets.join(player_id, pool, rating.rating, wishes, request_id).await?;
        Ok(Response::new(JoinQueueResponse { ticket: Some(self.shown(ticket)) }))
    }

    async fn get_ticket(&self, request: Request<GetTicketRequest>) -> Reply<GetTicketResponse> {
        let (caller, request) = Caller::of(request);
        let ticket = self.tickets.read(caller.signed_in()?, &request.ticket_id).await?;
        Ok(Response::new(GetTicketResponse { ticket: Some(self.shown(ticket)) }))
    }

    async fn list_tickets(&self, request: Request<ListTicketsRequest>) -> Reply<ListTicketsResponse> {
        let tickets = self.tickets.list(Caller::of(request).0.signed_in()?).await?;
        Ok(Response::new(ListTicketsResponse { tickets: tickets.into_iter().map(|it| self.shown(it)).collect() }))
    }

    async fn leave_queue(&self, request: Request<LeaveQueueRequest>) -> Reply<LeaveQueueResponse> {
        let (caller, request) = Caller::of(request);
        let ticket = self.tickets.leave(caller.signed_in()?, &request.ticket_id).await?;
        Ok(Response::new(LeaveQueueResponse { ticket: Some(self.shown(ticket)) }))
    }

    type WatchTicketStream = Replies<WatchTicketResponse>;

    async fn watch_ticket(&self, request: Request<WatchTicketRequest>) -> Reply<Self::WatchTicketStream> {
        let (caller, WatchTicketRequest { ticket_id }) = Caller::of(request);
        let (service, player_id) = (self.clone(), caller.signed_in()?.to_owned());
        let changes = service.tickets.changes(&ticket_id);
        let mut ticket = service.tickets.read(&player_id, &ticket_id).await?;
        let updates = async_stream::try_stream! {
            let mut sent = None;
            loop {
                let ended = ticket.is_final();
                let shown = Some(service.shown(ticket.clone()));
                if shown != sent {
                    sent.clone_from(&shown);
                    yield shown;
                }
                if ended {
                    break;
                }
                changes.next().await;
                ticket = service.tickets.read_again(&player_id, ticket).await?;
            }
        };
        // A message with no ticket is the heartbeat.
        let replies = with_heartbeats(updates, None, |ticket: Option<Ticket>| WatchTicketResponse { ticket });
        Ok(Response::new(self.context.lifecycle.until_stopping(replies)))
    }
}

#[tonic::async_trait]
impl InternalMatchmakingService for Service {
    async fn remove_from_queues(&self, request: Request<RemoveFromQueuesRequest>) -> Reply<RemoveFromQueuesResponse> {
        self.tickets.cancel_all_of(request.into_inner().removals.into_iter().map(|removal| removal.player_id)).await?;
        Ok(Response::new(RemoveFromQueuesResponse {}))
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::TicketNotFound(_) => Reason::TicketNotFound.because(error),
            Error::AlreadyQueued { ref ticket_id, .. } => {
                Reason::AlreadyQueued.with_facts(&error, [("ticketId", ticket_id.clone())])
            }
            Error::Cooldown(end) => {
                Reason::QueueCooldown.with_facts(error, [("endTime", wire::timestamp(end).to_string())])
            }
            Error::GameNotReady => Reason::Unavailable.because(error),
            Error::Store(error) => error.failure().into(),
        }
    }
}
