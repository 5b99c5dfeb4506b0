//! Accounts, standings, notifications and moderation.

pub mod admin_command;
mod callers;
mod deletion;
mod moderation;
mod names;
mod notifications;
mod profile;
pub mod repeats;
mod schemathesis;
mod sdk;
mod sign_in;
pub mod site;
mod standings;
mod tokens;
