//! Two replicas on one database, on a clock that is moved by hand. Nothing runs in the background.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use prost::Message as _;
use tonic::Status;
use turnhall_domain::registry::Registry;
use turnhall_proto::internal::v1::*;
use turnhall_proto::v1::*;
use turnhall_runtime::{Clock, wire};
use turnhall_store::outbox::RelayError;
use turnhall_store::{row, sql};
use turnhall_testkit::{Stores, answering, context, on_both_back_ends, postgres_rows_read, sqlite_plan};

use crate::change::Change;
use crate::replica::Replica;
use crate::request::read_settings;
use crate::settings::Settings;
use crate::{MIGRATIONS, Parts, action, convert, overview, retention};

on_both_back_ends!(
    a_replica_that_dies_while_starting_a_round_leaves_one_game_a_board,
    a_pairing_that_a_withdrawal_overtook_is_dropped,
    a_result_that_is_delivered_twice_counts_once,
    the_start_and_the_break_are_kept_to_the_instant,
    whoever_keeps_missing_rounds_is_withdrawn,
    a_withdrawal_before_a_replay_forfeits_it,
    one_who_withdraws_in_the_break_is_not_paired_again,
    a_swiss_round_that_needs_a_rematch_is_played_and_announced,
    a_pairing_that_outlives_its_tournament_leaves_the_outbox,
    a_game_in_which_some_seat_never_moved_is_a_forfeit_whatever_its_scores,
    seeds_follow_the_order_of_entry_whatever_the_ids,
    a_double_round_robin_keeps_the_schedule_that_it_was_created_with,
    a_start_time_must_be_ahead_but_a_late_repeat_succeeds,
    an_entry_is_answered_as_the_whole_field_would_be_without_reading_it,
    a_late_entry_is_answered_likewise_if_it_ranks_below_those_shown,
    an_organisers_tournaments_count_against_their_quota_for_thirty_days,
);

const QUOTA: u64 = 1_000_000;
const BOSS: &str = "boss";
const MINUTE: Duration = Duration::from_secs(60);
const INSTANT: Duration = Duration::from_millis(1);

/// An engine that only keeps the games that it is asked to start.
#[derive(Default)]
struct Engine {
    games: Mutex<BTreeMap<String, ArrangedGame>>,
    losing_replies: AtomicBool,
}

impl Engine {
    fn start_games(&self, request: StartGamesRequest) -> Result<StartGamesResponse, Status> {
        let game_ids = request.games.iter().map(|game| game.game_id.clone()).collect();
        self.games.lock().extend(request.games.into_iter().map(|game| (game.game_id.clone(), game)));
        if self.losing_replies.load(Relaxed) {
            Err(Status::unavailable("lost"))
        } else {
            Ok(StartGamesResponse { game_ids })
        }
    }
}

struct Rig {
    clock: Clock,
    engine: Arc<Engine>,
    one: Replica,
    other: Replica,
    id: String,
}

impl Rig {
    /// An open tournament of bots, whose entries need no other service.
    async fn new(stores: &Stores, clock: Clock, format: &str, entrants: usize, settings: Settings) -> Self {
        let engine = Arc::<Engine>::default();
        let replica = async || {
            let engine = engine.clone();
            let context =
                context(&clock, answering("StartGames", move |it| std::future::ready(engine.start_games(it))));
            let (database, live) = (stores.migrated(&MIGRATIONS).await, stores.live(&context.lifecycle).await);
            Replica::new(
                context,
                Parts {
                    database,
                    registry: Registry::standard(),
                    bus: live.bus().clone(),
                    retention: None,
                    storage_quota: Some(QUOTA),
                },
            )
        };
        let (one, other) = (replica().await, replica().await);
        let settings = Settings { name: "Cup".into(), game_type: "chess".into(), format: format.into(), ..settings };
        let request_id = settings.request_id.clone();
        let id =
            one.organising.create(BOSS, read_settings(settings, &one.registry).unwrap(), &request_id).await.unwrap().id;
        for _ in 0..entrants {
            let request = JoinTournamentRequest { tournament_id: id.clone(), bot: "easy".into(), ..Default::default() };
            other.entries.join(BOSS, request).await.unwrap();
        }
        Self { clock, engine, one, other, id }
    }

