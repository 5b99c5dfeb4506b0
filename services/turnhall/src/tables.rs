//! Which services have tables, and what is in them.

use turnhall_runtime::rpc::Service;
use turnhall_store::Migrations;

pub fn migrations(service: Service) -> Option<&'static Migrations> {
    match service {
        Service::Accounts => Some(&turnhall_accounts::MIGRATIONS),
        Service::Matchmaking => Some(&turnhall_matchmaking::MIGRATIONS),
        Service::GameEngine => Some(&turnhall_game_engine::MIGRATIONS),
        Service::Tournament => Some(&turnhall_tournament::MIGRATIONS),
        Service::AiWorker => None,
    }
}

pub fn all_migrations() -> Vec<&'static Migrations> {
    Service::ALL.into_iter().filter_map(migrations).collect()
}

pub fn personal_tables() -> Vec<&'static str> {
    [turnhall_accounts::PERSONAL_TABLES, turnhall_game_engine::PERSONAL_TABLES].concat()
}
