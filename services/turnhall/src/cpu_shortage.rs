//! Tells the deployment's other processes on this machine when bots are short of CPU, since they share its cores.

use std::time::Duration;

use turnhall_runtime::{Lifecycle, cpu};
use turnhall_store::live::Bus;

/// Well within the time for which a shortage is remembered.
const PAUSE: Duration = Duration::from_millis(500);

pub fn share(bus: Bus, lifecycle: &Lifecycle) {
    // Containers on one machine have the same. Other systems than Linux have none, and count as one machine.
    let machine = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    let topic = format!("cpu-shortage:{}", machine.trim());
    let subscription = bus.subscribe(topic.clone(), |_| cpu::note_shortage());
    lifecycle.spawn_helper(async move {
        let _subscription = subscription;
        loop {
            cpu::own_shortage().await;
            bus.publish(&topic, &[]);
            tokio::time::sleep(PAUSE).await;
        }
    });
}