    async fn started(stores: &Stores, format: &str, entrants: usize) -> Self {
        Self::started_with(stores, format, entrants, Settings::default()).await
    }

    async fn started_with(stores: &Stores, format: &str, entrants: usize, settings: Settings) -> Self {
        let rig = Self::new(stores, Clock::manual(), format, entrants, settings).await;
        rig.start().await;
        rig
    }

    async fn start(&self) {
        let request = StartTournamentRequest { tournament_id: self.id.clone(), ..Default::default() };
        self.one.organising.start(BOSS, request).await.unwrap();
    }

    /// Turns the bots into people, each with their entrant's id as their own.
    async fn make_people(&self) {
        let mut change = Change::begin(&self.one.store, &self.id).await.unwrap();
        change.transaction.execute(sql!("UPDATE tournament_entrants SET player_id = id, bot = ''")).await.unwrap();
        change.commit().await.unwrap();
    }

    /// Enters people with assorted ratings.
    async fn fill(&self, people: usize) {
        let mut change = Change::begin(&self.one.store, &self.id).await.unwrap();
        let (first, round) = (change.header.entrant_count, change.header.round);
        let entrant = |n: usize| row![&self.id, format!("e{n}"), format!("p{n}"), "", 1000 + n * 37 % 50, round, "", 0];
        change.insert("tournament_entrants", (first..first + people).map(entrant).collect()).await.unwrap();
        change.header.entrant_count += people;
        change.commit().await.unwrap();
    }

    /// Enters a bot, checks the reply against the whole event, and returns whether the reply took reading that.
    async fn entry_reads_the_field(&self, level: &str) -> bool {
        let request = JoinTournamentRequest { tournament_id: self.id.clone(), bot: level.into(), ..Default::default() };
        let (header, _) = self.other.entries.join(BOSS, request).await.unwrap();
        let shown = self.one.overviews.shown(header.clone()).await.unwrap().unwrap();
        assert_eq!(shown, convert::tournament(&self.other.store.load(header.clone()).await.unwrap()));
        self.one.store.events.get(&(header.id, header.version)).is_some()
    }

    /// The notices of one kind that wait in the outbox.
    async fn notices(&self, kind: &str) -> Vec<Notice> {
        let waiting = sql!("SELECT payload FROM tournament_outbox WHERE destination = 'notifications'");
        let rows: Vec<(Vec<u8>,)> = self.one.store.database.fetch(waiting).await.unwrap();
        let notices = rows.iter().map(|(payload,)| Notice::decode(&**payload).unwrap());
        notices.filter(|it| it.notification.as_ref().unwrap().kind == kind).collect()
    }

    /// Has both replicas do all that is due at once, and returns the tournament.
    async fn settle(&self) -> Tournament {
        tokio::try_join!(self.one.sweep.advance(&self.id), self.other.sweep.advance(&self.id)).unwrap();
        for replica in [&self.one, &self.other] {
            replica.sweep.advance(&self.id).await.unwrap();
            deliver(replica).await.unwrap();
        }
        self.one.overviews.shown(self.one.store.header(&self.id).await.unwrap()).await.unwrap().unwrap()
    }

    async fn report(&self, board: &Board, scores: &[f64], no_show: bool) {
        let (tournament_id, game_id) = (self.id.clone(), board.game_ids.last().unwrap().clone());
        let report = || {
            vec![GameReport {
                tournament_id: tournament_id.clone(),
                game_id: game_id.clone(),
                scores: scores.into(),
                no_show,
            }]
        };
        tokio::try_join!(self.one.games.record(report()), self.other.games.record(report())).unwrap();
    }

    async fn withdraw(&self, entrant_id: &str) {
        let (tournament_id, entrant_id) = (self.id.clone(), entrant_id.to_owned());
        self.other
            .entries
            .withdraw(BOSS, WithdrawTournamentRequest { tournament_id, entrant_id, ..Default::default() })
            .await
            .unwrap();
    }
}

async fn deliver(replica: &Replica) -> Result<usize, RelayError<Status>> {
    replica.store.pairings.deliver_due(|games| replica.games.clone().start(games)).await
}

