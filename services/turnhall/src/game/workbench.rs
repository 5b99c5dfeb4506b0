//! The routes behind the workbench's page. They see the script that is being written, and no game of the server's.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::{Value, json};
use tokio::sync::watch;
use turnhall_domain::script::Manifest;
use turnhall_script::{Instance, Pool, Script};

use super::rehearsal::{self, Request};

const LONGEST_POLL: Duration = Duration::from_secs(20);

#[derive(Clone, Default)]
pub struct Workbench {
    pool: Pool,
    saved: watch::Sender<Saved>,
}

#[derive(Default)]
struct Saved {
    revision: u64,
    /// The last save that loaded, even if it failed its check.
    game: Option<Arc<(Script, Manifest)>>,
    problem: Option<String>,
}

impl Workbench {
    pub fn routes(&self) -> Router {
        Router::new()
            .route("/workbench/api/game", get(game))
            .route("/workbench/api/play", post(|State(it): State<Self>, body| it.rehearse(body, rehearsal::play)))
            .route("/workbench/api/bot", post(|State(it): State<Self>, body| it.rehearse(body, rehearsal::ask_bot)))
            .with_state(self.clone())
    }

    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// Tells the page of a save, or with no `script` only of a problem.
    pub async fn show(&self, script: Option<&Script>, problem: Option<String>) {
        let mut loaded = None;
        if let Some(script) = script.cloned() {
            let (hash, load) =
                (script.hash(), move || Some((script.clone(), Instance::load(&script, false).ok()?.manifest)));
            loaded = self.pool.run(&hash, "", load).await.ok().flatten().map(Arc::new);
        }
        self.saved.send_modify(|saved| {
            *saved = Saved { revision: saved.revision + 1, game: loaded.or(saved.game.take()), problem };
        });
    }

    async fn rehearse(self, body: Bytes, work: fn(&Script, &Manifest, Request) -> Value) -> Response {
        let request = match serde_json::from_slice(&body) {
            Ok(request) => request,
            Err(error) => return (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
        };
        let Some(game) = self.saved.borrow().game.clone() else {
            return (StatusCode::CONFLICT, "No save of the script has loaded yet.").into_response();
        };
        let (hash, file_name) = (game.0.hash(), game.0.file_name.clone());
        match self.pool.run(&hash, &String::from_utf8_lossy(&body), move || work(&game.0, &game.1, request)).await {
            Ok(answer) => reply(answer),
            Err(cause) => (StatusCode::UNPROCESSABLE_ENTITY, format!("{file_name}: {cause}.")).into_response(),
        }
    }
}

/// Waits for a revision other than the one in the query.
async fn game(State(workbench): State<Workbench>, uri: Uri) -> Response {
    let known = uri.query().and_then(|query| query.strip_prefix("after=")?.parse().ok());
    let mut saves = workbench.saved.subscribe();
    let _ = tokio::time::timeout(LONGEST_POLL, saves.wait_for(|saved| Some(saved.revision) != known)).await;
    let Saved { revision, game, problem } = &*saves.borrow();
    let game = game.as_deref().map(|(script, manifest)| {
        let mut shown = json!(manifest);
        shown["board"] = (*script.board).into();
        shown
    });
    reply(json!({"revision": revision, "problem": problem, "game": game}))
}

fn reply(body: Value) -> Response {
    ([(CONTENT_TYPE, "application/json")], body.to_string()).into_response()
}
