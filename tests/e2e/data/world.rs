//! Some of everything that a server keeps, and all of it read back through the public API.

use serde_json::json;
use turnhall_sdk::v1::*;

use crate::harness::{Deployment, Player, Table, eventually, result, until};
use crate::play::chat::say;
use crate::tournaments::Event;

pub const NAME: &str = "Zoë O'Brien";
pub const PASSWORD: &str = "a long enough password";
pub const FIRST_WINS: &str = "a1 a2 b1 b2 c1";

pub struct World {
    /// The first is registered, and the others are guests.
    pub players: Vec<Player>,
    /// A rated game that stands at its third move.
    pub unfinished: String,
    pub finished_cup: String,
    /// A knockout of four, in which one game has been played.
    pub running_cup: String,
}

impl World {
    pub async fn make(mut players: Vec<Player>) -> Self {
        players[0].id = players[0].client.register(NAME, PASSWORD, Some("zoe@example.com")).await.unwrap().id;
        let pair = |from: usize| [players[from].clone(), players[from + 1].clone()];
        let rated = Table::between(pair(0), "tic-tac-toe").await;
        say(&players[0], &rated.id, "'); DROP TABLE games; -- \\N ♞").await.unwrap();
        rated.play(FIRST_WINS).await;
        let unfinished = Table::seat(pair(2), json!({"rated": true, "private": false})).await;
        unfinished.play("e4 e5").await;
        players[1].open(json!({"private": true})).await.unwrap();
        players[2].import("1. f3 e5 2. g4 Qh4# 0-1").await.unwrap();

        let [finished_cup, running_cup] = [cup(&players[..2]).await, cup(&players).await];
        let world = Self { players, unfinished: unfinished.id, finished_cup, running_cup };
        for cup in [&world.finished_cup, &world.running_cup] {
            assert!(world.win_a_game_of(&world.await_games(cup).await).await);
        }
        until("the cups' results", async || {
            let decided = world.cup(&world.running_cup).await.boards.iter().any(|board| !board.result.is_empty());
            decided && world.cup(&world.finished_cup).await.end_time.is_some()
        })
        .await;
        world.players[0].first_rating().await;
        world
    }

    /// The same people with the same tokens, on another deployment.
    pub async fn visit(&mut self, deployment: &Deployment) {
        for player in &mut self.players {
            *player = deployment.tab(player).await;
        }
    }

    pub async fn read(&self) -> Vec<String> {
        let mut all = Vec::new();
        for player in &self.players {
            let me = || json!({"playerId": "me"});
            all.push(format!("{:?}", player.call::<GetPlayerRequest>(me()).await.unwrap()));
            all.push(format!("{:?}", player.call::<ListRatingChangesRequest>(me()).await.unwrap()));
            all.push(format!("{:?}", player.call::<ListNotificationsRequest>(json!({})).await.unwrap()));
            for game in player.games().await {
                let chat = player.call::<ListChatMessagesRequest>(json!({"gameId": game.id})).await.unwrap();
                all.push(format!("{chat:?} {}", player.export(&game.id).await));
                all.push(format!("{:?}", Game { epoch: String::new(), ..game }));
            }
        }
        let reader = &self.players[0];
        let leaders = reader.call::<GetLeaderboardRequest>(json!({"ratingPool": "tic-tac-toe"})).await.unwrap();
        all.push(format!("{leaders:?}"));
        for listed in reader.call::<ListTournamentsRequest>(json!({})).await.unwrap().tournaments {
            let boards = reader.call::<ListBoardsRequest>(json!({"tournamentId": listed.id})).await.unwrap();
            all.push(format!("{:?} {boards:?}", self.cup(&listed.id).await));
        }
        all
    }

    /// Finishes the unfinished game and tournament, and sees them counted.
    pub async fn play_on(&self) {
        let table = Table { id: self.unfinished.clone(), players: [self.players[2].clone(), self.players[3].clone()] };
        assert_eq!(result(&table.play("Bc4 Nc6 Qh5 Nf6 Qxf7").await), (&[1.0, 0.0][..], "checkmate"));
        assert_eq!(self.players[2].first_rating().await.rating, 1520);
        until("the cup's end", async || {
            let cup = self.cup(&self.running_cup).await;
            !self.win_a_game_of(&cup).await && cup.state() == TournamentState::Finished
        })
        .await;
    }

    pub async fn cup(&self, id: &str) -> Tournament {
        self.players[0].call::<GetTournamentRequest>(json!({"tournamentId": id})).await.unwrap().tournament.unwrap()
    }

    async fn await_games(&self, cup: &str) -> Tournament {
        let has_games =
            |cup: &Tournament| !cup.boards.is_empty() && cup.boards.iter().all(|it| !it.game_ids.is_empty());
        eventually("a cup's games", async || Some(self.cup(cup).await).filter(has_games)).await
    }

    /// Returns whether there was one to play.
    async fn win_a_game_of(&self, cup: &Tournament) -> bool {
        for id in cup.boards.iter().flat_map(|board| &board.game_ids) {
            if self.players[0].game(id).await.result.is_none() {
                crate::harness::script(&self.players, id, FIRST_WINS).await;
                return true;
            }
        }
        false
    }
}

/// A running knockout whose limits no test reaches.
async fn cup(entrants: &[Player]) -> String {
    let event = Event::open(&entrants[0], json!({"timeControl": {"perMove": "86400s"}, "roundBreak": "0s"})).await;
    for player in entrants {
        event.join(player).await.unwrap();
    }
    entrants[0].call::<StartTournamentRequest>(json!({"tournamentId": event.id})).await.unwrap();
    event.id
}