async fn a_replica_that_dies_while_starting_a_round_leaves_one_game_a_board(stores: Stores) {
    let rig = Rig::started(&stores, "swiss", 8).await;
    // First it dies with the round written and not committed.
    let event = rig.one.store.event(rig.one.store.header(&rig.id).await.unwrap()).await.unwrap();
    drop(rig.one.sweep.prepare(&event, action::next(&event, rig.clock.now())).await.unwrap().unwrap());
    assert_eq!(rig.other.store.header(&rig.id).await.unwrap().round, 0);

    // Then it dies once the engine has the games, before it hears so.
    rig.one.sweep.advance(&rig.id).await.unwrap();
    rig.engine.losing_replies.store(true, Relaxed);
    deliver(&rig.one).await.unwrap_err();
    rig.engine.losing_replies.store(false, Relaxed);
    rig.clock.advance(MINUTE);
    rig.other.sweep.advance(&rig.id).await.unwrap();
    assert_eq!(deliver(&rig.other).await.unwrap(), 4);

    // What it had decided at first can no longer commit.
    assert!(rig.one.sweep.prepare(&event, action::next(&event, rig.clock.now())).await.unwrap().is_none());
    let mut shown: Vec<_> = rig.settle().await.boards.into_iter().map(|board| board.game_ids).collect();
    shown.sort();
    assert_eq!(shown.len(), 4);
    assert_eq!(shown, rig.engine.games.lock().keys().map(|id| vec![id.clone()]).collect::<Vec<_>>());
}

async fn a_pairing_that_a_withdrawal_overtook_is_dropped(stores: Stores) {
    let rig = Rig::started(&stores, "swiss", 5).await;
    let event = rig.one.store.event(rig.one.store.header(&rig.id).await.unwrap()).await.unwrap();
    let (action, leaver) = (action::next(&event, rig.clock.now()), &event.entrants[0].id);
    rig.withdraw(leaver).await;
    assert!(rig.one.sweep.prepare(&event, action).await.unwrap().is_none());
    let paired: Vec<_> = rig.settle().await.boards.into_iter().flat_map(|board| board.entrants).collect();
    assert!(paired.len() == 4 && paired.iter().all(|entrant| entrant.entrant_id != *leaver));
}

async fn a_result_that_is_delivered_twice_counts_once(stores: Stores) {
    let rig = Rig::started(&stores, "round-robin", 4).await;
    let first = rig.settle().await;
    for board in &first.boards {
        rig.report(board, &[1.0, 0.0], false).await;
    }
    let second = rig.settle().await;
    assert_eq!((second.round, second.standings.iter().map(|it| it.points).sum::<f64>()), (2, 2.0));
    rig.report(&first.boards[0], &[0.0, 1.0], false).await;
    assert_eq!(rig.settle().await, second);
    let mut rounds: Vec<_> = rig.engine.games.lock().values().map(|game| game.round).collect();
    rounds.sort_unstable();
    assert_eq!(rounds, [1, 1, 2, 2]);
}

async fn the_start_and_the_break_are_kept_to_the_instant(stores: Stores) {
    let clock = Clock::manual();
    let (start_time, round_break) = (Some(wire::timestamp(clock.now() + MINUTE)), Some(wire::duration(MINUTE)));
    let settings = Settings { start_time, round_break, rounds: 9, ..Default::default() };
    let rig = Rig::new(&stores, clock, "swiss", 4, settings).await;
    rig.clock.advance(MINUTE - INSTANT);
    assert_eq!(rig.settle().await.state(), TournamentState::Open);
    rig.clock.advance(INSTANT);
    let mut tournament = rig.settle().await;
    assert_eq!((tournament.round, tournament.rounds), (1, 3), "cut to what four players allow");

    for round in 1..=3 {
        for board in &tournament.boards {
            rig.report(board, &[0.5, 0.5], false).await;
        }
        let closed = rig.settle().await;
        if round == 3 {
            assert_eq!((closed.state(), &*closed.end_reason), (TournamentState::Finished, "completed"));
            break;
        }
        assert_eq!(closed.next_round_time, Some(wire::timestamp(rig.clock.now() + MINUTE)));
        rig.clock.advance(MINUTE - INSTANT);
        assert_eq!(rig.settle().await.round, round);
        rig.clock.advance(INSTANT);
        tournament = rig.settle().await;
        assert_eq!(tournament.round, round + 1);
    }
}

