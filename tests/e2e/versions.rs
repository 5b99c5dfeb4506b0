//! A game whose rules change between two starts of the server.

use tempfile::TempDir;
use turnhall::rules::{MoveError, Outcome, PositionError, Rules};
use turnhall::{Clock, Server};
use turnhall_sdk::Client;

use crate::harness::Player;

/// The only legal move is the number of the version.
struct Echo(u32);

impl Rules for Echo {
    type State = usize;
    type Move = u32;

    fn name(&self) -> String {
        "echo".into()
    }
    fn title(&self) -> String {
        "Echo".into()
    }
    fn version(&self) -> u32 {
        self.0
    }
    fn sides(&self) -> Vec<String> {
        vec!["first".into(), "second".into()]
    }
    fn start(&self) -> usize {
        0
    }
    fn parse_position(&self, text: &str) -> Result<usize, PositionError> {
        text.parse().map_err(|_| PositionError::new("write how many moves have been made"))
    }
    fn format_position(&self, played: &usize) -> String {
        played.to_string()
    }
    fn turn(&self, played: &usize) -> usize {
        played % 2
    }
    fn legal_moves(&self, _: &usize) -> Vec<u32> {
        vec![self.0]
    }
    fn parse_move(&self, _: &usize, text: &str) -> Result<u32, MoveError> {
        text.parse().map_err(|_| MoveError::Malformed("write a number".into()))
    }
    fn format_move(&self, number: &u32) -> String {
        number.to_string()
    }
    fn play(&self, played: &mut usize, _: &u32) {
        *played += 1;
    }
    fn outcome(&self, played: &usize) -> Option<Outcome> {
        (*played >= 4).then(|| Outcome::draw(2, "done"))
    }
}

async fn serve(data: &TempDir, clock: &Clock, versions: &[u32]) -> Server {
    let builder = Server::builder().listen(([127, 0, 0, 1], 0).into()).data_dir(data.path()).clock(clock.clone());
    versions.iter().fold(builder, |builder, &version| builder.game(Echo(version))).start().await.unwrap()
}

#[tokio::test]
async fn a_bot_plays_a_game_by_its_own_version_and_a_rematch_has_the_newest() {
    let (data, clock) = (TempDir::new().unwrap(), Clock::manual());
    let old = serve(&data, &clock, &[1]).await;
    let player = Player::sign_in(Client::connect(old.address()).await.unwrap()).await;
    let id = player.create("echo", &["me", "easy"], "").await.unwrap().id;
    old.shut_down().await;

    let new = serve(&data, &clock, &[1, 2]).await;
    let client = Client::connect(new.address()).await.unwrap().with_session(player.client.session());
    let player = Player { client, ..player };
    assert_eq!(player.play_out(&id).await.moves, ["1"; 4]);
    let rematch = player.script(&id, "0: offer rematch").await.rematch_game_id;
    assert_eq!(player.play_out(&rematch).await.moves, ["2"; 4]);
}
