//! The built web client. It is committed, so that building the server needs neither Node nor a WebAssembly toolchain.
//!
//! This crate is internal to Turnhall.

/// Each file's path in a URL, and its content, gzipped.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