async fn whoever_keeps_missing_rounds_is_withdrawn(stores: Stores) {
    let rig = Rig::started(&stores, "round-robin", 6).await;
    rig.make_people().await;
    let mut tournament = rig.settle().await;
    let truant = tournament.standings[0].entrant_id.clone();
    // One missed round is forgiven by the next game; two in a row are not.
    for (comes, withdrawal) in [(false, ""), (true, ""), (false, ""), (false, "absent")] {
        for board in &tournament.boards {
            match board.entrants.iter().position(|entrant| entrant.entrant_id == truant).filter(|_| !comes) {
                Some(seat) => rig.report(board, &[[0.0, 1.0], [1.0, 0.0]][seat], true).await,
                None => rig.report(board, &[1.0, 0.0], false).await,
            }
        }
        tournament = rig.settle().await;
        assert_eq!(tournament.standings.iter().find(|it| it.entrant_id == truant).unwrap().withdrawal, withdrawal);
    }
    let board = tournament.boards.iter().find(|board| board.entrants.iter().any(|it| it.entrant_id == truant)).unwrap();
    assert_eq!((&*board.result, board.game_ids.len()), ("forfeit", 0));
    let [Notice { player_ids, notification, .. }] = &rig.notices("tournament-removed").await[..] else { panic!() };
    assert_eq!((player_ids, &*notification.as_ref().unwrap().from_player_id), (&vec![truant], ""));
}

async fn a_withdrawal_before_a_replay_forfeits_it(stores: Stores) {
    let rig = Rig::started(&stores, "knockout", 2).await;
    let board = rig.settle().await.boards.remove(0);
    rig.report(&board, &[0.5, 0.5], false).await;
    rig.withdraw(&board.entrants[0].entrant_id).await;
    let ended = rig.settle().await;
    assert_eq!((ended.state(), &*ended.boards[0].result), (TournamentState::Finished, "forfeit"));
    assert_eq!(ended.standings[0].entrant_id, board.entrants[1].entrant_id);
    let games: Vec<(String,)> = rig.one.store.database.fetch(sql!("SELECT id FROM tournament_games")).await.unwrap();
    assert_eq!(games.len(), 1);
}

async fn one_who_withdraws_in_the_break_is_not_paired_again(stores: Stores) {
    let settings = Settings { round_break: Some(wire::duration(MINUTE)), ..Default::default() };
    let rig = Rig::started_with(&stores, "swiss", 4, settings).await;
    for board in &rig.settle().await.boards {
        rig.report(board, &[1.0, 0.0], false).await;
    }
    let leader = rig.settle().await.standings.remove(0).entrant_id;
    rig.withdraw(&leader).await;
    rig.clock.advance(MINUTE);
    let next = rig.settle().await;
    let paired: Vec<_> = next.boards.iter().flat_map(|board| &board.entrants).collect();
    assert!(next.round == 2 && paired.len() == 3 && paired.iter().all(|entrant| entrant.entrant_id != leader));
}

async fn a_swiss_round_that_needs_a_rematch_is_played_and_announced(stores: Stores) {
    let rig = Rig::started_with(&stores, "swiss", 6, Settings { rounds: 4, ..Default::default() }).await;
    let event = rig.one.store.event(rig.one.store.header(&rig.id).await.unwrap()).await.unwrap();
    // Each of the first three has met each of the last three.
    let board = |(round, seed): (usize, usize)| {
        let [first, second] = [seed, 3 + (seed + round) % 3].map(|seed| &event.entrants[seed].id);
        row![&rig.id, round + 1, seed + 1, first, second, "drawn", false]
    };
    let mut change = Change::begin(&rig.one.store, &rig.id).await.unwrap();
    change.insert("tournament_boards", (0..9).map(|index| board((index / 3, index % 3))).collect()).await.unwrap();
    change.header.round = 3;
    change.commit().await.unwrap();
    rig.make_people().await;

    let fourth = rig.settle().await;
    assert_eq!((fourth.rematch_rounds, rig.engine.games.lock().len()), (vec![4], 3));
    assert_eq!(rig.notices("tournament-rematches").await[0].player_ids.len(), 6);
}

