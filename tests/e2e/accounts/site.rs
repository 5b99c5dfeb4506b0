//! A deployment with an admin key, and callers who speak JSON to it with no help from the SDK.

use serde_json::{Value, json};
pub use turnhall_testkit::ADMIN_KEY;

use crate::harness::{Deployment, Transport, Wire, eventually, until};

pub const PASSWORD: &str = "correct horse battery";
pub const NEW_PASSWORD: &str = "tr0ub4dor and three";
pub const OK: &str = "OK";

pub struct Site {
    pub deployment: Deployment,
    pub admin: User,
    pub nobody: User,
}

impl Site {
    /// See [`Deployment::shared`].
    pub async fn shared() -> Self {
        Self::on(Deployment::shared().await)
    }

    pub async fn start() -> Self {
        Self::with_flags("").await
    }

    pub async fn with_flags(flags: &str) -> Self {
        Self::with_variables(flags, &[]).await
    }

    pub async fn with_variables(flags: &str, variables: &[(&str, &str)]) -> Self {
        Self::on(Deployment::with_variables(&format!("--admin-key {ADMIN_KEY} {flags}"), variables).await)
    }

    fn on(deployment: Deployment) -> Self {
        let [admin, nobody] = [Some(ADMIN_KEY), None].map(|token| User::bearing(&deployment, token));
        Self { deployment, admin, nobody }
    }

    /// Whoever a reply has signed in.
    pub fn user(&self, reply: Value) -> User {
        User {
            id: text(&reply["player"]["id"]),
            refresh_token: text(&reply["session"]["refreshToken"]),
            ..User::bearing(&self.deployment, reply["session"]["accessToken"].as_str())
        }
    }

    pub async fn guest(&self) -> User {
        self.user(self.nobody.ok("CreateGuest", json!({})).await)
    }

    pub async fn guests(&self, count: usize) -> Vec<User> {
        futures_util::future::join_all((0..count).map(|_| self.guest())).await
    }

    /// A registered player, whose password is [`PASSWORD`].
    pub async fn member(&self, name: &str, email: &str) -> User {
        self.user(self.nobody.ok("Register", json!({"name": name, "password": PASSWORD, "email": email})).await)
    }

    /// A new player with a role. They come through the game's own sign-in, which needs no slow hash.
    pub async fn staff(&self, role: &str) -> User {
        let external_id = turnhall_runtime::ids::new_id();
        let user =
            self.user(self.admin.ok("CreateExternalSession", json!({"externalId": external_id, "name": role})).await);
        self.admin.ok("SetRole", json!({"playerId": user.id, "role": role})).await;
        user
    }

    pub async fn login(&self, name: &str, password: &str) -> User {
        self.user(self.nobody.ok("Login", json!({"name": name, "password": password})).await)
    }

    pub async fn login_outcome(&self, name: &str, password: &str) -> String {
        self.nobody.outcome("Login", json!({"name": name, "password": password})).await
    }

    pub async fn refresh_outcome(&self, user: &User) -> String {
        self.nobody.outcome("RefreshSession", json!({"refreshToken": user.refresh_token})).await
    }

    /// Fails unless the session is over, and waits until every gateway knows.
    pub async fn assert_signed_out(&self, user: &User) {
        assert_ne!(self.refresh_outcome(user).await, OK);
        for address in self.deployment.addresses() {
            let wire = Wire::new(Transport::Grpc, address).with_token(user.token.clone());
            let refusal = eventually("a revocation", async || wire.call("ListGameTypes", json!({})).await.err()).await;
            assert_eq!(refusal.reason, "SESSION_REVOKED");
        }
    }
}

pub struct User {
    pub id: String,
    pub token: Option<String>,
    pub refresh_token: String,
    pub wire: Wire,
}

