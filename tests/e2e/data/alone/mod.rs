//! A server that runs alone. These tests start their own, and so belong to the embedded pass alone.

mod backups;
mod bad_backups;
mod damage;
mod erasure;
mod health;
mod leftovers;
mod releases;
mod retention;