async fn a_pairing_that_outlives_its_tournament_leaves_the_outbox(stores: Stores) {
    let rig = Rig::started(&stores, "knockout", 2).await;
    rig.one.sweep.advance(&rig.id).await.unwrap();
    rig.one.organising.cancel(BOSS, &rig.id).await.unwrap();
    rig.clock.advance(2 * MINUTE);
    retention::forget_old_tournaments(rig.one.store.clone(), MINUTE).await.unwrap();
    rig.one.store.header(&rig.id).await.unwrap_err();

    assert_eq!(deliver(&rig.one).await.unwrap(), 1);
    rig.clock.advance(MINUTE);
    assert_eq!(deliver(&rig.one).await.unwrap(), 0);
}

async fn a_game_in_which_some_seat_never_moved_is_a_forfeit_whatever_its_scores(stores: Stores) {
    for (scores, result, points, cells) in [
        (&[1.0, 0.0][..], "forfeit", [1.0, 0.0], ["2 w +", "1 b -"]),
        (&[0.0, 1.0], "forfeit", [0.0, 1.0], ["2 w -", "1 b +"]),
        (&[0.5, 0.5], "double-forfeit", [0.0, 0.0], ["2 w -", "1 b -"]),
        (&[], "double-forfeit", [0.0, 0.0], ["2 w -", "1 b -"]),
    ] {
        let rig = Rig::started(&stores, "knockout", 2).await;
        rig.report(&rig.settle().await.boards[0], scores, true).await;
        let ended = rig.settle().await;
        assert_eq!((&*ended.boards[0].result, &ended.boards[0].scores[..]), (result, &points[..]), "{scores:?}");
        assert!(ended.end_time.is_some() && ended.standings.iter().all(|it| it.games_played == 0));
        let event = rig.one.store.event(rig.one.store.header(&rig.id).await.unwrap()).await.unwrap();
        let report = turnhall_pairing::trf(&event.play, "", &[]);
        assert_eq!(report.lines().filter_map(|line| line.get(94..)).collect::<Vec<_>>(), cells);
    }
}

async fn seeds_follow_the_order_of_entry_whatever_the_ids(stores: Stores) {
    let rig = Rig::new(&stores, Clock::manual(), "swiss", 0, Settings::default()).await;
    // As from replicas whose clocks differ.
    let ids = ["c", "a", "b"];
    for id in ids {
        let request = JoinTournamentRequest { tournament_id: rig.id.clone(), bot: "easy".into(), ..Default::default() };
        let (_, made) = rig.one.entries.join(BOSS, request).await.unwrap();
        rig.one
            .store
            .database
            .execute(sql!("UPDATE tournament_entrants SET id = $1 WHERE id = $2", id, made))
            .await
            .unwrap();
    }
    let standings = rig.settle().await.standings;
    assert_eq!(standings.iter().map(|it| &it.entrant_id).collect::<Vec<_>>(), ids);
}

async fn a_double_round_robin_keeps_the_schedule_that_it_was_created_with(stores: Stores) {
    for (is_from_the_first_release, expected) in [(false, "wbwbbw"), (true, "wwbbbw")] {
        let settings = Settings { double_round_robin: true, ..Default::default() };
        let rig = Rig::started_with(&stores, "round-robin", 4, settings).await;
        let mut tournament = rig.settle().await;
        if is_from_the_first_release {
            let as_migrated = sql!("UPDATE tournaments SET swaps_last_rounds = 0 WHERE id = $1", &rig.id);
            rig.one.store.database.execute(as_migrated).await.unwrap();
        }
        let (top_seed, mut sides) = (tournament.standings[0].entrant_id.clone(), String::new());
        while tournament.end_time.is_none() {
            sides.push(if tournament.boards.iter().any(|it| it.entrants[0].entrant_id == top_seed) {
                'w'
            } else {
                'b'
            });
            for board in &tournament.boards {
                rig.report(board, &[0.5, 0.5], false).await;
            }
            tournament = rig.settle().await;
        }
        assert_eq!(sides, expected);
    }
}

