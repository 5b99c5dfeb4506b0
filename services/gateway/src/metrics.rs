//! How full the gateway is.

use std::convert::Infallible;

use metrics::gauge;
use turnhall_runtime::listener;
use turnhall_runtime::telemetry::prometheus::poll;

use crate::dispatch::Dispatcher;

pub fn keep(dispatcher: &Dispatcher) {
    let settings = dispatcher.settings();
    gauge!(description: "The most public connections", "turnhall_max_connections")
        .set(settings.connections.in_all as f64);
    gauge!(description: "The most open streams", "turnhall_max_streams").set(settings.streams.in_all as f64);
    let gauges = [listener::connections("public"), gauge!(description: "Open streams", "turnhall_streams")];
    poll(dispatcher.lifecycle(), gauges, dispatcher.clone(), async |dispatcher: Dispatcher| {
        let guard = dispatcher.guard();
        Ok::<_, Infallible>([guard.connections.held() as f64, guard.streams.held() as f64])
    });
}
