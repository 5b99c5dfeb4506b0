//! The one way from any transport to a service.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::TryStreamExt;
use tonic::Status;
use turnhall_domain::time::Moment;
use turnhall_runtime::auth::Verifier;
use turnhall_runtime::rpc::{
    self, Answer, Format, Head, Inbound, Port, Replies, Service, authenticate, has_players_token,
};
use turnhall_runtime::{Lifecycle, error};

use crate::api::{Api, Rpc};
use crate::encoding::Encoding;
use crate::guard::Guard;
use crate::holder::Holder;
use crate::pulse::Pulse;
use crate::rates::Rule;
use crate::request::{self, Request};
use crate::settings::Settings;
use crate::shedder::{self, Refusal, Shedder};

const LARGEST_REPLY: usize = 16 * 1024 * 1024;
/// Larger, since JSON spells out names and default values.
const LARGEST_JSON_REPLY: usize = 4 * LARGEST_REPLY;
const KILOBYTE: usize = 1000;
/// A stream's bytes are counted once this many have been sent, so that an ordinary event takes no lock.
const STREAM_COUNTING_STEP: usize = 16 * KILOBYTE;

/// Each service's port, in the order of [`Service::ALL`].
pub type Services = [Port; Service::ALL.len()];

/// A request as its transport received it.
pub struct Call {
    pub rpc: Arc<Rpc>,
    pub address: Holder,
    pub head: Head,
    pub message: Bytes,
    pub encoding: Encoding,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Dispatcher(Arc<Shared>);

struct Shared {
    api: Api,
    inbound: Inbound,
    services: Services,
    lifecycle: Lifecycle,
    verifier: Verifier,
    guard: Guard,
    shedder: Shedder,
    pulse: Pulse,
    settings: Settings,
}

impl Dispatcher {
    pub fn new(
        api: Api,
        services: Services,
        lifecycle: Lifecycle,
        verifier: Verifier,
        guard: Guard,
        pulse: Pulse,
        settings: Settings,
    ) -> Self {
        let (inbound, shedder) = (Inbound::at_gateway(), Shedder::new(&api));
        Self(Arc::new(Shared { api, inbound, services, lifecycle, verifier, guard, shedder, pulse, settings }))
    }

    pub fn api(&self) -> &Api {
        &self.0.api
    }

    pub fn lifecycle(&self) -> &Lifecycle {
        &self.0.lifecycle
    }

    pub fn guard(&self) -> &Guard {
        &self.0.guard
    }

    pub fn throttle(&self) -> &shedder::Throttle {
        &self.0.shedder.throttle
    }

    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Judges a token as a call that carried it would.
    pub fn check_token(&self, token: &str, address: &Holder) -> Result<(), Status> {
        let identity = self.0.verifier.verify(token).map_err(|refusal| self.guard().note_refusal(address, refusal))?;
        self.guard().check_session(&identity)
    }

    /// Refuses a call that the shedder has no room for, before anything else is spent on it.
    pub fn check_room(&self, rpc: &Rpc, bearer: impl FnOnce() -> shedder::Caller) -> Result<(), Refusal> {
        self.0.shedder.check(rpc, bearer).map_err(|refusal| self.refuse(rpc, refusal, None))
    }

    /// Whom the shedder charges for a call: its player, or its address if it has no valid token.
    pub fn load_bearer_of(&self, rpc: &Rpc, address: &Holder, head: &Head) -> shedder::Caller {
        let caller = authenticate(rpc.method, head, &self.0.verifier, None).unwrap_or_default();
        self.load_bearer(caller.player_id(), address)
    }

    /// The reply of a unary RPC, which `render` puts in its transport's form. It is answered even while the server is
    /// stopping.
    pub async fn unary(&self, call: &Call, render: impl FnOnce(Bytes) -> Bytes) -> Result<Bytes, Status> {
        let meter = self.meter(call)?;
        let Answer::Reply(reply) = self.answer(call).await? else { return Err(wrong_kind()) };
        if let Some(keys) = &meter {
            self.guard().counters.count_many(keys, (call.message.len() + reply.len()).div_ceil(KILOBYTE) as u32);
        }
        if reply.len() > if call.encoding.of_replies() == Format::Protobuf { LARGEST_REPLY } else { LARGEST_JSON_REPLY }
        {
            return Err(error::explained(Status::out_of_range("the reply is too large")));
        }
        // A write has happened by the time that its reply is known, so only a read can be refused for its size.
        match call.rpc.only_reads() {
            true => self.guard().reply_bytes.carry(&call.address, render(reply)),
            false => Ok(render(reply)),
        }
    }

