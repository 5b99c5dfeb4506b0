//! Whatever a bot does, its game goes on.

use std::sync::mpsc;
use std::time::Duration;

use prost::Message;
use turnhall_proto::internal::v1::OutdatedBotJob;
use turnhall_proto::internal::v1::make_bot_move_request::Action;
use turnhall_proto::v1::game_service_server::GameService;
use turnhall_proto::v1::{CreateGameRequest, SeatRequest};
use turnhall_runtime::{Reason, wire};
use turnhall_store::live::OUTDATED_BOT_JOBS;
use turnhall_testkit::{Stores, from_player, on_both_back_ends, refusal};

use super::rig::{Replica, THINK_TIME};

const OVERDUE: Duration = THINK_TIME.saturating_add(Duration::from_millis(500));
const MOMENT: Duration = Duration::from_millis(1);

on_both_back_ends!(
    a_bot_that_answers_rubbish_or_never_is_asked_again_by_one_replica,
    a_late_or_repeated_answer_is_ignored,
    a_sweep_asks_every_overdue_bot_of_a_backlog,
    an_offer_of_a_draw_is_asked_again_like_a_move,
    a_job_has_only_its_seats_cards_and_outlasts_another_movers_move,
);

async fn sweep_together([one, other]: &[Replica; 2]) -> Vec<i32> {
    tokio::join!(one.sweep(), other.sweep());
    one.jobs().await.iter().chain(&other.jobs().await).map(|job| job.sequence).collect()
}

async fn a_bot_that_answers_rubbish_or_never_is_asked_again_by_one_replica(stores: Stores) {
    let replicas = Replica::linked(&stores).await;
    let [one, other] = &replicas;
    let id = one.start_bot_game("").await;
    let job = one.jobs().await.remove(0);
    assert_eq!(refusal(other.answer(&job, "rubbish").await), Reason::MalformedMove);
    for _ in 0..3 {
        one.clock.advance(OVERDUE - MOMENT);
        assert!(sweep_together(&replicas).await.is_empty());
        one.clock.advance(MOMENT);
        assert_eq!(sweep_together(&replicas).await, [1]);
    }

    assert!(other.answer(&job, "b2").await.unwrap());
    one.clock.advance(OVERDUE);
    assert!(sweep_together(&replicas).await.is_empty());
    one.make_move(&id, "ann", 2, "a1").await.unwrap();
    assert_eq!(one.jobs().await.remove(0).moves, ["b2", "a1"]);
    one.clock.advance(OVERDUE);
    assert_eq!(sweep_together(&replicas).await, [3]);
}

async fn a_late_or_repeated_answer_is_ignored(stores: Stores) {
    let replicas = Replica::unlinked(&stores).await;
    let [one, stale] = &replicas;
    let id = one.start_bot_game("").await;
    stale.game(&id).await;
    let first = one.jobs().await.remove(0);
    assert!(one.answer(&first, "b2").await.unwrap());
    one.make_move(&id, "ann", 2, "a1").await.unwrap();
    for replica in &replicas {
        assert!(!replica.answer(&first, "c3").await.unwrap());
    }

    let second = one.jobs().await.remove(0);
    one.resign(&id, "ann").await.unwrap();
    assert!(!stale.answer(&second, "c3").await.unwrap());
    assert_eq!(stale.game(&id).await.moves, ["b2", "a1"]);
    one.clock.advance(OVERDUE);
    assert!(sweep_together(&replicas).await.is_empty());
}

async fn a_sweep_asks_every_overdue_bot_of_a_backlog(stores: Stores) {
    let [dead, heir] = Replica::unlinked(&stores).await;
    futures_util::future::join_all((0..300).map(|_| dead.start_bot_game(""))).await;
    heir.clock.advance(OVERDUE);
    heir.sweep().await;
    assert_eq!(heir.jobs().await.len(), 300);
}

async fn an_offer_of_a_draw_is_asked_again_like_a_move(stores: Stores) {
    let [dead, heir] = Replica::unlinked(&stores).await;
    let id = dead.start_bot_game("").await;
    dead.answer(&dead.jobs().await[0], "b2").await.unwrap();
    // By now the sweep expects nothing more of the bot.
    heir.clock.advance(OVERDUE);
    heir.sweep().await;
    dead.offer(&id, "ann", "draw").await;
    heir.clock.advance(OVERDUE);
    heir.sweep().await;

    let job = heir.jobs().await.remove(0);
    assert_eq!((job.sequence, job.seat, job.draw_offered), (3, 0, true));
    assert!(heir.act(&job, Action::AcceptDraw(true)).await.unwrap());
    assert_eq!(heir.game(&id).await.result.unwrap().reason, "agreement");
}

#[tokio::test]
async fn a_job_leaves_time_to_commit_and_is_called_off_by_any_event_but_the_bots_move() {
    let stores = Stores::embedded();
    let [engine] = Replica::linked(&stores).await;
    let (heard, outdated) = mpsc::channel();
    let hear = move |message: &[u8]| heard.send(OutdatedBotJob::decode(message).unwrap().sequence).unwrap();
    let _subscription = engine.live.bus().subscribe(OUTDATED_BOT_JOBS.into(), hear);
    let id = engine.start_bot_game("").await;
    let job = engine.jobs().await.remove(0);
    assert_eq!(wire::moment(job.deadline.unwrap()).since(engine.clock.now()), Duration::from_millis(900));

    engine.answer(&job, "b2").await.unwrap();
    engine.make_move(&id, "ann", 2, "a1").await.unwrap();
    engine.resign(&id, "ann").await.unwrap();
    assert_eq!(outdated.try_iter().collect::<Vec<_>>(), [3]);
}

async fn a_job_has_only_its_seats_cards_and_outlasts_another_movers_move(stores: Stores) {
    let [one, other] = Replica::linked(&stores).await;
    let mut seats = vec![SeatRequest { bot: "easy".into(), ..Default::default() }; 4];
    seats[0] = SeatRequest { player_id: "me".into(), ..Default::default() };
    let request =
        CreateGameRequest { game_type: "hearts".into(), seats, include_legal_moves: true, ..Default::default() };
    let game = one.public().create_game(from_player("ann", request)).await.unwrap().into_inner().game.unwrap();
    let first = one.jobs().await.remove(0);
    one.make_move(&game.id, "ann", 1, &game.legal_moves[0]).await.unwrap();
    assert!(one.jobs().await.is_empty());

    let hand = first.observation.clone().unwrap().legal_moves;
    assert!(other.answer(&first, &hand[0]).await.unwrap());
    let second = other.jobs().await.remove(0);
    assert_eq!((second.seat, second.sequence, second.moves.len()), (1, 3, 0));
    let view = second.observation.unwrap().view;
    assert_eq!([hand, game.legal_moves].map(|cards| cards.iter().filter(|card| view.contains(*card)).count()), [13, 0]);
}
