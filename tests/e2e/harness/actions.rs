//! What players do around the moves: requests written as JSON, and whole exchanges written as scripts.

use prost::Message;
use serde_json::{Value, json};
use turnhall_sdk::v1::*;
use turnhall_sdk::{Request, Result, Watch, WatchRequest};

use super::{Deployment, InProcess, Player, Table, contract, eventually};

/// A request of this type, from its JSON.
fn request<R: Message + Default>(fields: &Value) -> R {
    let name = std::any::type_name::<R>().rsplit("::").next().unwrap().strip_suffix("Request").unwrap();
    R::decode(&*contract::encode_request(name, fields)).unwrap()
}

/// `defaults`, with `fields` added or put in their place.
pub fn with_fields(mut defaults: Value, fields: Value) -> Value {
    defaults.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    defaults
}

impl Player {
    pub async fn call<R: Request + Message + Default>(&self, fields: Value) -> Result<R::Response> {
        self.client.call(request::<R>(&fields)).await
    }

    pub async fn stream<R: WatchRequest + Message + Default>(&self, fields: Value) -> Result<Watch<R::Response>> {
        self.client.watch(request::<R>(&fields)).await
    }

    /// CreateGame. The game is chess unless the settings say otherwise.
    pub async fn open(&self, settings: Value) -> Result<Game> {
        Ok(self.call::<CreateGameRequest>(with_fields(json!({"gameType": "chess"}), settings)).await?.game.unwrap())
    }

    pub async fn export(&self, game_id: &str) -> String {
        self.call::<ExportGameRequest>(json!({"gameId": game_id})).await.unwrap().text
    }

    pub async fn import(&self, text: &str) -> Result<ImportGamesResponse> {
        self.call::<ImportGamesRequest>(json!({"text": text})).await
    }

    /// Polls a game, and so counts as being at it.
    pub async fn await_game(&self, game_id: &str, what: &str, wanted: impl Fn(&Game) -> bool) -> Game {
        eventually(what, async || Some(self.game(game_id).await).filter(&wanted)).await
    }

    /// A [`script`] in which this player is number 0.
    pub async fn script(&self, game_id: &str, steps: &str) -> Game {
        script(std::slice::from_ref(self), game_id, steps).await
    }

    async fn act(&self, game: &Game, action: &str) -> Result<Game> {
        let about = |fields| with_fields(json!({"gameId": game.id}), fields);
        let (verb, object) = action.split_once(' ').unwrap_or((action, ""));
        let after = match verb {
            "join" => self.call::<JoinGameRequest>(about(json!({"seat": object.parse::<i32>().ok()}))).await?.game,
            "leave" => self.call::<LeaveGameRequest>(about(json!({}))).await?.game,
            "resign" => Some(self.resign(&game.id).await?),
            "offer" => self.call::<MakeOfferRequest>(about(json!({"kind": object}))).await?.game,
            "accept" | "decline" => {
                let offer_id = game.offers.last().map_or("none", |offer| &offer.id);
                let answer = json!({"offerId": offer_id, "accept": verb == "accept"});
                self.call::<AnswerOfferRequest>(about(answer)).await?.game
            }
            "claim" => self.call::<ClaimDrawRequest>(about(json!({"move": object}))).await?.game,
            "undo" => self.call::<UndoRequest>(about(json!({"steps": object.parse::<i32>().ok()}))).await?.game,
            "redo" => self.call::<RedoRequest>(about(json!({"steps": object.parse::<i32>().ok()}))).await?.game,
            _ => Some(self.make_move(&game.id, game.moves.len() + 1, action).await?),
        };
        Ok(after.unwrap())
    }
}

/// Runs steps that are separated by commas, and returns the game after the last.
///
/// - `e4 e5` are moves, each by the player whose turn it is.
/// - `1: offer draw` is what `players[1]` does: a move, `join [SEAT]`, `leave`, `resign`, `offer KIND`, `claim [MOVE]`,
///   `undo [STEPS]`, `redo [STEPS]`, or `accept` or `decline`, of the newest offer.
/// - `1: undo -> UNDO_NOT_ALLOWED` must be refused, for that reason.
pub async fn script(players: &[Player], game_id: &str, steps: &str) -> Game {
    let mut game = players[0].game(game_id).await;
    for step in steps.split(',').map(str::trim) {
        let Some((actor, action)) = step.split_once(": ") else {
            for text in step.split_whitespace() {
                let mover = players.iter().find(|player| player.id == game.seats[game.turn as usize].player_id);
                game = mover.expect(step).act(&game, text).await.expect(step);
            }
            continue;
        };
        let (action, refusal) = action.split_once(" -> ").unwrap_or((action, ""));
        match players[actor.parse::<usize>().unwrap()].act(&game, action).await {
            Ok(after) if refusal.is_empty() => game = after,
            Err(error) if error.reason() == refusal => {}
            other => panic!("`{step}` of `{steps}` gave {other:?}"),
        }
    }
    game
}

/// Opens a room that the first player sits in. It has only the timeouts that its settings ask for.
pub async fn room(players: &[Player], settings: Value) -> String {
    let settings = with_fields(json!({"firstMoveTimeout": "0s", "awayTimeout": "0s"}), settings);
    players[0].open(settings).await.unwrap().id
}

/// A [`room`] that the other players join, in order.
pub async fn seat(players: &[Player], settings: Value) -> String {
    let id = room(players, settings).await;
    for player in &players[1..] {
        player.call::<JoinGameRequest>(json!({"gameId": id})).await.unwrap();
    }
    id
}

impl Table {
    pub async fn seat(players: [Player; 2], settings: Value) -> Self {
        Self { id: seat(&players, settings).await, players }
    }

    pub async fn script(&self, steps: &str) -> Game {
        script(&self.players, &self.id, steps).await
    }

    pub async fn game(&self) -> Game {
        self.players[0].game(&self.id).await
    }
}

impl Deployment {
    /// Two new guests, [seated](seat).
    pub async fn table(&self, settings: Value) -> Table {
        Table::seat([self.guest().await, self.guest().await], settings).await
    }

    /// The same player on a new connection.
    pub async fn tab(&self, player: &Player) -> Player {
        Player { id: player.id.clone(), client: self.client().await.with_session(player.client.session()) }
    }

    /// Someone with no token.
    pub async fn passer_by(&self) -> Player {
        Player { id: String::new(), client: self.client().await }
    }
}

impl InProcess {
    /// Two new guests, [seated](seat).
    pub async fn table(&self, settings: Value) -> Table {
        Table::seat([self.guest().await, self.guest().await], settings).await
    }
}
