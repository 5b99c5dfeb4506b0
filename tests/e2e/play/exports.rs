//! Games that go out as files and come back.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::json;
use turnhall_sdk::v1::*;

use crate::harness::{Deployment, InProcess, Player, script, seat};

/// Imports a game's export, and expects the same game.
async fn round_trip(player: &Player, game: &Game) -> Game {
    let file = player.export(&game.id).await;
    let ImportGamesResponse { mut games, problems } = player.import(&file).await.unwrap();
    assert_eq!((games.len(), problems), (1, vec![]), "{file}");
    let essence = |game: &Game| {
        let Game { game_type, start_position, moves, position, result, .. } = game.clone();
        (game_type, start_position, moves, position, result)
    };
    assert_eq!(essence(&games[0]), essence(game), "{file}");
    games.remove(0)
}

#[tokio::test]
async fn a_chess_game_is_exported_as_pgn_with_names_and_clocks() {
    let turnhall = InProcess::start(&[("lag-allowance", "0s")]).await;
    let table = turnhall.table(json!({"rated": true, "timeControl": {"initial": "300s", "increment": "2s"}})).await;
    for text in ["f3", "e5", "g4", "Qh4"] {
        turnhall.pass(10_000);
        table.play(text).await;
    }
    let white = &table.players[0];
    let name = white.call::<GetPlayerRequest>(json!({"playerId": "me"})).await.unwrap().player.unwrap().name;
    let file = white.call::<ExportGameRequest>(json!({"gameId": table.id})).await.unwrap();
    assert_eq!((&*file.media_type, file.file_name), ("application/x-chess-pgn", format!("chess-{}.pgn", table.id)));
    let flowed = file.text.replace('\n', " ");
    for part in [
        &format!("[White \"{name}\"]"),
        "[Event \"Rated game\"]",
        "[TimeControl \"300+2\"]",
        "1. f3 {[%clk 0:04:52]} 1... e5 {[%clk 0:04:52]} 2. g4 {[%clk 0:04:44]} 2... Qh4# {[%clk 0:04:44]} 0-1",
    ] {
        assert!(flowed.contains(part), "{part} is not in {}", file.text);
    }
    let copy = round_trip(white, &table.game().await).await;
    assert_eq!((copy.imported, copy.rated, &copy.seats[0].recorded_name), (true, false, &name));
    let lines = |text: &str| text.lines().map(str::to_owned).collect::<BTreeSet<_>>();
    assert_eq!(lines(&white.export(&copy.id).await), lines(&file.text), "only the order of the tags may differ");
}

#[tokio::test]
async fn a_game_that_is_cut_short_is_imported_with_a_problem_and_exported_as_it_is_played_on() {
    let deployment = Deployment::shared().await;
    let players = deployment.guests(1).await;
    let file = "[PlyCount \"5\"]\n1. e4 e5 2. Nf3 -- 3. Nxe5 *\n\n1. e4 e4 *";
    let ImportGamesResponse { games, problems } = players[0].import(file).await.unwrap();
    let reported: Vec<_> = problems
        .iter()
        .map(|problem| (problem.game_number, problem.line, &*problem.r#move, problem.imported))
        .collect();
    assert_eq!((games.len(), reported), (1, vec![(1, 2, "--", true), (2, 4, "e4", false)]));
    players[0].make_move(&games[0].id, 4, "Nc6").await.unwrap();
    assert!(players[0].export(&games[0].id).await.contains("[PlyCount \"4\"]"));
}

#[tokio::test]
async fn any_game_comes_back_from_its_export_the_same() {
    let deployment = Deployment::shared().await;
    let players = deployment.guests(3).await;
    for (count, settings, steps) in [
        (2, json!({}), "e4 d5 exd5 c6 dxc6 Nf6 cxb7 e5 bxa8=N Bc5 Nf3 O-O"),
        (2, json!({"startPosition": "4k3/8/8/8/8/8/P7/4K3 b - - 3 40"}), "Kd7 a4, 0: resign"),
        (2, json!({}), "e4 e5 Ke2, 0: offer takeback, 1: accept, 0: offer draw, 1: accept"),
        (2, json!({}), "1: leave"),
        (2, json!({"gameType": "gomoku", "timeControl": {"perMove": "3600s"}}), "h8 i9 o15"),
        (2, json!({"gameType": "tic-tac-toe", "startPosition": ".../.x./... o"}), "a1 b1 a2 b3"),
        (2, json!({"gameType": "nim"}), "c4 b2"),
        (3, json!({"gameType": "mnk-4x4-3-3p"}), "a1, 1: resign, b1 a2"),
        (3, json!({"gameType": "mnk-4x4-3-3p"}), "a1, 1: resign, b1 a2, 0: resign"),
    ] {
        let id = seat(&players[..count], settings).await;
        round_trip(&players[2], &script(&players, &id, steps).await).await;
    }
}

#[tokio::test]
#[ignore = "needs TURNHALL_TEST_DATA"]
async fn the_outside_data_is_read_as_python_chess_reads_it_and_exported_whole() {
    let folder = PathBuf::from(std::env::var_os("TURNHALL_TEST_DATA").expect("TURNHALL_TEST_DATA")).join("pgn");
    let deployment = Deployment::start().await;
    let player = deployment.guest().await;
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert_eq!(rows.len(), 230);
    for rows in rows.chunk_by(|one, other| one[0] == other[0]) {
        let file = Some(import_games_request::File::Data(std::fs::read(folder.join(rows[0][0])).unwrap()));
        let imported = player.client.call(ImportGamesRequest { file, ..Default::default() }).await.unwrap();
        assert_eq!((imported.games.len(), imported.problems), (rows.len(), vec![]), "{}", rows[0][0]);
        for (row, game) in rows.iter().zip(&imported.games) {
            let result = match game.result.as_ref().map(|result| &result.scores[..]) {
                Some([1.0, 0.0]) => "1-0",
                Some([0.0, 1.0]) => "0-1",
                Some([0.5, 0.5]) => "1/2-1/2",
                _ => "*",
            };
            assert_eq!([&game.moves.len().to_string(), &game.position, result], row[2..], "{row:?}");
            round_trip(&player, game).await;
        }
    }
}
