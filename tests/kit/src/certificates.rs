use std::path::{Path, PathBuf};
use std::process::Command;

use crate::process::run;

/// A new certificate authority, and a certificate from it for `localhost` and `127.0.0.1`. All are PEM files.
pub struct Certificates {
    pub authority: PathBuf,
    pub certificate: PathBuf,
    pub key: PathBuf,
}

impl Certificates {
    pub fn create(folder: &Path) -> Self {
        let issue = |arguments: &str| {
            let common = "req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1";
            let arguments = common.split_whitespace().chain(arguments.split_whitespace());
            run(Command::new("openssl").args(arguments).current_dir(folder));
        };
        issue("-subj /CN=turnhall-test-authority -keyout authority.key -out authority.pem");
        issue(
            "-subj /CN=localhost -keyout server.key -out server.pem -CA authority.pem -CAkey authority.key \
             -addext basicConstraints=critical,CA:FALSE -addext subjectAltName=DNS:localhost,IP:127.0.0.1",
        );
        let [authority, certificate, key] = ["authority.pem", "server.pem", "server.key"].map(|file| folder.join(file));
        Self { authority, certificate, key }
    }
}
