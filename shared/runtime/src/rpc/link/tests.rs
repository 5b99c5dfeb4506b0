use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use tokio::net::TcpListener;
use tonic::Status;
use turnhall_testkit::until;

use super::{Link, WINDOW, cost};
use crate::auth::{Secret, ServiceToken};
use crate::listener::{Audience, serve};
use crate::rpc::{Answer, Call, Format, Head, Method, Port, Replies, Service, private_routes};
use crate::{Lifecycle, Reason};

const MESSAGE: &[u8] = &[7; 1000];

/// Echoes a request, or for `stream` sends messages for ever.
struct Server {
    connection: tonic::transport::Channel,
    lifecycle: Lifecycle,
    /// How many messages have been made. Each open stream holds a reference.
    made: Arc<AtomicUsize>,
}

fn token(letter: &str) -> ServiceToken {
    ServiceToken::new(&Secret::new(&letter.repeat(32)).unwrap())
}

impl Server {
    async fn start() -> Self {
        let (listener, lifecycle) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), Lifecycle::default());
        let url = format!("http://{}", listener.local_addr().unwrap());
        let made = Arc::<AtomicUsize>::default();
        let counter = Arc::downgrade(&made);
        let port = Port::new(move |call: Call| {
            let made = counter.upgrade().unwrap();
            let endless = stream::repeat_with(move || Ok((made.fetch_add(1, Relaxed), MESSAGE.into()).1));
            std::future::ready(match &*call.request {
                b"stream" => Ok(Answer::Stream(endless.boxed())),
                b"refuse" => Err(Reason::StaleMove.because("no")),
                _ => Ok(Answer::Reply(call.request)),
            })
        });
        let routes = private_routes([(Service::GameEngine, port)].into(), &token("a"), &lifecycle);
        serve(listener, routes, Audience::Services, &lifecycle);
        Self { connection: tonic::transport::Endpoint::from_shared(url).unwrap().connect_lazy(), lifecycle, made }
    }

    async fn link(&self, letter: &str) -> Result<Arc<Link>, Status> {
        Link::open(self.connection.clone(), token(letter).header().parse().unwrap()).await
    }
}

async fn call(link: &Arc<Link>, request: impl Into<Bytes>) -> Result<Answer, Status> {
    let method = Method::named("turnhall.v1.GameService/GetGame");
    link.clone().call(&Call::new(method, Head::new(None), request.into(), Format::Json)).await.ok().unwrap()
}

async fn open_stream(link: &Arc<Link>) -> Replies<Bytes> {
    let Ok(Answer::Stream(messages)) = call(link, "stream").await else { panic!("no stream opened") };
    messages
}

async fn assert_echoes(link: &Arc<Link>, text: String) {
    assert!(matches!(call(link, text.clone()).await, Ok(Answer::Reply(reply)) if reply == text));
}

#[tokio::test]
async fn a_link_needs_the_service_token_and_gives_each_call_its_own_answer() {
    let server = Server::start().await;
    assert_eq!(server.link("b").await.err().and_then(|status| Reason::of(&status)), Some(Reason::TokenInvalid));
    let link = server.link("a").await.unwrap();
    let texts = (0..500).map(|number| number.to_string()).chain(["x".repeat(5 << 20)]);
    futures_util::future::join_all(texts.map(|text| assert_echoes(&link, text))).await;
    assert_eq!(call(&link, "refuse").await.err().and_then(|status| Reason::of(&status)), Some(Reason::StaleMove));
}

#[tokio::test]
async fn a_stream_that_is_not_read_stops_at_its_window_and_holds_up_no_other_call() {
    let server = Server::start().await;
    let link = server.link("a").await.unwrap();
    let mut messages = open_stream(&link).await;
    // One more waits for credit.
    let fitting = (WINDOW / cost(MESSAGE)) as usize + 1;
    until("the window to fill", async || server.made.load(Relaxed) >= fitting).await;
    assert_echoes(&link, "meanwhile".into()).await;
    assert_eq!(server.made.load(Relaxed), fitting);

    assert_eq!(messages.by_ref().take(1000).filter(|it| std::future::ready(it.is_ok())).count().await, 1000);
    drop(messages);
    until("the stream to be cancelled", async || Arc::strong_count(&server.made) == 1).await;
}

#[tokio::test]
async fn a_stream_ends_resumably_whether_its_service_shuts_down_or_dies() {
    for (is_polite, reason) in [(true, Reason::ShuttingDown), (false, Reason::Unavailable)] {
        let server = Server::start().await;
        let link = server.link("a").await.unwrap();
        let messages = open_stream(&link).await;
        if is_polite {
            server.lifecycle.shut_down(Duration::MAX).await
        } else {
            server.lifecycle.abort()
        }
        let end = messages.filter_map(|message| std::future::ready(message.err())).next().await.unwrap();
        assert!([Some(reason), Some(Reason::ShuttingDown)].contains(&Reason::of(&end)) && !link.takes_calls(), "{end}");
    }
}
