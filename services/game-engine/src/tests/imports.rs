//! The limit on the games of a file.

use turnhall_proto::v1::ImportGamesRequest;
use turnhall_proto::v1::game_service_server::GameService;
use turnhall_proto::v1::import_games_request::File;
use turnhall_testkit::{Stores, from_player};

use super::rig::Replica;

#[tokio::test]
async fn a_file_of_too_many_games_is_told_the_limit_of_an_import() {
    let stores = Stores::embedded();
    let [replica] = Replica::unlinked(&stores).await;
    for games in [5001, 100_001] {
        let request = ImportGamesRequest { file: Some(File::Text("e4 *\n".repeat(games))), ..Default::default() };
        let status = replica.public().import_games(from_player("ann", request)).await.unwrap_err();
        assert!(status.message().contains("more than 5000 games"), "{status}");
    }
}
