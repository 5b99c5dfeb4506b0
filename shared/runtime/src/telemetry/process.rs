//! Prometheus's standard metrics of a process. They bypass the recorder, whose counters are whole numbers.

#[cfg(target_os = "linux")]
pub fn render() -> String {
    let process = metrics_process::collector::collect();
    let gauges = [
        ("resident_memory_bytes", "Resident memory", process.resident_memory_bytes),
        ("open_fds", "Open files and sockets", process.open_fds),
        ("max_fds", "The limit on open files and sockets", process.max_fds),
        ("threads", "Threads", process.threads),
        ("start_time_seconds", "When the process started, since 1970", process.start_time_seconds),
    ];
    let gauges = gauges.map(|(name, help, value)| (name, "gauge", help, value.map(|value| value as f64)));
    let cpu = ("cpu_seconds_total", "counter", "CPU time used", process.cpu_seconds_total);
    let lines = |(name, kind, help, value): (&str, &str, &str, Option<f64>)| {
        Some(format!("# HELP process_{name} {help}\n# TYPE process_{name} {kind}\nprocess_{name} {}\n", value?))
    };
    gauges.into_iter().chain([cpu]).filter_map(lines).collect()
}

/// Elsewhere, reading them would need libclang for the build.
#[cfg(not(target_os = "linux"))]
pub fn render() -> String {
    String::new()
}
