//! The RPC handlers, and the status of each error.

use std::sync::Arc;

use tonic::{Request, Response, Status};
use turnhall_domain::bot_level::BotLevel;
use turnhall_proto::internal::v1::internal_matchmaking_service_server::InternalMatchmakingService;
use turnhall_proto::internal::v1::{GetRatingRequest, RemoveFromQueuesRequest, RemoveFromQueuesResponse};
use turnhall_proto::v1::matchmaking_service_server::MatchmakingService;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::Caller;
use turnhall_runtime::error::explained;
use turnhall_runtime::rpc::{Replies, Reply, with_heartbeats};
use turnhall_runtime::{Reason, ids, options, wire};

use crate::error::Error;
use crate::pool::Pool;
use crate::stand_in::StandIn;
use crate::{Matchmaking, convert};

pub struct Service(pub Arc<Matchmaking>);

impl Matchmaking {
    fn shown(&self, ticket: crate::ticket::Ticket) -> Ticket {
        convert::ticket(ticket, &self.parts.window, self.context.clock.now())
    }
}

#[tonic::async_trait]
impl MatchmakingService for Service {
    async fn join_queue(&self, request: Request<JoinQueueRequest>) -> Reply<JoinQueueResponse> {
        let (caller, request) = Caller::of(request);
        let player_id = caller.signed_in()?;
        let game_type = wire::read_game_type(&self.0.parts.registry, &request.game_type)?;
        let options = options::read(&game_type, request.options.as_ref(), request.rated)?;
        let time_control = wire::read_time_control(request.time_control)?;
        let pool = Pool { game_type: game_type.name().to_owned(), time_control, rated: request.rated, options };
        let stand_in = read_stand_in(&request)?;
        if stand_in.is_some() && game_type.has_free_form_moves() {
            return Err(Reason::InvalidSeats.because(turnhall_domain::game::Refusal::NoBots));
        }
        let request_id = ids::request_id(request.request_id)?;

        let rating = GetRatingRequest { player_id: player_id.to_owned(), rating_pool: wire::rating_pool(&game_type) };
        let rating = self.0.context.peers.accounts().get_rating(rating).await.map_err(explained)?.into_inner().rating;
        let ticket = self.0.join(player_id, pool, rating, stand_in, request_id).await?;
        Ok(Response::new(JoinQueueResponse { ticket: Some(self.0.shown(ticket)) }))
    }

    async fn get_ticket(&self, request: Request<GetTicketRequest>) -> Reply<GetTicketResponse> {
        let (caller, request) = Caller::of(request);
        let ticket = self.0.read(caller.signed_in()?, &request.ticket_id).await?;
        Ok(Response::new(GetTicketResponse { ticket: Some(self.0.shown(ticket)) }))
    }

    async fn leave_queue(&self, request: Request<LeaveQueueRequest>) -> Reply<LeaveQueueResponse> {
        let (caller, request) = Caller::of(request);
        let ticket = self.0.leave(caller.signed_in()?, &request.ticket_id).await?;
        Ok(Response::new(LeaveQueueResponse { ticket: Some(self.0.shown(ticket)) }))
    }

    type WatchTicketStream = Replies<WatchTicketResponse>;

    async fn watch_ticket(&self, request: Request<WatchTicketRequest>) -> Reply<Self::WatchTicketStream> {
        let (caller, WatchTicketRequest { ticket_id }) = Caller::of(request);
        let (matchmaking, player_id) = (self.0.clone(), caller.signed_in()?.to_owned());
        let changes = matchmaking.changes(&ticket_id);
        let mut ticket = matchmaking.read(&player_id, &ticket_id).await?;
        let updates = async_stream::try_stream! {
            let mut sent = None;
            loop {
                let ended = ticket.is_final();
                let shown = Some(matchmaking.shown(ticket.clone()));
                if shown != sent {
                    sent.clone_from(&shown);
                    yield shown;
                }
                if ended {
                    break;
                }
                changes.next().await;
                ticket = matchmaking.read_again(&player_id, ticket).await?;
            }
        };
        // A message with no ticket is the heartbeat.
        let replies = with_heartbeats(updates, None, |ticket: Option<Ticket>| WatchTicketResponse { ticket });
        Ok(Response::new(self.0.context.lifecycle.until_stopping(replies)))
    }
}

#[tonic::async_trait]
impl InternalMatchmakingService for Matchmaking {
    async fn remove_from_queues(&self, request: Request<RemoveFromQueuesRequest>) -> Reply<RemoveFromQueuesResponse> {
        self.cancel_tickets_of(request.into_inner().removals.into_iter().map(|removal| removal.player_id)).await?;
        Ok(Response::new(RemoveFromQueuesResponse {}))
    }
}

fn read_stand_in(request: &JoinQueueRequest) -> Result<Option<StandIn>, Status> {
    let level = if request.bot_level.is_empty() { BotLevel::Medium } else { wire::read_bot_level(&request.bot_level)? };
    request.bot_after.map(|after| Ok(StandIn { after: wire::read_duration("botAfter", after)?, level })).transpose()
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::TicketNotFound(_) => Reason::TicketNotFound.because(error),
            Error::AlreadyQueued { ref ticket_id, .. } => {
                Reason::AlreadyQueued.with_facts(&error, [("ticketId", ticket_id.clone())])
            }
            Error::GameNotReady => Reason::Unavailable.because(error),
            Error::Store(error) => error.failure().into(),
        }
    }
}
