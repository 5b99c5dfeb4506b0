//! A webhook's receiver on loopback. The path of a request says how it is answered.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::extract::State;
use axum::response::{IntoResponse, Redirect, Response};
use bytes::Bytes;
use futures_util::stream;
use http::{HeaderMap, StatusCode, Uri};
use tokio::net::TcpListener;

use crate::harness::eventually;

#[derive(Clone)]
pub struct Delivery {
    pub path: String,
    pub headers: HeaderMap,
    pub body: Bytes,
}

pub struct Receiver {
    address: SocketAddr,
    deliveries: Mutex<Vec<Delivery>>,
    /// Until then, `/broken` fails.
    pub is_mended: AtomicBool,
}

impl Receiver {
    pub async fn start() -> Arc<Self> {
        let port = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let receiver = Arc::new(Self {
            address: port.local_addr().unwrap(),
            deliveries: Mutex::default(),
            is_mended: false.into(),
        });
        let routes = axum::Router::new().fallback(answer).with_state(receiver.clone());
        tokio::spawn(async { axum::serve(port, routes).await });
        receiver
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn at(&self, path: &str) -> Vec<Delivery> {
        self.deliveries.lock().unwrap().iter().filter(|delivery| delivery.path == path).cloned().collect()
    }

    pub async fn await_at(&self, path: &str, count: usize) -> Vec<Delivery> {
        eventually(&format!("{count} at {path}"), async || Some(self.at(path)).filter(|all| all.len() >= count)).await
    }
}

async fn answer(State(receiver): State<Arc<Receiver>>, uri: Uri, headers: HeaderMap, body: Bytes) -> Response {
    receiver.deliveries.lock().unwrap().push(Delivery { path: uri.path().to_owned(), headers, body });
    match uri.path() {
        "/broken" if !receiver.is_mended.load(Relaxed) => StatusCode::BAD_GATEWAY.into_response(),
        "/hangs" => std::future::pending().await,
        "/moved" => Redirect::temporary(&receiver.url("/target")).into_response(),
        "/endless" => {
            Body::from_stream(stream::repeat(Ok::<_, Infallible>(Bytes::from(vec![0; 1000])))).into_response()
        }
        _ => StatusCode::NO_CONTENT.into_response(),
    }
}
