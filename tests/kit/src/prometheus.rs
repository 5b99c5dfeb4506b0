use std::net::{SocketAddr, TcpStream};
use std::path::Path;

use tempfile::TempDir;

use crate::Port;
use crate::process::Process;

/// A Prometheus that scrapes its targets as the job `turnhall`, and evaluates its rules, once a second.
pub struct Prometheus {
    _process: Process,
    port: Port,
    _folder: TempDir,
}

impl Prometheus {
    pub fn start(targets: &[SocketAddr], rules: &Path) -> Self {
        let (port, folder) = (Port::reserve(), TempDir::new().unwrap());
        let targets: Vec<_> = targets.iter().map(SocketAddr::to_string).collect();
        let settings = format!(
            "global: {{ scrape_interval: 1s, evaluation_interval: 1s }}\n\
             rule_files: [{rules:?}]\n\
             scrape_configs: [{{ job_name: turnhall, static_configs: [{{ targets: {targets:?} }}] }}]\n"
        );
        std::fs::write(folder.path().join("prometheus.yaml"), settings).unwrap();
        let mut command = Process::command("prometheus".as_ref(), "KILL");
        command.args(["--config.file=prometheus.yaml", "--storage.tsdb.path=data"]).current_dir(&folder);
        command.arg(format!("--web.listen-address={}", port.address()));
        let process =
            Process::start(&mut command, &folder.path().join("log"), || TcpStream::connect(port.address()).is_ok());
        Self { _process: process, port, _folder: folder }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.port.address())
    }
}
