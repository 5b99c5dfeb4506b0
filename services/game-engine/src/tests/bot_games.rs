//! Games that only bots play: their queue, their limit, and their owner's say in them. No worker runs here.

use std::time::Duration;

use futures_util::future::join_all;
use tonic::{Request, Status};
use turnhall_proto::internal::v1::internal_game_service_server::InternalGameService;
use turnhall_proto::internal::v1::{ArrangedGame, StartGamesRequest};
use turnhall_proto::v1::game_service_server::GameService;
use turnhall_proto::v1::import_games_request::File;
use turnhall_proto::v1::*;
use turnhall_runtime::{Reason, ids, wire};
use turnhall_store::live::BOT_ONLY_WINDOW;
use turnhall_store::{Migrations, migrate, sql};
use turnhall_testkit::{Stores, from_player, on_both_back_ends, refusal, until};

use super::rig::Replica;
use crate::MIGRATIONS;

const LIMIT: usize = 20;
const PARTY: &str = "mnk-4x4-3-3p";

on_both_back_ends!(
    a_burst_of_games_and_an_import_stop_at_the_limit,
    a_game_that_is_left_to_bots_counts_and_past_the_limit_ends,
    a_tournaments_games_are_never_refused_and_take_their_organisers_share,
    a_waiting_turn_is_never_queued_twice,
    the_games_that_were_under_way_before_the_upgrade_get_their_owner,
);

/// Each seat is `me` or a bot's level.
fn seats(occupants: &str) -> Vec<SeatRequest> {
    let seat = |name: &str| match name {
        "me" => SeatRequest { player_id: name.into(), ..Default::default() },
        _ => SeatRequest { bot: name.into(), ..Default::default() },
    };
    occupants.split(' ').map(seat).collect()
}

fn request(game_type: &str, occupants: &str) -> CreateGameRequest {
    CreateGameRequest { game_type: game_type.into(), seats: seats(occupants), ..Default::default() }
}

async fn create(engine: &Replica, player: &str, request: CreateGameRequest) -> Result<String, Status> {
    Ok(engine.public().create_game(from_player(player, request)).await?.into_inner().game.unwrap().id)
}

async fn pit_bots(engine: &Replica, player: &str) -> Result<String, Status> {
    create(engine, player, request("chess", "easy easy")).await
}

async fn fill(engine: &Replica, count: usize) -> Vec<String> {
    join_all((0..count).map(|_| pit_bots(engine, "ann"))).await.into_iter().map(Result::unwrap).collect()
}

async fn under_way(engine: &Replica, player: &str) -> Vec<String> {
    let request =
        ListGamesRequest { bot_only: true, state: GameState::Active.into(), page_size: 100, ..Default::default() };
    let games = engine.public().list_games(from_player(player, request)).await.unwrap().into_inner().games;
    games.into_iter().map(|game| game.id).collect()
}

async fn leave(engine: &Replica, player: &str, id: &str) -> Result<Game, Status> {
    let request = LeaveGameRequest { game_id: id.into(), ..Default::default() };
    Ok(engine.public().leave_game(from_player(player, request)).await?.into_inner().game.unwrap())
}

async fn a_burst_of_games_and_an_import_stop_at_the_limit(stores: Stores) {
    let [engine] = Replica::linked(&stores).await;
    let repeatable = CreateGameRequest { request_id: "once".into(), ..request("chess", "easy easy") };
    let first = create(&engine, "ann", repeatable.clone()).await.unwrap();
    let burst = join_all((0..2 * LIMIT).map(|_| pit_bots(&engine, "ann"))).await;
    let (made, refused): (Vec<_>, Vec<_>) = burst.into_iter().partition(Result::is_ok);
    assert_eq!(made.len(), LIMIT - 1);
    refused.into_iter().for_each(|refused| assert_eq!(refusal(refused), Reason::TooManyBotGames));
    assert_eq!(create(&engine, "ann", repeatable).await.unwrap(), first);
    create(&engine, "ann", request("chess", "me easy")).await.unwrap();
    leave(&engine, "ann", &first).await.unwrap();
    pit_bots(&engine, "ann").await.unwrap();

    let file = Some(File::Text("e4 *\n".repeat(100)));
    let import = ImportGamesRequest { file, seats: seats("hard hard"), ..Default::default() };
    let imported = engine.public().import_games(from_player("bob", import)).await.unwrap().into_inner();
    assert_eq!((imported.games.len(), imported.problems.len()), (LIMIT, 100 - LIMIT));
    assert!(imported.problems.iter().all(|problem| problem.reason == "TOO_MANY_BOT_GAMES"));
    assert_eq!(under_way(&engine, "bob").await.len(), LIMIT);

    engine.ban("bob").await;
    assert_eq!((under_way(&engine, "ann").await.len(), under_way(&engine, "bob").await.len()), (LIMIT, 0));
}

async fn a_game_that_is_left_to_bots_counts_and_past_the_limit_ends(stores: Stores) {
    let [engine] = Replica::linked(&stores).await;
    fill(&engine, LIMIT - 1).await;
    let party = async |_| create(&engine, "ann", request(PARTY, "me easy easy")).await.unwrap();
    let parties = join_all([(); 3].map(party)).await;
    let resigned = join_all(parties.iter().map(async |id| engine.resign(id, "ann").await.unwrap())).await;
    let results: Vec<_> = resigned.iter().filter_map(|game| game.result.clone()).map(|it| it.scores).collect();
    assert_eq!(results, [[0.0, 0.5, 0.5]; 2]);
    let left = resigned.iter().find(|game| game.result.is_none()).unwrap();
    assert!(under_way(&engine, "ann").await.contains(&left.id));
    assert_eq!(leave(&engine, "ann", &left.id).await.unwrap().result.unwrap().reason, "aborted");
}

