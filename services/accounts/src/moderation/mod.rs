//! What staff work with.

mod audit;
mod reports;
mod roles;
mod sanctions;

pub use audit::AuditLog;
pub use reports::Reports;
pub use roles::Roles;
pub use sanctions::Sanctions;