impl User {
    pub fn bearing(deployment: &Deployment, token: Option<&str>) -> Self {
        let token = token.map(str::to_owned);
        let wire = deployment.wire(Transport::Grpc).with_token(token.clone());
        Self { id: String::new(), token, refresh_token: String::new(), wire }
    }

    pub async fn ok(&self, name: &str, request: Value) -> Value {
        self.wire.call(name, request.clone()).await.unwrap_or_else(|refusal| panic!("{name} {request}: {refusal:?}"))
    }

    /// [`OK`], or the reason for the refusal.
    pub async fn outcome(&self, name: &str, request: Value) -> String {
        self.wire.call(name, request).await.map_or_else(|refusal| refusal.reason, |_| OK.to_owned())
    }

    pub async fn player(&self, id: &str) -> Value {
        self.ok("GetPlayer", json!({"playerId": id})).await["player"].take()
    }

    pub async fn game(&self, id: &str) -> Value {
        self.ok("GetGame", json!({"gameId": id})).await["game"].take()
    }

    pub async fn await_result(&self, game_id: &str) -> Value {
        eventually("a result", async || self.game(game_id).await.get("result").cloned()).await
    }

    /// Returns the id of a rated chess room in which this player is White.
    pub async fn invite(&self, other: &User) -> String {
        self.invite_to(other, json!({"gameType": "chess", "rated": true})).await
    }

    pub async fn invite_to(&self, other: &User, mut settings: Value) -> String {
        settings["seats"] = json!([{"playerId": "me"}, {"playerId": other.id}]);
        text(&self.ok("CreateGame", settings).await["game"]["id"])
    }

    /// An [invitation](Self::invite) that is accepted, and then moves that are separated by spaces.
    pub async fn play(&self, other: &User, moves: &str) -> String {
        let id = self.invite(other).await;
        other.ok("JoinGame", json!({"gameId": id})).await;
        take_turns([self, other], &id, moves).await;
        id
    }

    pub async fn beat(&self, other: &User) -> String {
        let id = self.play(other, "e4 e5").await;
        other.ok("Resign", json!({"gameId": id})).await;
        id
    }

    /// The player's chess rating, once it rests on this many games.
    pub async fn rating_after(&self, games: usize) -> Value {
        let rating = async || self.player("me").await["ratings"].get(0).cloned();
        eventually("results to be rated", async || rating().await.filter(|rating| rating["games"] == games)).await
    }

    /// Oldest first, once there are at least this many.
    pub async fn await_notifications(&self, count: usize) -> Vec<Value> {
        let all = async || self.pages("ListNotifications", json!({}), "notifications").await;
        until("notifications", async || all().await.len() >= count).await;
        all().await.into_iter().rev().collect()
    }

    /// The items of every page of a list.
    pub async fn pages(&self, name: &str, mut request: Value, field: &str) -> Vec<Value> {
        let mut items = Vec::new();
        loop {
            let page = self.ok(name, request.clone()).await;
            let on_page = page[field].as_array().unwrap();
            assert!(request["pageSize"].as_u64().is_none_or(|size| on_page.len() as u64 <= size), "{page}");
            items.extend(on_page.iter().cloned());
            if page["nextPageToken"] == "" {
                return items;
            }
            request["pageToken"] = page["nextPageToken"].clone();
        }
    }
}

/// Plays a game's first moves, which are separated by spaces.
pub async fn take_turns(players: [&User; 2], game_id: &str, moves: &str) {
    for (index, text) in moves.split_whitespace().enumerate() {
        players[index % 2].ok("MakeMove", json!({"gameId": game_id, "moveNumber": index + 1, "move": text})).await;
    }
}

#[track_caller]
pub fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

/// Some fields of an object, named with spaces between them, as an array.
pub fn fields(object: &Value, names: &str) -> Value {
    names.split(' ').map(|name| object[name].clone()).collect()
}

/// [`fields`] of each item.
pub fn rows(items: &[Value], names: &str) -> Value {
    items.iter().map(|item| fields(item, names)).collect()
}
