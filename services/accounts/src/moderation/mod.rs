//! Moderation: roles, reports, sanctions and the audit log.

mod audit;
mod reports;
mod roles;
mod sanctions;

pub use audit::AuditLog;
pub use reports::Reports;
pub use roles::Roles;
pub use sanctions::Sanctions;
