//! Shows the engines that players can reach them. They enforce no deadline past the last such sign.

use std::time::Duration;

use tonic::{Request, Status};
use turnhall_proto::internal::v1::PulseRequest;
use turnhall_runtime::Context;

const PAUSE: Duration = Duration::from_millis(400);
/// Short, so that an engine which has frozen does not look like an outage of them all.
const TIMEOUT: Duration = Duration::from_secs(1);

/// Sends one pulse, which ends any outage before players are served, and keeps on for as long as the server runs.
pub async fn keep_pulse(context: &Context) {
    // If it fails, so will the next, which is logged.
    let _ = pulse(context.clone()).await;
    context.lifecycle.repeat("the pulse", PAUSE, context.clone(), pulse);
}

async fn pulse(context: Context) -> Result<(), Status> {
    // A gateway that is shutting down takes no more players.
    if !context.lifecycle.is_stopping() {
        let mut request = Request::new(PulseRequest {});
        request.set_timeout(TIMEOUT);
        context.peers.game_engine().pulse(request).await?;
    }
    Ok(())
}
