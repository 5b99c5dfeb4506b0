//! Lists and the lobby, beside many games that they leave out.

use futures_util::StreamExt;
use futures_util::future::join_all;
use tonic::Request;
use turnhall_domain::game::Phase;
use turnhall_proto::v1::game_service_server::GameService;
use turnhall_proto::v1::watch_lobby_response::Update;
use turnhall_proto::v1::*;
use turnhall_store::{Database, Migrations, Sql, row, sql};
use turnhall_testkit::{Stores, from_player, on_both_back_ends, postgres_rows_read, sqlite_plan};

use super::rig::Replica;
use crate::MIGRATIONS;
use crate::directory::Filter;
use crate::effects::state_name;

on_both_back_ends!(
    every_filter_finds_what_a_plain_scan_does_in_games_of_any_release,
    a_page_reads_no_more_for_all_the_newer_games_that_it_leaves_out,
    an_upgrade_counts_study_boards_and_drops_invitations_that_were_never_accepted,
    a_few_hosts_cannot_fill_the_lobby_of_any_game_type,
);

/// A game as the directory has it.
#[derive(Clone)]
struct Stored {
    id: String,
    players: Vec<&'static str>,
    game_type: &'static str,
    phase: Phase,
    private: bool,
    rated: bool,
    study: bool,
    imported: bool,
}

