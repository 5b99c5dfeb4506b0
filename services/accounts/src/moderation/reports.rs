//! Players' complaints. Each keeps its own copy of the chat, which no deletion of an account touches.

use std::sync::Arc;
use std::time::Duration;

use prost::Message;
use turnhall_proto::internal::v1::GetEvidenceRequest;
use turnhall_proto::v1::{CreateReportRequest, Report};
use turnhall_runtime::paging::Page;
use turnhall_runtime::rpc::Peers;
use turnhall_runtime::{Clock, ids, wire};
use turnhall_store::{Database, Sql, StoreError, row, sql};

use crate::error::Error;
use crate::feed::{FeedWriter, events};
use crate::requests::{RequestKey, Requests};

const KEPT_FOR: Duration = Duration::from_secs(90 * 24 * 60 * 60);
const LONGEST_TEXT: usize = 2000;
const LONGEST_RESOLUTION: usize = 500;

#[derive(Clone)]
pub struct Reports {
    pub database: Database,
    pub clock: Clock,
    pub requests: Requests,
    pub feed: Arc<FeedWriter>,
}

impl Reports {
    pub async fn create(
        &self,
        reporter: &str,
        complaint: CreateReportRequest,
        request: Option<RequestKey>,
        peers: &Peers,
    ) -> Result<Report, Error> {
        let CreateReportRequest { player_id, game_id, reason, text, invite_code, .. } = complaint;
        if !ids::is_id(&reason) {
            return Err(Error::invalid_field(
                "reason",
                "must be one word, such as abuse, cheating, name, spam or other",
            ));
        }
        if text.chars().nth(LONGEST_TEXT).is_some() {
            return Err(Error::invalid_field("text", format!("must be at most {LONGEST_TEXT} characters")));
        }
        if player_id == reporter || player_id == "me" {
            return Err(Error::invalid_field("playerId", "must be another player's"));
        }
        let (player_name, reporter_id) = (self.name_of(&player_id).await?, reporter.to_owned());
        let mut evidence = Report::default();
        if !game_id.is_empty() {
            let (game_id, player_id, reporter_id) = (game_id.clone(), player_id.clone(), reporter_id.clone());
            let reply = peers
                .game_engine()
                .get_evidence(GetEvidenceRequest { game_id, player_id, reporter_id, invite_code })
                .await;
            evidence.chat = reply.map_err(Error::Peer)?.into_inner().chat;
        }

        let (id, now) = (ids::new_id(), self.clock.now());
        let mut transaction = self.database.begin().await?;
        let made = self.requests.claim(&mut transaction, request, &id).await?;
        if made != id {
            drop(transaction);
            return self.find(&made, "content").await.map(as_its_reporter_sees);
        }
        let create_time = Some(wire::timestamp(now));
        let report = Report {
            id,
            player_id,
            player_name,
            reporter_id,
            game_id,
            reason,
            text,
            create_time,
            ..Default::default()
        };
        let row =
            row![&report.id, &report.player_id, reporter, true, now, report.encode_to_vec(), evidence.encode_to_vec()];
        let insert = sql!("INSERT INTO reports (id, player_id, reporter_id, is_open, create_time, content, chat)");
        transaction.execute(insert.rows([row])).await?;
        self.feed.commit(transaction, &[events::report_created(&report)]).await?;
        Ok(report)
    }

    pub async fn read(&self, id: &str) -> Result<Report, Error> {
        Ok(Report { chat: self.find(id, "chat").await?.chat, ..self.find(id, "content").await? })
    }

    /// A page of reports, and the next page's token. A `moderator` gets no reports about themselves.
    pub async fn list(
        &self,
        open: Option<bool>,
        player_id: &str,
        moderator: Option<&str>,
        page: &Page,
    ) -> Result<(Vec<Report>, String), Error> {
        let mut which = sql!("player_id <> $1", moderator.unwrap_or_default());
        if let Some(open) = open {
            which = which.then("AND is_open =").value(open);
        }
        if !player_id.is_empty() {
            which = which.then("AND player_id =").value(if ids::is_id(player_id) { player_id } else { "" });
        }
        self.page(which, page).await
    }

    pub async fn made_by(&self, reporter: &str, page: &Page) -> Result<(Vec<Report>, String), Error> {
        let (reports, token) = self.page(sql!("reporter_id = $1", reporter), page).await?;
        Ok((reports.into_iter().map(as_its_reporter_sees).collect(), token))
    }

    pub async fn resolve(&self, id: &str, resolver: &str, resolution: String) -> Result<Report, Error> {
        Error::check_line("resolution", &resolution, LONGEST_RESOLUTION)?;
        let (resolve_time, resolver_id) = (Some(wire::timestamp(self.clock.now())), resolver.to_owned());
        let closed = Report { resolve_time, resolver_id, resolution, ..self.find(id, "content").await? };
        let close = "UPDATE reports SET is_open = 0, content = $1 WHERE id = $2 AND is_open = 1";
        self.database.execute(sql!(close, closed.encode_to_vec(), id)).await?;
        self.find(id, "content").await
    }

    pub async fn forget_old(&self) -> Result<(), StoreError> {
        self.database.purge("reports", "id", sql!("create_time < $1", self.clock.now() - KEPT_FOR)).await
    }

    /// Includes deleted players, since they can still be reported.
    async fn name_of(&self, id: &str) -> Result<String, Error> {
        let read = sql!("SELECT name FROM players WHERE id = $1", if ids::is_id(id) { id } else { "" });
        self.database
            .fetch_optional(read)
            .await?
            .map(|(name,)| name)
            .ok_or_else(|| Error::PlayerNotFound(id.to_owned()))
    }

    async fn find(&self, id: &str, half: &'static str) -> Result<Report, Error> {
        let read =
            sql!("SELECT").then(half).then("FROM reports WHERE id =").value(if ids::is_id(id) { id } else { "" });
        decode(self.database.fetch_optional(read).await?.ok_or_else(|| Error::ReportNotFound(id.to_owned()))?)
    }

    async fn page(&self, which: Sql, page: &Page) -> Result<(Vec<Report>, String), Error> {
        let mut read = sql!("SELECT content FROM reports WHERE").and(which);
        if let Some(after) = &page.after {
            read = read.then("AND id <").value(after);
        }
        let rows = self.database.fetch(read.then("ORDER BY id DESC LIMIT").value(page.limit())).await?;
        let mut reports = rows.into_iter().map(decode).collect::<Result<Vec<_>, _>>()?;
        let token = page.close(&mut reports, |report| report.id.clone());
        Ok((reports, token))
    }
}

fn decode((bytes,): (Vec<u8>,)) -> Result<Report, Error> {
    Report::decode(&*bytes).map_err(Error::internal)
}

fn as_its_reporter_sees(report: Report) -> Report {
    Report { resolver_id: String::new(), resolution: String::new(), ..report }
}
