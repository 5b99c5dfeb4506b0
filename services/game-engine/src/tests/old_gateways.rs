//! Beside a gateway of 0.1.0, every move writes its game's row, which is how an engine of 0.1.0 learns of it.

use std::time::Duration;

use turnhall_proto::internal::v1::PulseRequest;
use turnhall_store::sql;
use turnhall_testkit::Stores;

use super::rig::{GATEWAY, Replica, gateway};

/// Makes the next move of a game, and says whether the game's row has its sequence.
async fn writes_row(replica: &Replica, id: &str) -> bool {
    let made = replica.game(id).await.moves.len();
    replica.play(id, made as i32 + 1, ["a1", "a2", "c1", "c2", "e1", "e2", "g1", "g2"][made]).await;
    let row = replica.database.fetch::<(i64,)>(sql!("SELECT sequence FROM games")).await.unwrap();
    row == [(replica.game(id).await.sequence.into(),)]
}

async fn pass_a_minute(replica: &Replica) {
    // Twice: the first pulse deletes silent gateways' rows, and the second comes when every sign is too old.
    for _ in 0..2 {
        replica.clock.advance(Duration::from_secs(30));
        replica.pulse().await;
    }
}

#[tokio::test]
async fn each_sign_of_an_old_gateway_makes_moves_write_the_row_until_it_has_gone() {
    let stores = Stores::cluster();
    let [replica] = Replica::unlinked(&stores).await;
    let id = replica.start_game("gomoku").await;
    replica.play(&id, 1, "a1 a2").await;
    assert!(!writes_row(&replica, &id).await);

    replica.pulse_with(gateway("")).await;
    assert!(writes_row(&replica, &id).await, "its pulse has reached this engine");
    pass_a_minute(&replica).await;
    assert!(!writes_row(&replica, &id).await);

    replica.clock.advance(Duration::from_millis(100));
    replica.database.execute(sql!("UPDATE game_engine SET pulse_time = $1", replica.clock.now())).await.unwrap();
    replica.sweep_without_pulse().await;
    replica.pulse().await;
    assert!(writes_row(&replica, &id).await, "its pulse has reached an old engine");
    pass_a_minute(&replica).await;
    assert!(!writes_row(&replica, &id).await);

    replica.pulse_with(PulseRequest { last: true, ..gateway(GATEWAY) }).await;
    assert!(writes_row(&replica, &id).await, "no new gateway runs");
}
