//! Joining a Swiss that has yet to start.

use turnhall_sdk::v1;
use turnhall_store::sql;

use super::{fill, guest, median_millis, report};
use crate::deployment::Deployment;

const ENTRIES: usize = 100;
const ENTRANTS: &str = "INSERT INTO tournament_entrants (tournament_id, id, player_id, bot, rating, rounds_missed, \
    withdrawal) SELECT $1, digits, digits, '', 1000 + n * 7919 % 1000, 0, '' FROM numbers";

pub async fn measure(server: &Deployment, sizes: [usize; 2]) {
    let (database, (organiser, _), mut players) = (server.database().await, guest(server).await, Vec::new());
    while players.len() < ENTRIES {
        players.push(guest(server).await.0);
    }
    let mut times = [0.0; 2];
    for (size, time) in sizes.into_iter().zip(&mut times) {
        let (name, game_type, format) = ("Open".into(), "chess".into(), "swiss".into());
        let swiss = v1::CreateTournamentRequest { name, game_type, format, ..Default::default() };
        let id = organiser.call(swiss).await.unwrap().tournament.unwrap().id;
        fill(&database, 0..size, &[sql!(ENTRANTS, &id)]).await;
        database.execute(sql!("UPDATE tournaments SET entrant_count = $1 WHERE id = $2", size, &id)).await.unwrap();

        let mut entering = players.iter().zip(size + 1..);
        let join = async || {
            let (player, count) = entering.next().unwrap();
            let request = v1::JoinTournamentRequest { tournament_id: id.clone(), ..Default::default() };
            assert_eq!(player.call(request).await.unwrap().tournament.unwrap().entrant_count as usize, count);
        };
        *time = median_millis(ENTRIES, join).await;
    }
    report("JoinTournament", "ms", sizes, "entrants", times);
}
