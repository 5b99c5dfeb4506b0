//! A tournament as a reply shows it: its settings, and its first standings and boards.
//!
//! Every entry makes a new version, and its reply shows that version. So an entry must not cause a read of the whole
//! field.

use std::sync::Arc;

use quick_cache::sync::Cache;
use tokio::sync::Mutex;
use turnhall_proto::v1::Tournament;
use turnhall_runtime::wire;
use turnhall_store::{Sql, sql};

use crate::convert::{self, MOST_SHOWN};
use crate::error::Error;
use crate::event::{ENTRANT_COLUMNS, EntrantRow, Event};
use crate::header::Header;
use crate::store::Store;

const CACHED_OVERVIEWS: usize = 512;

/// The newest overview of one tournament. It is locked during a read, so that all who want a version share one.
type Slot = Arc<Mutex<Option<Overview>>>;

struct Overview {
    shown: Tournament,
    /// Whether late entries leave its standings and boards as they are.
    outlasts_entries: bool,
}

pub struct Overviews {
    store: Arc<Store>,
    slots: Cache<String, Slot>,
}

impl Overviews {
    pub fn new(store: Arc<Store>) -> Self {
        Self { store, slots: Cache::new(CACHED_OVERVIEWS) }
    }

    pub fn clear(&self) {
        self.slots.retain(|_, _| false);
    }

    /// The tournament at the header's version or later.
    pub async fn shown(&self, header: Header) -> Result<Option<Tournament>, Error> {
        self.overview(&header.id.clone(), header.version, async { Ok(header) }).await.map(Some)
    }

    /// The tournament at `version` or later. `header` is awaited only if that is not in memory.
    pub async fn overview(
        &self,
        id: &str,
        version: i64,
        header: impl Future<Output = Result<Header, Error>>,
    ) -> Result<Tournament, Error> {
        let slot = self.slots.get_or_insert_async(id, async { Ok::<_, Error>(Slot::default()) }).await?;
        let mut known = slot.lock().await;
        if let Some(known) = known.as_ref().filter(|known| i64::from(known.shown.version) >= version) {
            return Ok(known.shown.clone());
        }
        let header = header.await?;
        let overview = match known.take().and_then(|known| known.after_entries(&header)) {
            Some(overview) => overview,
            None if header.round == 0 => Overview::of(&self.top_seeds(header).await?),
            None => Overview::of(&*self.store.event(header).await?),
        };
        Ok(known.insert(overview).shown.clone())
    }

    /// The event with only the entrants that are shown. Until the first round, the standings are the seeding.
    async fn top_seeds(&self, header: Header) -> Result<Event, Error> {
        let mut entrants: Vec<EntrantRow> = self.store.database.fetch(select_top_seeds(&header.id)).await?;
        // A bot has a number if there is another of its level, even one that is not shown.
        let is_alone = |row: &&EntrantRow| entrants.iter().filter(|other| other.2 == row.2).count() == 1;
        let bots = entrants.iter().filter(|row| !row.2.is_empty() && entrants.len() == MOST_SHOWN);
        for level in Vec::from_iter(bots.filter(is_alone).map(|row| row.2.clone())) {
            let second = sql!("SELECT").then(ENTRANT_COLUMNS).and(sql!(
                "FROM tournament_entrants WHERE tournament_id = $1 AND bot = $2 ORDER BY entry_version, id \
                 LIMIT 1 OFFSET 1",
                &header.id,
                level
            ));
            entrants.extend(self.store.database.fetch_optional::<EntrantRow>(second).await?);
        }
        let removed = self.store.removals(&header.id).await?;
        Event::assemble(header, entrants, Vec::new(), Vec::new(), removed)
    }
}

pub fn select_top_seeds(id: &str) -> Sql {
    let rest = "FROM tournament_entrants WHERE tournament_id = $1 ORDER BY rating DESC, entry_version, id LIMIT $2";
    sql!(rest, id, MOST_SHOWN).after(&["SELECT", ENTRANT_COLUMNS])
}

impl Overview {
    fn of(event: &Event) -> Self {
        Self { shown: convert::tournament(event), outlasts_entries: outlasts_entries(event) }
    }

    /// The overview at a later version, if nothing but late entries has happened since.
    fn after_entries(self, header: &Header) -> Option<Self> {
        let entries = wire::count(header.entrant_count) - self.shown.entrant_count;
        let Tournament { standings, boards, rematch_rounds, removed, version, .. } = self.shown;
        // Each entry is one version, and once a round is paired nothing else changes the count.
        (self.outlasts_entries && wire::count(header.version) - version == entries).then(|| Self {
            shown: Tournament { standings, boards, rematch_rounds, removed, ..convert::summary(header) },
            outlasts_entries: true,
        })
    }
}

/// Whether the overview stays right after late entries, because a late entrant would rank below all who are shown. They
/// have met nobody, so they change no tie-break.
fn outlasts_entries(event: &Event) -> bool {
    let Event { header, standings, play, entrants, .. } = event;
    let Some(shown) = standings.get(..MOST_SHOWN).filter(|_| header.round > 0) else { return false };
    let points = if header.settings.half_point_bye { 0.5 } else { 0.0 };
    let stays_ahead = |standing: &turnhall_pairing::Standing| {
        let is_seeded_ahead = play.entrants.get(standing.entrant).is_some_and(|it| it.first_round < header.round);
        standing.points > points || (points == 0.0 && is_seeded_ahead)
    };
    // A bot without a number would get one if a second of its level entered.
    shown.iter().all(stays_ahead) && entrants.iter().all(|it| it.bot.is_empty() || it.bot_number > 0)
}
