//! A tournament as a file.

use std::sync::Arc;

use turnhall_domain::record;
use turnhall_domain::registry::Registry;
use turnhall_proto::internal::v1::{ExportGamesRequest, ExportedGame, GetNamesRequest};
use turnhall_proto::v1::{ExportTournamentRequest, ExportTournamentResponse};
use turnhall_runtime::paging;
use turnhall_runtime::rpc::Peers;

use crate::ROWS_AT_ONCE;
use crate::error::Error;
use crate::event::{Entrant, Event};
use crate::reading::Reader;
use crate::settings::{self, size};

const GAMES_PER_PAGE: usize = 500;
/// With the longest lines, of 99 rounds, a page stays under the 4 MiB that gRPC clients take by default.
const LINES_PER_PAGE: usize = 3000;

pub struct Exporter {
    pub reader: Arc<Reader>,
    pub peers: Peers,
    pub registry: Registry,
}

impl Exporter {
    pub async fn export(
        &self,
        viewer: Option<&str>,
        offset: usize,
        request: ExportTournamentRequest,
    ) -> Result<ExportTournamentResponse, Error> {
        let event = self.reader.admitted(viewer, &request.tournament_id, &request.invite_code).await?;
        match request.format.as_str() {
            "" | "pgn" => self.games_file(&event, offset).await,
            "trf" => self.report_file(event, offset).await,
            _ => Err(Error::invalid_field("format", "must be pgn or trf")),
        }
    }

    async fn games_file(&self, event: &Event, offset: usize) -> Result<ExportTournamentResponse, Error> {
        let mut all = Vec::new();
        for round in 1..=event.header.round {
            for (board, _, played) in event.boards(round) {
                all.extend(played.games.iter().map(|game| (&game.id, round, board)));
            }
        }
        let page = all.iter().skip(offset).take(GAMES_PER_PAGE);
        let games =
            page.map(|(id, round, board)| ExportedGame { game_id: (*id).clone(), round: format!("{round}.{board}") });
        let request = ExportGamesRequest { event: event.header.settings.name.clone(), games: games.collect() };
        let file = self.peers.game_engine().export_games(request).await.map_err(Error::Peer)?.into_inner();
        let game_type = settings::game_type(&self.registry, &event.header.settings.game_type)?;
        let (media_type, extension) = match game_type.is_general() {
            true => ("application/jsonl", "jsonl"),
            false => (record::media_type(&game_type), record::extension(&game_type)),
        };
        Ok(ExportTournamentResponse {
            text: file.text,
            media_type: media_type.to_owned(),
            file_name: format!("tournament-{}.{extension}", event.header.id),
            next_page_token: token(offset.saturating_add(size(file.covered)), all.len()),
        })
    }

    async fn report_file(&self, event: Arc<Event>, offset: usize) -> Result<ExportTournamentResponse, Error> {
        let mut names = Vec::new();
        for entrants in event.entrants.chunks(ROWS_AT_ONCE) {
            let player_ids = entrants.iter().map(|it| it.player_id.clone()).filter(|id| !id.is_empty()).collect();
            let found = self.peers.accounts().get_names(GetNamesRequest { player_ids }).await;
            let mut found = found.map_err(Error::Peer)?.into_inner().names;
            names.extend(entrants.iter().map(|Entrant { player_id, bot, bot_number, .. }| {
                match (bot.as_str(), bot_number) {
                    ("", _) => found.remove(player_id).unwrap_or_default(),
                    (level, 0) => format!("Turnhall bot ({level})"),
                    (level, number) => format!("Turnhall bot ({level}) {number}"),
                }
            }));
        }
        let file_name = format!("tournament-{}.trf", event.header.id);
        let write = move || turnhall_pairing::trf(&event.play, &event.header.settings.name, &names);
        let whole = tokio::task::spawn_blocking(write).await.map_err(Error::internal)?;
        Ok(ExportTournamentResponse {
            text: whole.split_inclusive('\n').skip(offset).take(LINES_PER_PAGE).collect(),
            media_type: "text/plain".to_owned(),
            file_name,
            next_page_token: token(offset.saturating_add(LINES_PER_PAGE), whole.lines().count()),
        })
    }
}

fn token(done: usize, all: usize) -> String {
    if done < all { paging::token(&done.to_string()) } else { String::new() }
}
