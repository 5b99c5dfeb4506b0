//! Starts the services of this process, and starts them afresh when their database has been restored.
//!
//! Whatever a service holds in memory may be ahead of a restored database. Dropping all of it leaves nothing to overlook.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use turnhall_runtime::Context;
use turnhall_runtime::auth::Verifier;
use turnhall_runtime::rpc::{self, Service, Slot};
use turnhall_store::{Database, epoch};

use crate::services::Supplies;
use crate::{StartError, tables};

const RETRY_PAUSE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Hosting {
    pub supplies: Arc<Supplies>,
    pub verifier: Verifier,
    pub slots: BTreeMap<Service, Slot>,
}

/// What the services that have tables run on, for as long as the database keeps its history.
struct Run {
    context: Context,
    database: Database,
}

impl Hosting {
    pub async fn start(&self) -> Result<(), StartError> {
        let Supplies { context, stores, .. } = &*self.supplies;
        if let Some(database) = &stores.database {
            let run = self.start_run(database).await?;
            stores.watch_database(context);
            context.lifecycle.spawn_helper(self.clone().follow_restores(run));
        }
        self.plug_in(self.those(false), context, None).await
    }

    async fn follow_restores(self, mut run: Run) {
        let Supplies { context: Context { lifecycle, .. }, stores, .. } = &*self.supplies;
        let Some(database) = &stores.database else { return };
        loop {
            epoch::restored(&run.database).await;
            tracing::warn!("the database has been restored, or has a new epoch; starting afresh from what it holds");
            self.stop(&run.context);
            run = loop {
                match self.start_run(database).await {
                    Ok(run) => break run,
                    Err(error) => lifecycle.set_obstacle("restore", Some(error.to_string())),
                }
                tokio::time::sleep(RETRY_PAUSE).await;
            };
            lifecycle.set_obstacle("restore", None);
        }
    }

    async fn start_run(&self, database: &Database) -> Result<Run, StartError> {
        let Supplies { context, .. } = &*self.supplies;
        let schemas: Vec<_> = self.slots.keys().copied().filter_map(tables::migrations).collect();
        let database = crate::stores::prepare(database, &schemas, context).await?;
        turnhall_runtime::ids::date_by(&context.clock);
        let context = Context { lifecycle: context.lifecycle.part(), ..context.clone() };
        let started = self.plug_in(self.those(true), &context, Some(&database)).await;
        started.inspect_err(|_| self.stop(&context))?;
        Ok(Run { context, database })
    }

    /// Streams end resumably, and calls are told to come again.
    fn stop(&self, run: &Context) {
        self.those(true).into_iter().for_each(|(_, slot)| slot.unplug());
        run.lifecycle.abort();
    }

    async fn plug_in(
        &self,
        services: Vec<(Service, Slot)>,
        context: &Context,
        database: Option<&Database>,
    ) -> Result<(), StartError> {
        for (service, slot) in services {
            let routes = self.supplies.start(service, context, database).await?;
            let auditor = database.and_then(|database| crate::audit::start(service, database, context));
            let keys = self.supplies.keys.private.clone();
            slot.plug_in(rpc::serve(routes, self.verifier.clone(), keys, context.peers.clone(), auditor));
        }
        Ok(())
    }

    fn those(&self, with_tables: bool) -> Vec<(Service, Slot)> {
        let wanted = |(service, _): &(Service, _)| tables::migrations(*service).is_some() == with_tables;
        self.slots.clone().into_iter().filter(wanted).collect()
    }
}
