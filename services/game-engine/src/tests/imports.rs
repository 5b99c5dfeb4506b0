//! Files: their limit on games, and their batches.

use futures_util::TryStreamExt;
use turnhall_proto::v1::ImportGamesRequest;
use turnhall_proto::v1::game_service_server::GameService;
use turnhall_proto::v1::import_games_request::File;
use turnhall_store::sql;
use turnhall_testkit::{Stores, from_player, on_both_back_ends};

use super::rig::Replica;
use crate::imports::{BATCH_GAMES, Imported};

on_both_back_ends!(a_file_is_stored_in_batches_that_stay_out_of_memory_and_a_repeat_completes_it);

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

async fn a_file_is_stored_in_batches_that_stay_out_of_memory_and_a_repeat_completes_it(stores: Stores) {
    let [one, other] = Replica::unlinked(&stores).await;
    let stored = async || one.database.fetch::<(String,)>(sql!("SELECT id FROM games ORDER BY id")).await.unwrap();
    let long_game = format!("[Result \"1-0\"]\n{}\n\n", "Nf3 Nf6 Ng1 Ng8 ".repeat(600));
    let file = "e4 1-0\n".repeat(2 * BATCH_GAMES) + &long_game.repeat(3);

    let mut broken_off = Box::pin(one.import_batches(&file));
    broken_off.try_next().await.unwrap();
    drop(broken_off);
    assert_eq!(stored().await.len(), BATCH_GAMES);

    let batches: Vec<_> = other.import_batches(&file).try_collect().await.unwrap();
    assert_eq!(Vec::from_iter(batches.iter().map(Vec::len)), [BATCH_GAMES, BATCH_GAMES, 2, 1]);
    let id = |game| match game {
        Imported::Made { id, .. } => (id,),
        _ => panic!("a game was refused"),
    };
    assert_eq!(Vec::from_iter(batches.into_iter().flatten().map(id)), stored().await);
    assert_eq!([one.forget_idle_games(), other.forget_idle_games()], [0, 0]);
}
