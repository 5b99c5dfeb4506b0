//! Games that nobody plays, so that whenever an outage comes, some clock and some seat hold are about to run out.
//! Only a spectator waits for the end, which the server must therefore bring about by itself.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use turnhall_proto::v1::CreateGameRequest;

use super::Refusal;
use super::follow::spectate;
use super::person::Person;
use super::rooms::{create, easy_bot, per_move, seat_for, seconds};
use super::table::Table;

const LIMIT_IN_SECONDS: i64 = 3;
/// Two of each kind are running at any moment.
const PAUSE: Duration = Duration::from_millis(600);
const MOST_BEING_CREATED: usize = 6;

pub async fn run(table: Arc<Table>) -> Result<(), Refusal> {
    let idler = Arc::new(Person::sign_in(&table, "idler").await?);
    let game = CreateGameRequest {
        game_type: "tic-tac-toe".to_owned(),
        seats: vec![seat_for("me"), easy_bot()],
        first_move_timeout: seconds(0),
        ..Default::default()
    };
    let kinds = [
        CreateGameRequest { time_control: per_move(LIMIT_IN_SECONDS), ..game.clone() },
        CreateGameRequest { away_timeout: seconds(LIMIT_IN_SECONDS), ..game },
    ];
    let (mut spectators, creating) =
        (JoinSet::<Result<(), Refusal>>::new(), Arc::new(Semaphore::new(MOST_BEING_CREATED)));
    for request in kinds.into_iter().cycle() {
        // Side by side, so that a slow server leaves no gap between them. Few, so that an outage stores none up.
        let (idler, own_table, creating) = (idler.clone(), table.clone(), creating.clone());
        spectators.spawn(async move {
            let Ok(place) = creating.try_acquire() else { return Ok(()) };
            let game_id = create(&idler, request).await?;
            drop(place);
            spectate(&own_table, &game_id, false).await
        });
        while let Some(ended) = spectators.try_join_next() {
            ended.map_err(|error| error.to_string())??;
        }
        if !table.rest(PAUSE).await {
            break;
        }
    }
    spectators.join_all().await.into_iter().collect()
}
