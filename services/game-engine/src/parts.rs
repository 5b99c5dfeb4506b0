//! What the service is handed when it starts.

use turnhall_script::Catalog;
use turnhall_store::Database;
use turnhall_store::live::Live;

use crate::settings::Settings;

/// What the engine works with.
pub struct Parts {
    pub database: Database,
    pub catalog: Catalog,
    pub live: Live,
    pub settings: Settings,
}