impl Stored {
    fn rated(number: usize, players: [&'static str; 2]) -> Self {
        let (id, players, phase) = (format!("{number:08}"), players.into(), Phase::Finished);
        Self { id, players, game_type: "chess", phase, private: false, rated: true, study: false, imported: false }
    }

    fn random(number: usize, random: &mut fastrand::Rng) -> Self {
        let mut players = vec!["ann", "bob", "cy", "dee"];
        random.shuffle(&mut players);
        players.truncate(random.usize(1..=3));
        let (study, imported) = (players.len() == 1 && random.bool(), random.u8(..4) == 0);
        Self {
            game_type: ["chess", "gomoku"][random.usize(..2)],
            phase: Phase::ALL[random.usize(usize::from(study)..4)],
            private: random.bool(),
            rated: players.len() == 2 && !imported && random.bool(),
            players,
            study,
            imported,
            ..Self::rated(number, ["", ""])
        }
    }

    fn is_listed_by(&self, filter: &Filter) -> bool {
        let has = |player: &str| self.players.contains(&player);
        let is_idle_import = self.imported && self.study && self.phase != Phase::Finished;
        [filter.player, filter.opponent].into_iter().all(|player| player.is_empty() || has(player))
            && (!self.private || (!filter.player.is_empty() && filter.caller.is_some_and(has)))
            && filter.rated.is_none_or(|rated| rated == self.rated)
            && filter.study.map_or(!(is_idle_import && filter.player.is_empty()), |study| study == self.study)
            && filter.game_type.as_ref().is_none_or(|game_type| game_type == self.game_type)
            && (filter.phases.is_empty() || filter.phases.contains(&self.phase))
    }
}

/// With the columns of the schema from before the categories.
async fn store(database: &Database, games: &[Stored]) {
    let rows = database.rows(games.iter().map(|it| {
        row![&it.id, it.game_type, it.players[0], it.rated, it.private, state_name(it.phase), it.imported, it.study]
    }));
    let insert = "INSERT INTO games (id, game_type, creator, rated, private, state, imported, study, in_lobby, sequence, \
                  check_at, tournament_id, end_time) SELECT given.*, 0, 1, 0, '', 0 FROM";
    database.execute(sql!(insert).and(rows.unwrap())).await.unwrap();
    let rows = database.rows(games.iter().flat_map(|it| it.players.iter().map(|&player| row![player, &it.id])));
    database
        .execute(sql!("INSERT INTO game_players (player_id, game_id) SELECT * FROM").and(rows.unwrap()))
        .await
        .unwrap();
}

async fn before_categories(stores: &Stores) -> Database {
    stores.migrated(&Migrations { table: MIGRATIONS.table, steps: &MIGRATIONS.steps[..2] }).await
}

async fn ids(database: &Database, query: Option<Sql>) -> Vec<String> {
    let Some(query) = query else { return Vec::new() };
    database.fetch::<(String, i64)>(query).await.unwrap().into_iter().map(|(id, _)| id).collect()
}

async fn every_filter_finds_what_a_plain_scan_does_in_games_of_any_release(stores: Stores) {
    let mut random = fastrand::Rng::with_seed(1);
    let games: Vec<_> = (0..600).map(|number| Stored::random(number, &mut random)).collect();
    store(&before_categories(&stores).await, &games[..500]).await;
    let database = stores.migrated(&MIGRATIONS).await;
    // As a replica of the release before writes them during an upgrade.
    store(&database, &games[500..]).await;

    for _ in 0..150 {
        let mut player = || ["", "ann", "bob"][random.usize(..3)];
        let filter = Filter {
            caller: Some(player()).filter(|id| !id.is_empty()),
            player: player(),
            opponent: player(),
            rated: [None, None, Some(false), Some(true)][random.usize(..4)],
            study: [None, None, Some(false), Some(true)][random.usize(..4)],
            game_type: random.bool().then(|| "gomoku".to_owned()),
            phases: Phase::ALL.into_iter().filter(|_| random.u8(..4) == 0).collect(),
            ..Default::default()
        };
        let after = random.bool().then(|| games[random.usize(..600)].id.as_str());
        let older = games.iter().rev().filter(|game| after.is_none_or(|after| game.id.as_str() < after));
        let expected = older.filter(|game| game.is_listed_by(&filter)).take(30).map(|game| game.id.clone());
        assert_eq!(ids(&database, filter.select(after, 30)).await, Vec::from_iter(expected), "{filter:?} {after:?}");
    }
}

async fn a_page_reads_no_more_for_all_the_newer_games_that_it_leaves_out(stores: Stores) {
    let old = (0..20).map(|number| Stored::rated(number, ["ann", "bob"]));
    let newer = (20..6000).map(|number| match (number % 3, Stored::rated(number, ["ann", "cy"])) {
        (0, game) => Stored { players: vec!["ann"], private: true, rated: false, study: true, imported: true, ..game },
        (1, game) => Stored { private: true, rated: false, ..game },
        (_, game) => Stored { players: vec!["cy", "dee"], rated: false, game_type: "gomoku", ..game },
    });
    store(&before_categories(&stores).await, &Vec::from_iter(old.chain(newer))).await;
    let database = stores.migrated(&MIGRATIONS).await;
    if database.is_shared() {
        stores.postgres().sql("ANALYZE");
    }

    let any = Filter::default;
    for (filter, index, newest) in [
        (Filter { rated: Some(true), ..any() }, "public_games", 19),
        (Filter { game_type: Some("chess".into()), ..any() }, "public_games_by_type", 19),
        (any(), "public_games", 5999),
        (Filter { opponent: "bob", ..any() }, "game_players_by_category", 19),
        (Filter { player: "ann", ..any() }, "game_players_by_category", 19),
        (Filter { caller: Some("dee"), player: "ann", ..any() }, "game_players_by_", 19),
        (Filter { caller: Some("ann"), player: "ann", rated: Some(true), ..any() }, "game_players_by_category", 19),
        (Filter { caller: Some("ann"), player: "ann", opponent: "bob", ..any() }, "game_players_by_opponent", 19),
        (Filter { caller: Some("ann"), player: "ann", ..any() }, "autoindex_game_players", 5998),
    ] {
        assert_eq!(ids(&database, filter.select(None, 10)).await[0], format!("{newest:08}"), "{filter:?}");
        for query in [None, Some("00000100")].map(|after| filter.select(after, 10).unwrap()) {
            if database.is_shared() {
                let (rows, plan) = postgres_rows_read(&database, query).await;
                assert!((10.0..=100.0).contains(&rows), "{rows} rows for {filter:?}:\n{plan}");
                continue;
            }
            let plan = sqlite_plan(&database, query).await;
            let ranges = Vec::from_iter(plan.iter().filter(|step| step.contains(" listed")));
            let is_bounded = |step: &&String| step.starts_with("SEARCH") && step.contains(index) && step.contains('<');
            assert!(!ranges.is_empty() && ranges.iter().all(is_bounded), "{filter:?}: {plan:#?}");
            assert!(plan.iter().all(|step| !step.starts_with("SCAN game_")), "{filter:?}: {plan:#?}");
        }
    }
}

async fn an_upgrade_counts_study_boards_and_drops_invitations_that_were_never_accepted(stores: Stores) {
    let database = before_categories(&stores).await;
    let [ignored, accepted, open, board] = [0, 1, 2, 3].map(|number| Stored::rated(number, ["ann", "bob"]));
    let board = Stored { players: vec!["ann"], rated: false, study: true, ..board };
    store(&database, &[ignored, accepted, Stored { phase: Phase::Waiting, ..open }, board]).await;
    let created = r#"{"v":1,"at":0,"is":{"created":{"seats":[{"player":"ann"},{"invited":"bob"}]}}}"#;
    let joined = r#"{"v":1,"at":0,"is":{"joined":{"seat":1,"player":"bob"}}}"#;
    let events = [(0, 1, created), (1, 1, created), (1, 2, joined), (2, 1, created), (3, 1, "né"), (3, 70, "")];
    let events = events.map(|(game, sequence, text)| row![format!("{game:08}"), sequence, text]);
    database.execute(sql!("INSERT INTO game_events").rows(events)).await.unwrap();

    let database = stores.migrated(&MIGRATIONS).await;
    let of = |player| Filter { player, ..Default::default() }.select(None, 10);
    assert_eq!(ids(&database, of("bob")).await, ["00000002", "00000001"]);
    assert_eq!(ids(&database, of("ann")).await.len(), 4);
    let used = database.fetch::<(String, i64)>(sql!("SELECT player_id, bytes FROM storage_use")).await.unwrap();
    assert_eq!(used, [("ann".to_owned(), 1000 + 3 + 2 * 8000)]);
}

async fn a_few_hosts_cannot_fill_the_lobby_of_any_game_type(stores: Stores) {
    let [replica] = Replica::unlinked(&stores).await;
    let chess = replica.open_room("chess").await;
    let mut gomoku = Vec::new();
    for _ in 1..20 {
        gomoku.insert(0, replica.open_room("gomoku").await);
    }
    let flood = async |guest: usize| {
        for _ in 0..20 {
            let request = CreateGameRequest { game_type: "chess".into(), ..Default::default() };
            replica.public().create_game(from_player(&format!("guest{guest}"), request)).await.unwrap();
        }
    };
    join_all((0..27).map(flood)).await;

    let lobby = async |game_type: &str| {
        let request = Request::new(WatchLobbyRequest { game_type: game_type.into() });
        let first = replica.public().watch_lobby(request).await.unwrap().into_inner().next().await;
        let Some(Update::Lobby(lobby)) = first.unwrap().unwrap().update else { panic!("the snapshot comes first") };
        Vec::from_iter(lobby.rooms.into_iter().map(|room| room.id))
    };
    assert_eq!(lobby("gomoku").await, gomoku);
    for rooms in [lobby("").await, lobby("chess").await] {
        assert_eq!((rooms.len(), rooms.last()), (500, Some(&chess)));
    }
    assert!(lobby("tic-tac-toe").await.is_empty());
}