    /// The encoded replies of a streaming RPC, which end at the first error.
    pub async fn stream(&self, call: &Call) -> Result<Replies<Bytes>, Status> {
        let meter = self.meter(call)?;
        let Answer::Stream(replies) = self.answer(call).await? else { return Err(wrong_kind()) };
        let Some(keys) = meter else { return Ok(self.0.lifecycle.until_stopping(replies)) };
        let (dispatcher, mut uncounted) = (self.clone(), 0);
        Ok(self.0.lifecycle.until_stopping(replies.inspect_ok(move |reply| {
            uncounted += reply.len();
            if uncounted >= STREAM_COUNTING_STEP {
                dispatcher.guard().counters.count_many(&keys, (std::mem::take(&mut uncounted) / KILOBYTE) as u32);
            }
        })))
    }

    /// The counter that the call's kilobytes go to, if any. Refuses the call if that is over its limit.
    fn meter(&self, Call { rpc, address, .. }: &Call) -> Result<Option<[(Rule, Holder); 1]>, Status> {
        let rule = match () {
            _ if self.settings().rate_limits.is_off() => return Ok(None),
            // Anyone can become many guests, each with a quota, so the address has a limit too. The size of the request
            // and its reply estimates what is stored.
            _ if rpc.stores() => Rule::StorageAddress,
            _ if rpc.only_reads() => Rule::ReadAddress,
            _ => return Ok(None),
        };
        let keys = [(rule, address.clone())];
        self.guard().counters.check(&keys).map(|()| Some(keys))
    }

    async fn answer(&self, call: &Call) -> Result<Answer, Status> {
        self.check_room(&call.rpc, || self.load_bearer_of(&call.rpc, &call.address, &call.head))?;
        let a_move = call.rpc.is_move.then(|| self.0.pulse.receive_move());
        let arrival = a_move.as_ref().map(|a_move| a_move.began);
        let _held = self.guard().request_bytes.carry(&call.address, call.message.clone())?;
        let forward = async {
            // Staff use their own tokens, so someone guessing the admin key from their address must not lock them out.
            match call.rpc.is_admin() && !has_players_token(&call.head, &self.0.verifier) {
                true => Box::pin(self.guard().limit_guesses(&call.address, self.forward(call, arrival))).await,
                false => self.forward(call, arrival).await,
            }
        };
        let answer = self.0.inbound.run(call.rpc.method, &call.head, forward).await;
        answer.map_err(|refusal| self.guard().note_refusal(&call.address, error::explained(refusal)))
    }

    /// Checks the caller and the request, and hands the call to its service once the shedder has a place for it.
    async fn forward(&self, call: &Call, arrival: Option<Moment>) -> Result<Answer, Status> {
        let Shared { verifier, guard, shedder, services, settings, .. } = &*self.0;
        let Call { rpc, head, address, .. } = call;
        let caller = authenticate(rpc.method, head, verifier, None)?;
        let lease = guard.judge(rpc, address, caller.player_id().map(|_| caller.identity()).transpose()?)?;
        let bearer = self.load_bearer(caller.player_id(), address);
        let admitted =
            shedder.admit(rpc, &bearer, call.message.len()).await.map_err(|it| self.refuse(rpc, it, arrival))?;
        let Request { protobuf, affinity } = request::read(rpc, &call.message, &call.encoding).await?;
        for switch in
            rpc.route.iter().flat_map(|route| route.switches).flatten().filter(|it| settings.switched_off.contains(it))
        {
            switch.refuse(&protobuf)?;
        }
        // The inflated size counts against the cap too.
        let is_inflated = matches!(call.encoding, Encoding::GzippedProtobuf);
        let protobuf = if is_inflated { guard.request_bytes.carry(address, protobuf)? } else { protobuf };
        let forwarded = rpc::Call {
            caller: Some(caller),
            arrival,
            // Accounts uses the address to count wrong passwords, and a worker to share its threads among callers with
            // no token. Leaving it out tells accounts and matchmaking that limits are off.
            address: (rpc.service == Service::AiWorker
                || matches!(rpc.service, Service::Accounts | Service::Matchmaking) && !settings.rate_limits.is_off())
            .then(|| address.to_string()),
            affinity,
            ..rpc::Call::new(rpc.method, head.clone(), protobuf, call.encoding.of_replies())
        };
        let answer = std::pin::pin!(services[rpc.service as usize].call(forwarded));
        let is_light_move = admitted.is_light_move();
        let answer = admitted.run(answer).await;
        // Report the outage here, since pulses may still succeed: on a full disk, a pulse fits in an existing page.
        if is_light_move && answer.as_ref().is_err_and(error::is_outage) {
            self.0.pulse.excuse_refused_move(arrival);
        }
        Ok(match (answer?, lease) {
            (Answer::Stream(replies), Some(lease)) => Answer::Stream(lease.bind(replies)),
            (answer, _) => answer,
        })
    }

    fn load_bearer(&self, player_id: Option<&str>, address: &Holder) -> shedder::Caller {
        let Some(id) = player_id else { return shedder::Caller { holder: address.clone(), address: None } };
        // With limits off, every player may have the same address, as in a load test.
        let address = (!self.settings().rate_limits.is_off()).then(|| address.clone());
        shedder::Caller { holder: Holder::Player(id.into()), address }
    }