#[tokio::test]
async fn a_rematch_that_only_bots_would_play_counts() {
    let stores = Stores::embedded();
    let [engine] = Replica::linked(&stores).await;
    // Ann's seat has withdrawn before the start.
    let start_position = "..../..../..../.... x -o".into();
    let game_id = create(&engine, "ann", CreateGameRequest { start_position, ..request(PARTY, "easy me easy") }).await;
    let game_id = game_id.unwrap();
    leave(&engine, "ann", &game_id).await.unwrap();
    let others = fill(&engine, LIMIT).await;
    let offer = MakeOfferRequest { game_id, kind: "rematch".into(), ..Default::default() };
    let rematch = async || engine.public().make_offer(from_player("ann", offer.clone())).await;
    assert_eq!(refusal(rematch().await), Reason::TooManyBotGames);
    leave(&engine, "ann", &others[0]).await.unwrap();
    rematch().await.unwrap();
    assert_eq!(under_way(&engine, "ann").await.len(), LIMIT);
}

async fn a_tournaments_games_are_never_refused_and_take_their_organisers_share(stores: Stores) {
    let [engine] = Replica::linked(&stores).await;
    let arranged = |_| ArrangedGame {
        game_id: ids::new_id(),
        game_type: "gomoku".into(),
        seats: vec![Seat { bot: "easy".into(), ..Default::default() }; 2],
        time_control: Some(TimeControl {
            initial: Some(wire::duration(Duration::from_secs(60))),
            ..Default::default()
        }),
        tournament_id: ids::new_id(),
        organiser_id: "ann".into(),
        invite_code: "secret".into(),
        ..Default::default()
    };
    let request = StartGamesRequest { games: (0..2 * LIMIT).map(arranged).collect() };
    let started = engine.internal().start_games(Request::new(request)).await.unwrap().into_inner().game_ids;
    pit_bots(&engine, "ann").await.unwrap();
    let bobs = pit_bots(&engine, "bob").await.unwrap();
    assert_eq!(under_way(&engine, "ann").await.len(), 2 * LIMIT + 1);

    let (queue, mut next) = (engine.live.bot_only_queue(), Vec::new());
    for _ in 0..=BOT_ONLY_WINDOW {
        next.push(queue.pull().await.job.key);
    }
    assert_eq!(next.pop(), Some(bobs));
    assert!(engine.jobs().await.is_empty());
    assert_eq!(refusal(leave(&engine, "bob", &started[0]).await), Reason::NotSeated);
    assert_eq!(leave(&engine, "ann", &started[0]).await.unwrap().result.unwrap().reason, "aborted");
}

async fn a_waiting_turn_is_never_queued_twice(stores: Stores) {
    let [engine] = Replica::linked(&stores).await;
    fill(&engine, LIMIT).await;
    join_all((0..3).map(|_| engine.start_bot_game(""))).await;
    for _ in 0..5 {
        engine.clock.advance(Duration::from_secs(60));
        engine.sweep().await;
    }
    assert_eq!(engine.jobs().await.len(), 3);
    // Jobs arrive in order, so once Bob's is released, all before it have been counted.
    pit_bots(&engine, "bob").await.unwrap();
    let queue = engine.live.bot_only_queue();
    until("Bob's turn", async || queue.backlog().await.unwrap().released == BOT_ONLY_WINDOW + 1).await;
    assert_eq!(queue.backlog().await.unwrap().all, LIMIT + 1);
}

#[tokio::test]
async fn a_lost_turn_is_queued_again_and_the_longer_one_waits_the_less_often_it_is_looked_at() {
    let stores = Stores::embedded();
    let [engine] = Replica::linked(&stores).await;
    pit_bots(&engine, "ann").await.unwrap();
    let (queue, mut asked) = (engine.live.bot_only_queue(), Vec::new());
    for second in (0..=170).step_by(5) {
        engine.sweep().await;
        for lost in queue.take_leftovers(2.try_into().unwrap()).await {
            asked.push(second);
            queue.finish(lost).await;
        }
        engine.clock.advance(Duration::from_secs(5));
    }
    assert_eq!(asked, [0, 5, 15, 45, 105, 165]);
}

async fn the_games_that_were_under_way_before_the_upgrade_get_their_owner(stores: Stores) {
    const RELEASED: Migrations = Migrations { table: MIGRATIONS.table, steps: MIGRATIONS.steps.split_at(1).0 };
    let database = stores.migrated(&RELEASED).await;
    for (id, state) in [("bots", "active"), ("room", "waiting"), ("seated", "active")] {
        let insert = "INSERT INTO games VALUES ($1, 'chess', 'ann', 0, 0, $2, 0, 1, 0, '', 0)";
        database.execute(sql!(insert, id, state)).await.unwrap();
    }
    database.execute(sql!("INSERT INTO game_players VALUES ('ann', 'seated')")).await.unwrap();
    migrate(&database, &[&MIGRATIONS]).await.unwrap();
    let owned: Vec<(String,)> = database.fetch(sql!("SELECT id FROM games WHERE bot_owner = 'ann'")).await.unwrap();
    assert_eq!(owned, [("bots".to_owned(),)]);
}