async fn a_start_time_must_be_ahead_but_a_late_repeat_succeeds(stores: Stores) {
    let clock = Clock::manual();
    let start_time = Some(wire::timestamp(clock.now() + INSTANT));
    let settings = Settings { start_time, request_id: "first".into(), ..Default::default() };
    let rig = Rig::new(&stores, clock, "knockout", 0, settings).await;
    let settings = rig.one.store.header(&rig.id).await.unwrap().settings;
    let create = |request_id: &'static str| rig.other.organising.create(BOSS, settings.clone(), request_id);
    rig.clock.advance(INSTANT);
    assert_eq!(create("first").await.unwrap().id, rig.id);
    assert_eq!(Status::from(create("second").await.unwrap_err()).message(), "`startTime` must be in the future.");
}

async fn an_entry_is_answered_as_the_whole_field_would_be_without_reading_it(stores: Stores) {
    for format in ["knockout", "swiss"] {
        let rig = Rig::new(&stores, Clock::manual(), format, 0, Settings::default()).await;
        rig.fill(98).await;
        for level in ["easy", "hard", "medium", "easy", "hard", "hard"] {
            assert!(!rig.entry_reads_the_field(level).await);
        }
        rig.fill(2000).await;
        assert!(!rig.entry_reads_the_field("easy").await);

        let (database, query) = (&rig.one.store.database, overview::select_top_seeds(&rig.id));
        if database.is_shared() {
            stores.postgres().sql("ANALYZE");
            let (rows, plan) = postgres_rows_read(database, query).await;
            assert_eq!(rows, 100.0, "{plan}");
        } else {
            let plan = sqlite_plan(database, query).await;
            assert!(matches!(&plan[..], [step] if step.contains("tournament_entrants_by_seed")), "{plan:?}");
        }
    }
}

async fn a_late_entry_is_answered_likewise_if_it_ranks_below_those_shown(stores: Stores) {
    for half_point_bye in [false, true] {
        let settings = Settings { late_entry: true, half_point_bye, ..Default::default() };
        let rig = Rig::new(&stores, Clock::manual(), "swiss", 2, settings).await;
        rig.fill(200).await;
        rig.start().await;
        let boards = rig.settle().await.boards;
        // Half a point leads until there are results.
        assert_eq!(rig.entry_reads_the_field("easy").await, half_point_bye);
        let report = |board: &Board| GameReport {
            tournament_id: rig.id.clone(),
            game_id: board.game_ids[0].clone(),
            scores: vec![1.0, 0.0],
            no_show: false,
        };
        for (finished, is_read) in [(&boards[..30], half_point_bye), (&boards[30..], false)] {
            rig.one.games.record(finished.iter().map(report).collect()).await.unwrap();
            assert!(rig.entry_reads_the_field("easy").await);
            assert_eq!(rig.entry_reads_the_field("easy").await, is_read);
        }
    }
}

async fn an_organisers_tournaments_count_against_their_quota_for_thirty_days(stores: Stores) {
    let settings = Settings { request_id: "first".into(), ..Default::default() };
    let rig = Rig::new(&stores, Clock::manual(), "swiss", 0, settings).await;
    let settings = rig.one.store.header(&rig.id).await.unwrap().settings;
    let create = |organiser: &'static str, request_id: &'static str| {
        rig.other.organising.create(organiser, settings.clone(), request_id)
    };
    rig.fill(4500).await;
    for _ in 0..3 {
        rig.one.organising.cancel(BOSS, &create(BOSS, "").await.unwrap().id).await.unwrap();
    }
    let refusal = Status::from(create(BOSS, "").await.unwrap_err());
    assert_eq!(turnhall_runtime::Reason::of(&refusal), Some(turnhall_runtime::Reason::StorageFull));
    assert_eq!(create(BOSS, "first").await.unwrap().id, rig.id);
    create("another", "").await.unwrap();
    rig.start().await;
    rig.clock.advance(30 * crate::settings::DAY);
    create(BOSS, "").await.unwrap();
}
