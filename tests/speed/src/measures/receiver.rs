//! A webhook's receiver that only notes when each event arrives.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio::time::Instant;

/// When each event first came, by its id.
type Arrivals = Arc<Mutex<HashMap<String, Instant>>>;

pub struct Receiver {
    pub url: String,
    pub arrivals: Arrivals,
    _serving: JoinSet<()>,
}

impl Receiver {
    pub async fn start() -> Self {
        let (port, arrivals) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), Arrivals::default());
        let (url, mut serving) = (format!("http://{}/", port.local_addr().unwrap()), JoinSet::new());
        serving.spawn(serve(port, arrivals.clone()));
        Self { url, arrivals, _serving: serving }
    }
}

async fn serve(port: TcpListener, arrivals: Arrivals) {
    loop {
        let (socket, arrivals) = (port.accept().await.unwrap().0, arrivals.clone());
        let service = service_fn(move |request| answer(arrivals.clone(), request));
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(socket), service));
    }
}

async fn answer(arrivals: Arrivals, request: Request<Incoming>) -> Result<Response<String>, Infallible> {
    let id = request.headers()["webhook-id"].to_str().unwrap().to_owned();
    if request.into_body().collect().await.is_ok() {
        arrivals.lock().unwrap().entry(id).or_insert_with(Instant::now);
    }
    Ok(Response::default())
}
