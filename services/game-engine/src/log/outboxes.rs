//! Where an append leaves its messages for other services.

use turnhall_proto::internal::v1::{
    AppendEventsRequest, NotifyRequest, RecordDodgesRequest, RecordResultsRequest, ReportGamesRequest,
};
use turnhall_runtime::{Clock, Context};
use turnhall_store::Database;
use turnhall_store::outbox::Outbox;

#[derive(Clone)]
pub struct Outboxes {
    pub results: Outbox,
    pub notices: Outbox,
    pub reports: Outbox,
    pub events: Outbox,
    pub dodges: Outbox,
}

impl Outboxes {
    pub const TABLE: &str = "game_outbox";

    pub fn new(database: &Database, clock: &Clock) -> Self {
        let to = |destination| Outbox::new(database.clone(), clock.clone(), Self::TABLE, destination);
        Self {
            results: to("ratings"),
            notices: to("notifications"),
            reports: to("tournament"),
            events: to("feed"),
            dodges: to("dodges"),
        }
    }

    /// Delivers their messages for as long as the server runs.
    pub fn relay(&self, Context { lifecycle, peers, .. }: &Context) {
        let accounts = peers.accounts();
        self.results.relay_all(lifecycle, "telling accounts of results", move |results| {
            let mut accounts = accounts.clone();
            async move { accounts.record_results(RecordResultsRequest { results }).await }
        });
        let accounts = peers.accounts();
        self.notices.relay_all(lifecycle, "telling accounts of notices", move |notices| {
            let mut accounts = accounts.clone();
            async move { accounts.notify(NotifyRequest { notices }).await }
        });
        let accounts = peers.accounts();
        self.events.relay_all(lifecycle, "telling the feed of games", move |events| {
            let mut accounts = accounts.clone();
            async move { accounts.append_events(AppendEventsRequest { events }).await }
        });
        let accounts = peers.accounts();
        self.dodges.relay_all(lifecycle, "telling accounts of dodges", move |dodges| {
            let mut accounts = accounts.clone();
            async move { accounts.record_dodges(RecordDodgesRequest { dodges }).await }
        });
        let tournament = peers.tournament();
        self.reports.relay_all(lifecycle, "telling tournaments of results", move |reports| {
            let mut tournament = tournament.clone();
            async move { tournament.report_games(ReportGamesRequest { reports }).await }
        });
    }
}
