//! The RPCs of reports, mutes, roles and the audit log.

use tonic::{Request, Response};
use turnhall_proto::v1::moderation_admin_service_server::ModerationAdminService;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::Actor;
use turnhall_runtime::paging::Page;
use turnhall_runtime::rpc::Reply;

use super::{Api, admin_key_of};
use crate::error::Error;
use crate::players::Viewer;
use crate::players::sanctions::Kind;

#[tonic::async_trait]
impl ModerationAdminService for Api {
    async fn list_reports(&self, request: Request<ListReportsRequest>) -> Reply<ListReportsResponse> {
        let (actor, ListReportsRequest { open, player_id, page_size, page_token }) = Actor::of(request);
        let (reports, next_page_token) = self
            .accounts
            .reports
            .list(open, &player_id, actor.moderator(), &Page::new(page_size, &page_token)?)
            .await?;
        Ok(Response::new(ListReportsResponse { reports, next_page_token }))
    }

    async fn get_report(&self, request: Request<GetReportRequest>) -> Reply<GetReportResponse> {
        let (actor, GetReportRequest { report_id }) = Actor::of(request);
        match self.accounts.reports.read(&report_id).await? {
            report if actor.moderator() == Some(&report.player_id) => Err(Error::ReportNotFound(report_id).into()),
            report => Ok(Response::new(GetReportResponse { report: Some(report) })),
        }
    }

    async fn resolve_report(&self, request: Request<ResolveReportRequest>) -> Reply<ResolveReportResponse> {
        let (actor, ResolveReportRequest { report_id, resolution, .. }) = Actor::of(request);
        let reports = &self.accounts.reports;
        self.accounts.roles.check_may_act_on(&actor, &reports.read(&report_id).await?.player_id).await?;
        Ok(Response::new(ResolveReportResponse {
            report: Some(reports.resolve(&report_id, actor.id(), resolution).await?),
        }))
    }

    async fn mute_player(&self, request: Request<MutePlayerRequest>) -> Reply<MutePlayerResponse> {
        let (actor, MutePlayerRequest { player_id, reason, duration, request_id }) = Actor::of(request);
        let mute = self.accounts.sanctions.read(reason, duration)?;
        let player = self.sanction(&actor, &player_id, Kind::Mute, Some(mute), &request_id).await?;
        Ok(Response::new(MutePlayerResponse { player }))
    }

    async fn unmute_player(&self, request: Request<UnmutePlayerRequest>) -> Reply<UnmutePlayerResponse> {
        let (actor, UnmutePlayerRequest { player_id, request_id }) = Actor::of(request);
        Ok(Response::new(UnmutePlayerResponse {
            player: self.sanction(&actor, &player_id, Kind::Mute, None, &request_id).await?,
        }))
    }

    async fn set_role(&self, request: Request<SetRoleRequest>) -> Reply<SetRoleResponse> {
        let SetRoleRequest { player_id, role, request_id } = request.into_inner();
        let id = self.accounts.search.resolve(&player_id).await?;
        self.accounts.roles.set(&id, &role, admin_key_of("role", &id, &request_id)?).await?;
        Ok(Response::new(SetRoleResponse { player: self.shown_to_admin(&id).await? }))
    }

    async fn list_staff(&self, _: Request<ListStaffRequest>) -> Reply<ListStaffResponse> {
        let players = self.accounts.profiles.read_all(&self.accounts.roles.staff().await?, Viewer::Admin).await?;
        Ok(Response::new(ListStaffResponse { players }))
    }

    async fn list_audit_entries(&self, request: Request<ListAuditEntriesRequest>) -> Reply<ListAuditEntriesResponse> {
        let request = request.into_inner();
        let (entries, next_page_token) =
            self.accounts.audit.list(&request, &Page::new(request.page_size, &request.page_token)?).await?;
        Ok(Response::new(ListAuditEntriesResponse { entries, next_page_token }))
    }
}
