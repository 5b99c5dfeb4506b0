//! What the admin key does. It may do for any tournament what its organiser or an entrant could.

use std::sync::Arc;

use tonic::Status;
use turnhall_domain::metadata::{Edit, Metadata};
use turnhall_domain::registry::Registry;
use turnhall_proto::internal::v1::organise_request::Action;
use turnhall_proto::v1::*;
use turnhall_runtime::{ids, wire};

use crate::change::Change;
use crate::entries::Entries;
use crate::error::Error;
use crate::header::Header;
use crate::organising::Organising;
use crate::request::read_settings;
use crate::store::Store;

pub struct Admin {
    pub store: Arc<Store>,
    pub entries: Arc<Entries>,
    pub organising: Arc<Organising>,
    pub registry: Registry,
}

impl Admin {
    pub async fn act(&self, action: Action) -> Result<Header, Status> {
        let checked = |request_id| ids::request_id(request_id).map(Option::unwrap_or_default);
        Ok(match action {
            Action::Arrange(asked) => {
                let request_id = checked(asked.request_id.clone())?;
                self.organising.create(ids::ADMIN, read_settings(asked, &self.registry)?, &request_id).await?
            }
            Action::Get(request) => self.store.header(&request.tournament_id).await?,
            Action::Enter(EnterPlayersRequest { tournament_id, players, request_id }) => {
                let player_ids = Vec::from_iter(players.into_iter().map(|player| player.player_id));
                self.entries.enter_all(&tournament_id, &player_ids, &checked(request_id)?).await?
            }
            Action::Start(StartAnyTournamentRequest { tournament_id, rounds, request_id }) => {
                let (header, request_id) = (self.store.header(&tournament_id).await?, checked(request_id)?);
                self.organising
                    .start(&header.organiser_id, StartTournamentRequest { tournament_id, rounds, request_id })
                    .await?
            }
            Action::Cancel(CancelAnyTournamentRequest { tournament_id: id, .. }) => {
                self.organising.cancel(&self.store.header(&id).await?.organiser_id, &id).await?
            }
            Action::Label(LabelTournamentRequest { tournament_id, metadata, trusted_metadata, request_id }) => {
                let edit = Edit { own: metadata, trusted: trusted_metadata };
                self.label(&tournament_id, edit, &checked(request_id)?).await?
            }
        })
    }

    async fn label(&self, id: &str, edit: Edit, request_id: &str) -> Result<Header, Status> {
        let (mut change, action) = (Change::begin(&self.store, id).await?, format!("label {id}"));
        if change.repeat_of(ids::ADMIN, &action, request_id, &ids::new_id()).await.map_err(Error::from)?.is_some() {
            return Ok(change.header);
        }
        let settings = &mut change.header.settings;
        let before = Metadata::new(settings.metadata.clone(), settings.trusted_metadata.clone());
        let after = before.and_then(|before| before.edited(edit)).map_err(wire::bad_metadata)?;
        (settings.metadata, settings.trusted_metadata) = (after.own(), after.trusted());
        Ok(change.commit().await.map_err(Error::from)?)
    }
}
