//! Turnhall's gRPC contracts and the code generated from them.
//!
//! This crate is internal to Turnhall. Clients get the [`v1`] types from `turnhall-sdk`.

// The generated oneofs hold whole messages.
#![allow(clippy::large_enum_variant)]

pub mod codec;
mod json;
mod off_thread;
pub mod server;

pub use off_thread::off_thread;
use server::Contract;

/// The public API.
pub mod v1 {
    tonic::include_proto!("turnhall.v1");
    tonic::include_proto!("turnhall.v1.servers");
}

/// What the services say to each other. The gateway never routes it.
pub mod internal {
    pub mod v1 {
        tonic::include_proto!("turnhall.internal.v1");
        tonic::include_proto!("turnhall.internal.v1.servers");
    }
}

/// Every RPC, public or internal, sorted by name.
pub const METHODS: &[Contract] = include!(concat!(env!("OUT_DIR"), "/methods.rs"));

/// The public API as an encoded `FileDescriptorSet`, with its comments and imports.
pub const PUBLIC_DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/public_descriptors.bin"));
