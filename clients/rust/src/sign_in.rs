//! Signing a client, and with it its clones, in and out.

use crate::{Client, Result, v1};

impl Client {
    /// Creates a guest, and signs in as them.
    pub async fn sign_in_as_guest(&self) -> Result<v1::Player> {
        let reply = self.call(v1::CreateGuestRequest::default()).await?;
        self.credentials.begin(reply.session);
        Ok(reply.player.unwrap_or_default())
    }

    /// Creates an account, and signs in to it. A guest who is signed in keeps their id, games and ratings.
    pub async fn register(&self, name: &str, password: &str, email: Option<&str>) -> Result<v1::Player> {
        let request = v1::RegisterRequest {
            name: name.to_owned(),
            password: password.to_owned(),
            email: email.unwrap_or_default().to_owned(),
            ..Default::default()
        };
        let mut backoff = self.backoff();
        match self.call_within(&mut backoff, request).await {
            Ok(reply) => {
                self.credentials.begin(reply.session);
                Ok(reply.player.unwrap_or_default())
            }
            // A try whose reply was lost may have made the account, and a session is never handed out twice.
            Err(taken) if backoff.met_outage && matches!(taken.reason(), "NAME_TAKEN" | "ALREADY_REGISTERED") => {
                let signed_in = self.login(name, password).await;
                signed_in.map_err(|error| if error.reason() == "WRONG_CREDENTIALS" { taken } else { error })
            }
            Err(error) => Err(error),
        }
    }

    /// Signs in with a name or an email. After a refusal, whoever was signed in still is.
    pub async fn login(&self, name: &str, password: &str) -> Result<v1::Player> {
        let request = v1::LoginRequest { name: name.to_owned(), password: password.to_owned(), ..Default::default() };
        let reply = self.call(request).await?;
        self.credentials.begin(reply.session);
        Ok(reply.player.unwrap_or_default())
    }

    /// Revokes this session and forgets it. To revoke all of the player's, [`call`](Self::call) Logout with
    /// `all_devices`.
    pub async fn logout(&self) -> Result<()> {
        let sign_in = self.credentials.sign_ins();
        match self.call(v1::LogoutRequest::default()).await {
            // There is no session left to revoke.
            Err(error) if error.code() == crate::Code::Unauthenticated || error.reason() == "PLAYER_BANNED" => {
                self.credentials.end(sign_in);
                Ok(())
            }
            outcome => outcome.map(drop),
        }
    }
}
