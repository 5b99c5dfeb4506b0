//! Short ways to say what players do. What a test may expect to be refused returns a `Result`.

use std::fmt::Debug;

use turnhall_sdk::v1::watch_game_response::Update;
use turnhall_sdk::v1::*;
use turnhall_sdk::{Client, Result, Watch};

use super::updates::next_update;
use super::{Deployment, eventually, soon};

#[derive(Clone)]
pub struct Player {
    pub id: String,
    pub client: Client,
}

impl Player {
    pub async fn sign_in(client: Client) -> Self {
        Self { id: client.sign_in_as_guest().await.unwrap().id, client }
    }

    pub fn token(&self) -> String {
        self.client.session().unwrap().access_token
    }

    pub async fn create(&self, game_type: &str, occupants: &[&str], start_position: &str) -> Result<Game> {
        let (game_type, start_position) = (game_type.into(), start_position.into());
        let request = CreateGameRequest { game_type, seats: seats(occupants), start_position, ..Default::default() };
        Ok(self.client.call(request).await?.game.unwrap())
    }

    pub async fn practice(&self, game_type: &str, start_position: &str) -> Game {
        self.create(game_type, &["me", "me"], start_position).await.unwrap()
    }

    pub async fn make_move(&self, game_id: &str, number: usize, text: &str) -> Result<Game> {
        let (game_id, move_number) = (game_id.into(), number.try_into().unwrap());
        let request = MakeMoveRequest { game_id, move_number, r#move: text.into(), ..Default::default() };
        Ok(self.client.call(request).await?.game.unwrap())
    }

    /// Plays moves, separated by spaces, for every side of a practice board.
    pub async fn play(&self, mut game: Game, moves: &str) -> Game {
        for text in moves.split_whitespace() {
            game = self.make_move(&game.id, game.moves.len() + 1, text).await.unwrap();
        }
        game
    }

    /// Answers each move of a bot with the first legal move, until the game ends.
    pub async fn play_out(&self, game_id: &str) -> Game {
        loop {
            let game = eventually("the bot's move", async || {
                Some(self.game(game_id).await)
                    .filter(|game| game.result.is_some() || game.seats[game.turn as usize].player_id == self.id)
            })
            .await;
            if game.result.is_some() {
                return game;
            }
            self.make_move(game_id, game.moves.len() + 1, &game.legal_moves[0]).await.unwrap();
        }
    }

    pub async fn resign(&self, game_id: &str) -> Result<Game> {
        Ok(self.client.call(ResignRequest { game_id: game_id.into(), ..Default::default() }).await?.game.unwrap())
    }

    /// With its legal moves.
    pub async fn game(&self, game_id: &str) -> Game {
        let request = GetGameRequest { game_id: game_id.into(), include_legal_moves: true, ..Default::default() };
        self.client.call(request).await.unwrap().game.unwrap()
    }

    /// Newest first.
    pub async fn games(&self) -> Vec<Game> {
        let request = ListGamesRequest { player_id: "me".into(), page_size: 100, ..Default::default() };
        self.client.call(request).await.unwrap().games
    }

    pub async fn ratings(&self) -> Vec<Rating> {
        self.client.call(GetPlayerRequest { player_id: "me".into() }).await.unwrap().player.unwrap().ratings
    }

    /// Waits for the player's first result to be counted.
    pub async fn first_rating(&self) -> Rating {
        eventually("a rating", async || self.ratings().await.pop()).await
    }

    pub async fn join(&self, game_type: &str) -> Result<Ticket> {
        Ok(self.client.call(pool(game_type)).await?.ticket.unwrap())
    }

    pub async fn ticket(&self, ticket_id: &str) -> Ticket {
        self.client.call(GetTicketRequest { ticket_id: ticket_id.into() }).await.unwrap().ticket.unwrap()
    }

    /// Waits for a ticket to be matched, and returns its game's id.
    pub async fn await_match(&self, ticket_id: &str) -> String {
        eventually("a match", async || Some(self.ticket(ticket_id).await.game_id).filter(|id| !id.is_empty())).await
    }

    pub async fn leave(&self, ticket_id: &str) -> Ticket {
        let request = LeaveQueueRequest { ticket_id: ticket_id.into(), ..Default::default() };
        self.client.call(request).await.unwrap().ticket.unwrap()
    }

    pub async fn quick_match(&self, game_type: &str) -> Game {
        soon("a match", self.client.quick_match(pool(game_type))).await.unwrap()
    }
}

/// A rated game between two new guests.
pub struct Table {
    pub id: String,
    /// In seat order.
    pub players: [Player; 2],
}

impl Table {
    pub async fn matched(deployment: &Deployment, game_type: &str) -> Self {
        Self::between([deployment.guest().await, deployment.guest().await], game_type).await
    }

    pub async fn between(mut players: [Player; 2], game_type: &str) -> Self {
        let (game, same) = tokio::join!(players[0].quick_match(game_type), players[1].quick_match(game_type));
        assert_eq!(game.id, same.id);
        players.sort_by_key(|player| player.id != game.seats[0].player_id);
        Self { id: game.id, players }
    }

    /// Plays moves, separated by spaces, each by the player whose turn it is.
    pub async fn play(&self, moves: &str) -> Game {
        let mut game = self.players[0].game(&self.id).await;
        for text in moves.split_whitespace() {
            game = self.players[game.turn as usize].make_move(&self.id, game.moves.len() + 1, text).await.unwrap();
        }
        game
    }
}

/// The rated, untimed pool of a game type.
pub fn pool(game_type: &str) -> JoinQueueRequest {
    JoinQueueRequest { game_type: game_type.into(), rated: true, ..Default::default() }
}

/// Each occupant is `me` or a bot's level.
pub fn seats(occupants: &[&str]) -> Vec<SeatRequest> {
    let seat = |occupant: &&str| match *occupant {
        "me" => SeatRequest { player_id: "me".into(), ..Default::default() },
        level => SeatRequest { bot: level.into(), ..Default::default() },
    };
    occupants.iter().map(seat).collect()
}

/// A finished game's scores and reason.
#[track_caller]
pub fn result(game: &Game) -> (&[f64], &str) {
    assert_eq!(game.state(), GameState::Finished);
    game.result.as_ref().map(|result| (&result.scores[..], &result.reason[..])).unwrap()
}

/// Why a call was refused.
#[track_caller]
pub fn reason<T: Debug>(outcome: Result<T>) -> String {
    outcome.unwrap_err().reason().to_owned()
}

/// A stream that is past its snapshot.
pub async fn watch(client: &Client, game_id: &str) -> Watch<WatchGameResponse> {
    let mut stream = client.watch_game(game_id).await.unwrap();
    next_snapshot(&mut stream).await;
    stream
}

pub async fn next_snapshot(watch: &mut Watch<WatchGameResponse>) -> Game {
    match next_update(watch).await {
        Update::Game(game) => game,
        other => panic!("expected a snapshot, and got {other:?}"),
    }
}

/// The next event's sequence, and its move if it has one.
pub async fn next_event(watch: &mut Watch<WatchGameResponse>) -> (i32, String) {
    match next_update(watch).await {
        Update::Event(GameEvent { sequence, kind: Some(game_event::Kind::Move(made)), .. }) => (sequence, made.r#move),
        Update::Event(event) => (event.sequence, String::new()),
        other => panic!("expected an event, and got {other:?}"),
    }
}
