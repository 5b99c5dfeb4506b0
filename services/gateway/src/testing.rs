//! A dispatcher whose services are one function.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use turnhall_runtime::auth::Verifier;
use turnhall_runtime::rpc::{self, Answer, Head, Port, Service};
use turnhall_runtime::{Clock, Lifecycle};

use crate::api::Api;
use crate::dispatch::{Call, Dispatcher};
use crate::encoding::Encoding;
use crate::guard::Guard;
use crate::holder::Holder;
use crate::settings::{Most, Settings};

pub fn address() -> Holder {
    Holder::address([192, 0, 2, 1].into())
}

/// A call that `answer` gives nothing for is never answered.
pub fn dispatcher(answer: impl Fn(rpc::Call) -> Option<Answer> + Send + Sync + 'static) -> Dispatcher {
    let services = Port::new(move |call| {
        let answer = answer(call);
        async {
            let Some(answer) = answer else { return std::future::pending().await };
            Ok(answer)
        }
    });
    dispatcher_of(services, "default")
}

pub fn dispatcher_of(services: Port, rate_limits: &str) -> Dispatcher {
    let (clock, services) = (Clock::manual(), Service::ALL.map(|_| services.clone()));
    let settings = Settings {
        rate_limits: rate_limits.parse().unwrap(),
        trusted_proxies: Default::default(),
        origins: "any".parse().unwrap(),
        switched_off: Vec::new(),
        tls: None,
        connections: Most::new(1000, 1000),
        streams: Most::new(100_000, 1000),
        handshake_timeout: Duration::from_secs(10),
        client_timeout: Duration::from_secs(60),
    };
    let guard = Guard::new(&settings, clock.clone(), Default::default(), false);
    let (verifier, pulse) = (Verifier::new(&[], clock.clone()), crate::Pulse::new(clock));
    Dispatcher::new(Api::load().unwrap(), services, Lifecycle::default(), verifier, guard, pulse, settings)
}

pub fn call(dispatcher: &Dispatcher, method: &str, json: &str) -> Call {
    let (rpc, head) = (dispatcher.api().find(&format!("turnhall.v1.{method}")).unwrap().clone(), Head::new(None));
    Call { rpc, address: address(), head, message: json.to_owned().into(), encoding: Encoding::Json(Vec::new()) }
}

/// An empty reply, or a stream that stays open and sends nothing.
pub fn nothing_for(call: &rpc::Call) -> Answer {
    if call.method.contract().streams { Answer::Stream(stream::pending().boxed()) } else { Answer::Reply("{}".into()) }
}
