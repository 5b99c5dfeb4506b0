//! `turnhall play`, offline or on a server.

use turnhall_domain::registry::Registry;

use crate::error::Result;
use crate::options::Options;
use crate::screen::Screen;
use crate::{offline, online};

pub fn run(options: &Options, registry: &Registry, screen: &mut Screen) -> Result {
    match &options.online.server {
        Some(address) => online::run(address, options, registry, screen),
        None => offline::run(options, registry, screen),
    }
}
