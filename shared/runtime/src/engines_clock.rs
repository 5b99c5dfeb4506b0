//! The time for a process that has no database to ask: a gateway, which judges tokens by it, or an AI worker.

use std::time::{Duration, Instant};

use tonic::{Request, Status};
use turnhall_proto::internal::v1::GetTimeRequest;

use crate::{Context, wire};

const PAUSE: Duration = Duration::from_secs(1);
/// A slower answer would say little about the time.
const TIMEOUT: Duration = Duration::from_secs(1);

/// Sets the clock by an engine's, and keeps it so for as long as the server runs.
pub async fn follow_the_engines_clock(context: &Context) {
    // A failure needs no log here, since the next try fails too and logs why.
    let _ = ask(context.clone()).await;
    context.lifecycle.repeat("asking an engine for the time", PAUSE, context.clone(), ask);
}

async fn ask(context: Context) -> Result<(), Status> {
    let (mut request, asked) = (Request::new(GetTimeRequest {}), Instant::now());
    request.set_timeout(TIMEOUT);
    if let Some(time) = context.peers.game_engine().get_time(request).await?.into_inner().time {
        context.clock.follow(wire::moment(time), asked);
    }
    Ok(())
}