    fn refuse(&self, rpc: &Rpc, refusal: Refusal, arrival: Option<Moment>) -> Refusal {
        if rpc.is_move && refusal == Refusal::Server {
            self.0.pulse.excuse_refused_move(arrival);
        }
        refusal
    }
}

fn wrong_kind() -> Status {
    error::internal("a service mixed up a reply and a stream")
}

#[cfg(test)]
mod tests {
    use std::convert::identity;

    use futures_util::{StreamExt, stream};
    use turnhall_runtime::Reason;

    use super::*;
    use crate::testing::{call, dispatcher, dispatcher_of};

    const GET_GAME: &str = "GameService/GetGame";

    #[tokio::test]
    async fn a_call_about_a_game_has_that_games_affinity() {
        let dispatcher = dispatcher(|call| Some(Answer::Reply(format!("{:?}", call.affinity).into())));
        for (json, affinity) in [(r#"{"gameId": "g1"}"#, Some(rpc::affinity_of(b"g1"))), ("{}", None)] {
            let reply = dispatcher.unary(&call(&dispatcher, GET_GAME, json), identity).await;
            assert_eq!(reply.unwrap(), format!("{affinity:?}"));
        }
    }

    #[tokio::test]
    async fn only_a_move_carries_its_arrival() {
        let dispatcher = dispatcher(|call| Some(Answer::Reply(call.arrival.is_some().to_string().into())));
        for (method, is_stamped) in [("GameService/MakeMove", "true"), (GET_GAME, "false")] {
            assert_eq!(dispatcher.unary(&call(&dispatcher, method, "{}"), identity).await.unwrap(), is_stamped);
        }
    }

    #[tokio::test]
    async fn a_move_that_meets_an_outage_is_trouble_and_no_other_failure_is() {
        let down = || Reason::Unavailable.because("The disk is full.");
        for (method, failure, is_trouble) in [
            ("GameService/MakeMove", down(), true),
            ("GameService/MakeMove", error::of_one_game(Reason::Unavailable, "Its rules are gone."), false),
            ("GameService/MakeMove", Reason::NotYourTurn.because("Wait."), false),
            (GET_GAME, down(), false),
        ] {
            let dispatcher = dispatcher_of(Port::new(move |_| std::future::ready(Err(failure.clone()))), "default");
            dispatcher.unary(&call(&dispatcher, method, "{}"), identity).await.unwrap_err();
            assert_eq!(dispatcher.0.pulse.report(false).1.trouble_time.is_some(), is_trouble);
        }
    }

    #[tokio::test]
    async fn requests_and_replies_pass_up_to_their_limits_and_no_further() {
        let largest_request = crate::routing::DEFAULT_REQUEST_LIMIT;
        for (request_size, reply_size, refusal) in [
            (largest_request, LARGEST_JSON_REPLY, None),
            (largest_request + 1, 0, Some(Reason::MessageTooLarge)),
            (2, LARGEST_JSON_REPLY + 1, Some(Reason::MessageTooLarge)),
        ] {
            let dispatcher = dispatcher(move |_| Some(Answer::Reply(vec![0; reply_size].into())));
            let call = call(&dispatcher, GET_GAME, &format!("{{{}}}", " ".repeat(request_size - 2)));
            let outcome = dispatcher.unary(&call, identity).await;
            assert_eq!(outcome.err().map(|status| Reason::of(&status).unwrap()), refusal);
        }
    }

    #[tokio::test]
    async fn reads_and_streams_count_by_their_size_and_moves_go_on() {
        let dispatcher = dispatcher(|call| {
            let part = Bytes::from(vec![0; 10_000]);
            Some(match call.method.contract().streams {
                true => Answer::Stream(stream::repeat(Ok(part)).take(9000).boxed()),
                false => Answer::Reply(part.repeat(100).into()),
            })
        });
        let ask = async |method| dispatcher.unary(&call(&dispatcher, method, "{}"), identity).await.map(drop);
        let watch = async || dispatcher.stream(&call(&dispatcher, "GameService/WatchGame", "{}")).await;
        assert_eq!(watch().await.unwrap().count().await, 9000);
        for _ in 0..10 {
            ask(GET_GAME).await.unwrap();
        }
        for refused in [ask(GET_GAME).await, watch().await.map(drop)] {
            assert_eq!(Reason::of(&refused.unwrap_err()), Some(Reason::RateLimited));
        }
        ask("GameService/MakeMove").await.unwrap();
    }

    #[tokio::test]
    async fn an_address_that_leaves_large_replies_unread_gets_no_more_of_them() {
        let dispatcher = dispatcher(|_| Some(Answer::Reply(vec![0; LARGEST_REPLY].into())));
        let read = async || dispatcher.unary(&call(&dispatcher, GET_GAME, "{}"), identity).await;
        let mut unread = Vec::new();
        for _ in 0..4 {
            unread.push(read().await.unwrap());
        }
        assert_eq!(read().await.err().and_then(|status| Reason::of(&status)), Some(Reason::Overloaded));
        unread.pop();
        assert!(read().await.is_ok());
    }
}
