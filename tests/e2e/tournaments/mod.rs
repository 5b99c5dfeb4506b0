//! Tournaments, from their creation to their files.

mod absences;
mod big_fields;
mod life_cycle;
mod news;
mod play;
mod removals;

use futures_util::future::join_all;
use serde_json::{Value, json};
use turnhall_sdk::Result;
use turnhall_sdk::v1::*;

use crate::harness::{Deployment, Player, eventually, with_fields};

/// A tournament's settings: a knockout at tic-tac-toe, unless `fields` say otherwise.
pub fn cup(fields: Value) -> Value {
    with_fields(json!({"name": "The Cup", "gameType": "tic-tac-toe", "format": "knockout"}), fields)
}

pub struct Event {
    pub id: String,
    organiser: Player,
    /// In the order of their entry, which among equal ratings is by seed.
    players: Vec<Player>,
}

impl Event {
    pub async fn open(organiser: &Player, fields: Value) -> Self {
        let created = organiser.call::<CreateTournamentRequest>(cup(fields)).await.unwrap().tournament.unwrap();
        Self { id: created.id, organiser: organiser.clone(), players: Vec::new() }
    }

    async fn entered(deployment: &Deployment, entrants: usize, fields: Value) -> Self {
        let mut event = Self::open(&deployment.guest().await, fields).await;
        event.players = deployment.guests(entrants).await;
        for player in &event.players {
            event.join(player).await.unwrap();
        }
        event
    }

    async fn started(deployment: &Deployment, entrants: usize, fields: Value) -> Self {
        let event = Self::entered(deployment, entrants, fields).await;
        event.start().await.unwrap();
        event
    }

    fn about(&self, fields: Value) -> Value {
        with_fields(json!({"tournamentId": self.id}), fields)
    }

    /// Returns the entrant's id.
    pub async fn join(&self, player: &Player) -> Result<String> {
        Ok(player.call::<JoinTournamentRequest>(self.about(json!({}))).await?.entrant_id)
    }

    pub async fn add_bot(&self, level: &str) -> Result<String> {
        Ok(self.organiser.call::<JoinTournamentRequest>(self.about(json!({"bot": level}))).await?.entrant_id)
    }

    async fn withdraw(&self, caller: &Player, entrant_id: &str) -> Result<Tournament> {
        let request = self.about(json!({"entrantId": entrant_id}));
        Ok(caller.call::<WithdrawTournamentRequest>(request).await?.tournament.unwrap())
    }

    pub async fn start(&self) -> Result<Tournament> {
        Ok(self.organiser.call::<StartTournamentRequest>(self.about(json!({}))).await?.tournament.unwrap())
    }

    async fn cancel(&self) -> Result<Tournament> {
        Ok(self.organiser.call::<CancelTournamentRequest>(self.about(json!({}))).await?.tournament.unwrap())
    }

    async fn get(&self) -> Tournament {
        self.organiser.call::<GetTournamentRequest>(self.about(json!({}))).await.unwrap().tournament.unwrap()
    }

    async fn until(&self, what: &str, wanted: impl Fn(&Tournament) -> bool) -> Tournament {
        eventually(what, async || Some(self.get().await).filter(&wanted)).await
    }

    /// Waits for a round's games to exist, and returns the boards that are still open.
    async fn round(&self, round: i32) -> Vec<Board> {
        let is_ready = |board: &Board| !board.result.is_empty() || !board.game_ids.is_empty();
        let tournament = self.until("a round", |it| it.round == round && it.boards.iter().all(is_ready)).await;
        tournament.boards.into_iter().filter(|board| board.result.is_empty()).collect()
    }

    /// Waits for the only board of a round to have its game with this number, and returns that game's id.
    async fn game(&self, number: usize) -> String {
        let has_it = |it: &Tournament| it.boards.first().is_some_and(|board| board.game_ids.len() == number);
        self.until("a game", has_it).await.boards[0].game_ids[number - 1].clone()
    }

    pub async fn end(&self) -> Tournament {
        self.until("the end", |it| it.end_time.is_some()).await
    }

    fn seed(&self, player_id: &str) -> usize {
        self.players.iter().position(|player| player.id == player_id).unwrap()
    }

    fn seated(&self, board: &Board) -> [&Player; 2] {
        [0, 1].map(|seat| &self.players[self.seed(&board.entrants[seat].player_id)])
    }

    /// On each board, the worse seed resigns. Both move first, or it would be a forfeit.
    async fn favourites_win(&self, boards: &[Board]) {
        join_all(boards.iter().map(async |board| {
            let underdog = self.seated(board).into_iter().max_by_key(|player| self.seed(&player.id)).unwrap();
            let game_id = board.game_ids.last().unwrap();
            for ((number, text), player) in [(1, "b2"), (2, "a1")].into_iter().zip(self.seated(board)) {
                player.make_move(game_id, number, text).await.unwrap();
            }
            underdog.resign(game_id).await.unwrap();
        }))
        .await;
    }

    /// Waits for a player to be told something about this event, and returns all of that kind, newest first.
    async fn told(&self, player: &Player, kind: &str) -> Vec<Notification> {
        eventually(kind, async || Some(self.news(player, kind).await).filter(|news| !news.is_empty())).await
    }

    async fn news(&self, player: &Player, kind: &str) -> Vec<Notification> {
        let all = player.call::<ListNotificationsRequest>(json!({})).await.unwrap().notifications;
        all.into_iter().filter(|it| it.tournament_id == self.id && it.kind == kind).collect()
    }

    async fn all_boards(&self) -> Vec<Board> {
        let (mut boards, mut token) = (Vec::new(), String::new());
        loop {
            let request = self.about(json!({"pageSize": 100, "pageToken": token}));
            let page = self.organiser.call::<ListBoardsRequest>(request).await.unwrap();
            boards.extend(page.boards);
            token = page.next_page_token;
            if token.is_empty() {
                return boards;
            }
        }
    }

    async fn export(&self, format: &str) -> String {
        self.export_pages(format).await.concat()
    }

    pub async fn export_pages(&self, format: &str) -> Vec<String> {
        let (mut pages, mut token) = (Vec::new(), String::new());
        loop {
            let request = self.about(json!({"format": format, "pageToken": token}));
            let page = self.organiser.call::<ExportTournamentRequest>(request).await.unwrap();
            pages.push(page.text);
            token = page.next_page_token;
            if token.is_empty() {
                return pages;
            }
        }
    }
}

fn standing<'a>(tournament: &'a Tournament, player: &Player) -> &'a Standing {
    tournament.standings.iter().find(|standing| standing.player_id == player.id).unwrap()
}
