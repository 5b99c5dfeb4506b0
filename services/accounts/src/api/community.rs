//! The RPCs by which players protect themselves and their data.

use tonic::{Request, Response};
use turnhall_proto::v1::community_service_server::CommunityService;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::Caller;
use turnhall_runtime::rpc::Reply;

use super::{Api, export, request_key};

#[tonic::async_trait]
impl CommunityService for Api {
    async fn block_player(&self, request: Request<BlockPlayerRequest>) -> Reply<BlockPlayerResponse> {
        let (caller, BlockPlayerRequest { player_id, request_id }) = Caller::of(request);
        let id = caller.signed_in()?;
        self.accounts.blocks.block(id, &player_id, request_key(id, "block", &request_id)?).await?;
        Ok(Response::new(BlockPlayerResponse {}))
    }

    async fn unblock_player(&self, request: Request<UnblockPlayerRequest>) -> Reply<UnblockPlayerResponse> {
        let (caller, UnblockPlayerRequest { player_id, request_id }) = Caller::of(request);
        let id = caller.signed_in()?;
        self.accounts.blocks.unblock(id, &player_id, request_key(id, "unblock", &request_id)?).await?;
        Ok(Response::new(UnblockPlayerResponse {}))
    }

    async fn list_blocks(&self, request: Request<ListBlocksRequest>) -> Reply<ListBlocksResponse> {
        Ok(Response::new(ListBlocksResponse {
            blocks: self.accounts.blocks.list(Caller::of(request).0.signed_in()?).await?,
        }))
    }

    async fn create_report(&self, request: Request<CreateReportRequest>) -> Reply<CreateReportResponse> {
        let (caller, request) = Caller::of(request);
        let id = caller.signed_in()?;
        let key = request_key(id, "report", &request.request_id)?;
        let report = self.accounts.reports.create(id, request, key, &self.context.peers).await?;
        Ok(Response::new(CreateReportResponse { report: Some(report) }))
    }

    async fn export_player(&self, request: Request<ExportPlayerRequest>) -> Reply<ExportPlayerResponse> {
        let (caller, request) = Caller::of(request);
        export::page(self, caller.signed_in()?, &request.page_token).await.map(Response::new)
    }
}
