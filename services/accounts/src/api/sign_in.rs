//! The RPCs of providers and of mail.

use tonic::{Request, Response};
use turnhall_proto::v1::sign_in_service_server::SignInService;
use turnhall_proto::v1::*;
use turnhall_runtime::auth::Caller;
use turnhall_runtime::rpc::Reply;

use super::{Api, client_address, request_key};
use crate::error::Error;
use crate::players::Viewer;

#[tonic::async_trait]
impl SignInService for Api {
    async fn get_sign_in_methods(&self, request: Request<GetSignInMethodsRequest>) -> Reply<GetSignInMethodsResponse> {
        let (caller, _) = Caller::of(request);
        let account =
            self.accounts.players.account(caller.player_id().unwrap_or_default()).await.map_err(Error::from)?;
        Ok(Response::new(GetSignInMethodsResponse {
            providers: self.accounts.providers.list(caller.player_id()).await?,
            mail: self.accounts.mail.smtp.is_some(),
            has_password: account.is_some_and(|account| !account.password_hash.is_empty()),
        }))
    }

    async fn start_provider_sign_in(
        &self,
        request: Request<StartProviderSignInRequest>,
    ) -> Reply<StartProviderSignInResponse> {
        let (is_limited, (caller, request)) = (client_address(&request).is_some(), Caller::of(request));
        let linker = request.link.then(|| caller.identity()).transpose()?;
        Ok(Response::new(self.accounts.providers.start(request, linker, is_limited).await?))
    }

    async fn finish_provider_sign_in(
        &self,
        request: Request<FinishProviderSignInRequest>,
    ) -> Reply<FinishProviderSignInResponse> {
        let (caller, request) = Caller::of(request);
        let (player, session) =
            self.signed_in(self.accounts.providers.finish(request, caller.identity().ok()).await?).await?;
        Ok(Response::new(FinishProviderSignInResponse { player, session }))
    }

    async fn unlink_provider(&self, request: Request<UnlinkProviderRequest>) -> Reply<UnlinkProviderResponse> {
        let (caller, UnlinkProviderRequest { provider, request_id }) = Caller::of(request);
        let key = request_key(caller.signed_in()?, "unlink", &request_id)?;
        self.accounts.providers.unlink(caller.identity()?, &provider, key).await?;
        Ok(Response::new(UnlinkProviderResponse {}))
    }

    async fn send_verification_mail(
        &self,
        request: Request<SendVerificationMailRequest>,
    ) -> Reply<SendVerificationMailResponse> {
        self.accounts.mail.send_verification(Caller::of(request).0.signed_in()?).await?;
        Ok(Response::new(SendVerificationMailResponse {}))
    }

    async fn verify_email(&self, request: Request<VerifyEmailRequest>) -> Reply<VerifyEmailResponse> {
        let (caller, VerifyEmailRequest { token, request_id }) = Caller::of(request);
        let id = caller.signed_in()?;
        self.accounts.mail.verify(caller.identity()?, &token, request_key(id, "verify", &request_id)?).await?;
        Ok(Response::new(VerifyEmailResponse {
            player: Some(self.accounts.profiles.read(id, Viewer::Player(Some(id))).await?),
        }))
    }

    async fn send_reset_mail(&self, request: Request<SendResetMailRequest>) -> Reply<SendResetMailResponse> {
        self.accounts.mail.send_reset(&request.get_ref().email, &self.context.lifecycle).await?;
        Ok(Response::new(SendResetMailResponse {}))
    }

    async fn recover_account(&self, request: Request<RecoverAccountRequest>) -> Reply<RecoverAccountResponse> {
        let RecoverAccountRequest { token, password, .. } = request.into_inner();
        let (player, session) = self.signed_in(self.accounts.mail.recover(&token, &password).await?).await?;
        Ok(Response::new(RecoverAccountResponse { player, session }))
    }
}
