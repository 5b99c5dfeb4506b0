//! Wires the parts together.

use std::sync::Arc;

use turnhall_domain::registry::Registry;
use turnhall_runtime::Context;

use crate::Parts;
use crate::admin::Admin;
use crate::advance::Sweep;
use crate::entries::Entries;
use crate::export::Exporter;
use crate::games::Games;
use crate::organising::Organising;
use crate::overview::Overviews;
use crate::reading::Reader;
use crate::store::Store;

/// One replica. It owns no tournament: any replica can advance any of them.
pub struct Replica {
    pub context: Context,
    pub registry: Registry,
    pub store: Arc<Store>,
    pub overviews: Arc<Overviews>,
    pub reader: Arc<Reader>,
    pub exporter: Exporter,
    pub entries: Arc<Entries>,
    pub organising: Arc<Organising>,
    pub admin: Admin,
    pub games: Arc<Games>,
    pub sweep: Arc<Sweep>,
}

impl Replica {
    pub fn new(context: Context, Parts { database, registry, bus, storage_quota, .. }: Parts) -> Self {
        let (store, peers) = (Arc::new(Store::new(database, bus, &context)), &context.peers);
        let overviews = Arc::new(Overviews::new(store.clone()));
        let reader =
            Arc::new(Reader { store: store.clone(), overviews: overviews.clone(), registry: registry.clone() });
        let entries = Arc::new(Entries { store: store.clone(), peers: peers.clone(), registry: registry.clone() });
        let organising = Arc::new(Organising { store: store.clone(), storage_quota });
        Self {
            exporter: Exporter { reader: reader.clone(), peers: peers.clone(), registry: registry.clone() },
            admin: Admin {
                store: store.clone(),
                entries: entries.clone(),
                organising: organising.clone(),
                registry: registry.clone(),
            },
            games: Arc::new(Games { store: store.clone(), peers: peers.clone() }),
            sweep: Arc::new(Sweep::new(store.clone(), context.lifecycle.clone())),
            context,
            registry,
            store,
            overviews,
            reader,
            entries,
            organising,
        }
    }
}
