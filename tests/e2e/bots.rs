//! Bots in games, and their search on request.

use futures_util::future::join_all;
use serde_json::json;
use turnhall_sdk::v1::game_event::Kind;
use turnhall_sdk::v1::{
    CreateTournamentRequest, GetGameTypeRequest, JoinQueueRequest, JoinTournamentRequest, LeaveGameRequest,
    ListGameTypesRequest, ListGamesRequest, SuggestMoveRequest,
};

use crate::harness::{Deployment, OUT_OF_BOOK, await_event, reason, result, with_fields};
use crate::tournaments::cup;

const LEVELS: [&str; 5] = ["easy", "novice", "medium", "advanced", "hard"];
const WHITE_IS_A_QUEEN_UP: &str = "1r2k3/pppp4/8/8/8/8/PPPP4/1R1QK3 w - - 0 1";

fn position(game_type: &str, start_position: &str, moves: &str) -> SuggestMoveRequest {
    SuggestMoveRequest {
        game_type: game_type.into(),
        start_position: start_position.into(),
        moves: moves.split_whitespace().map(str::to_owned).collect(),
        ..Default::default()
    }
}

#[tokio::test]
async fn a_bot_of_each_level_plays_either_side_to_the_end() {
    let deployment = Deployment::with_flags("--bot-think-time 300ms").await;
    let player = deployment.guest().await;
    assert_eq!(player.client.call(ListGameTypesRequest::default()).await.unwrap().bot_levels, LEVELS);
    for level in LEVELS {
        for (bots_seat, seats) in [[level, "me"], ["me", level]].iter().enumerate() {
            let game = player.play_out(&player.create("tic-tac-toe", seats, "").await.unwrap().id).await;
            assert_eq!(game.seats[bots_seat].bot, level);
            assert!(LEVELS[..2].contains(&level) || result(&game).0[bots_seat] > 0.0, "{level} lost {:?}", game.moves);
        }
    }
}

#[tokio::test]
async fn a_level_may_be_a_number_in_a_seat_a_hint_and_a_tournament() {
    let mut deployment = Deployment::start().await;
    let player = deployment.guest().await;
    let game = player.create("tic-tac-toe", &["1400", "me"], "").await.unwrap();
    assert!(player.play_out(&game.id).await.result.is_some());
    deployment.restart().await;
    assert_eq!(player.game(&game.id).await.seats[0].bot, "1400");

    let hint = async |level| {
        player.call::<SuggestMoveRequest>(json!({"gameType": "gomoku", "moves": ["h8"], "level": level})).await
    };
    assert!(hint("400").await.unwrap().nodes < hint("2400").await.unwrap().nodes);

    let cup = player.call::<CreateTournamentRequest>(cup(json!({}))).await.unwrap().tournament.unwrap();
    let enter = async |bot| player.call::<JoinTournamentRequest>(json!({"tournamentId": cup.id, "bot": bot})).await;
    assert_eq!(enter("900").await.unwrap().tournament.unwrap().standings[0].bot, "900");

    let seated = player.create("chess", &["399", "me"], "").await.map(drop);
    for refused in [seated, hint("3001").await.map(drop), enter("0").await.map(drop)] {
        assert!(refused.as_ref().unwrap_err().to_string().contains("from 400 to 3000"));
        assert_eq!(reason(refused), "UNKNOWN_BOT_LEVEL");
    }

    let described = player.call::<GetGameTypeRequest>(json!({"gameType": "gomoku"})).await.unwrap();
    assert_eq!(described.game_type.unwrap().top_bot_level, 2600);
    let seated = player.create("gomoku", &["2601", "me"], "").await.map(drop);
    let ticket = json!({"gameType": "gomoku", "botAfter": "1s", "botLevel": "2601"});
    let queued = player.call::<JoinQueueRequest>(ticket).await.map(drop);
    for refused in [seated, hint("2601").await.map(drop), enter("2601").await.map(drop), queued] {
        assert!(refused.as_ref().unwrap_err().to_string().contains("from 400 to 2600"));
        assert_eq!(reason(refused), "UNKNOWN_BOT_LEVEL");
    }
}

#[tokio::test]
async fn a_bot_mates_in_chess_and_two_bots_share_a_board() {
    let deployment = Deployment::with_flags("--bot-think-time 300ms").await;
    let player = deployment.guest().await;
    let game = player.create("chess", &["hard", "me"], "7k/8/6K1/8/8/8/8/R7 w - - 0 1").await.unwrap();
    assert_eq!(result(&player.play_out(&game.id).await), (&[1.0, 0.0][..], "checkmate"));

    let game = player.create("mnk-4x4-3-3p", &["easy", "medium", "me"], "").await.unwrap();
    assert_eq!(result(&player.play_out(&game.id).await).0.len(), 3);
}

#[tokio::test]
async fn suggest_move_finds_a_win_for_anyone_who_asks() {
    let deployment = Deployment::start().await;
    let client = deployment.client().await;
    for (request, winning) in [
        (position("tic-tac-toe", "", "a1 a2 b1 b2"), "c1"),
        (position("gomoku", "", "h8 g8 i8 a1 j8 a3 k8 a5"), "l8"),
        (position("chess", "", "f3 e5 g4"), "d8h4"),
        (position("chess", "7k/8/6K1/8/8/8/8/R7 w - - 0 1", ""), "a1a8"),
    ] {
        let found = client.call(request).await.unwrap();
        assert_eq!((&*found.r#move, &*found.best_line[0], found.win_in), (winning, winning, 1));
    }
}

#[tokio::test]
async fn suggest_move_refuses_bad_input_with_the_cause() {
    let deployment = Deployment::start().await;
    let anyone = deployment.passer_by().await;
    for (expected, cause, fields) in [
        ("GAME_OVER", "over", json!({"moves": ["f3", "e5", "g4", "Qh4"]})),
        ("GAME_OVER", "over", json!({"gameType": "tic-tac-toe", "startPosition": "xxx/oo./... o"})),
        ("ILLEGAL_MOVE", "Move 2", json!({"moves": ["e4", "e4"]})),
        ("INVALID_POSITION", "king", json!({"startPosition": "8/8/8/8/8/8/8/8 w - - 0 1"})),
        ("UNKNOWN_GAME_TYPE", "gomoku", json!({"gameType": "go"})),
        ("UNKNOWN_BOT_LEVEL", &LEVELS.join(", "), json!({"level": "grandmaster"})),
        ("INVALID_FIELD", "0.01s to 2s", json!({"timeLimit": "0.009s"})),
        ("INVALID_FIELD", "0.01s to 2s", json!({"timeLimit": "2.001s"})),
        ("INVALID_FIELD", "timeLimit", json!({"timeLimit": "-1s"})),
    ] {
        let refused = anyone.call::<SuggestMoveRequest>(with_fields(json!({"gameType": "chess"}), fields)).await;
        assert!(refused.as_ref().is_err_and(|error| error.message().contains(cause)), "{cause}: {refused:?}");
        assert_eq!(reason(refused), expected);
    }
}

#[tokio::test]
async fn a_seed_repeats_a_hint_and_the_servers_seed_a_game() {
    let deployment = Deployment::with_flags("--bot-seed 7").await;
    let player = deployment.guest().await;
    let hint = async |seed| {
        let request = SuggestMoveRequest { level: "easy".into(), seed: Some(seed), ..position("gomoku", "", "") };
        player.client.call(request).await.unwrap().r#move
    };
    let hints = join_all([1, 1, 2, -3].map(hint)).await;
    assert!(hints[0] == hints[1] && hints.iter().any(|other| *other != hints[0]), "{hints:?}");

    let play = async |_| player.play_out(&player.create("gomoku", &["easy", "me"], "").await.unwrap().id).await.moves;
    let games = join_all([(); 2].map(play)).await;
    assert_eq!(games[0], games[1]);
}

#[tokio::test]
async fn many_games_share_one_thread_with_a_hint() {
    let deployment = Deployment::with_flags("--ai-threads 1 --bot-think-time 500ms").await;
    let player = deployment.guest().await;
    let games = join_all((0..12).map(|_| player.create("chess", &["hard", "me"], OUT_OF_BOOK))).await;
    assert_eq!(player.client.call(position("chess", "", "f3 e5 g4")).await.unwrap().r#move, "d8h4");
    for game in games {
        player.await_game(&game.unwrap().id, "the bot's move", |game| game.moves.len() == 1).await;
    }
}

#[tokio::test]
async fn a_player_lists_and_stops_their_bot_only_games_and_others_play_on_meanwhile() {
    let deployment = Deployment::with_flags("--ai-threads 1").await;
    let (owner, other) = (deployment.guest().await, deployment.guest().await);
    let pit = async || {
        owner.open(json!({"gameType": "chess", "seats": [{"bot": "hard"}, {"bot": "hard"}], "private": true})).await
    };
    let mut made: Vec<_> = join_all((0..20).map(|_| pit())).await.into_iter().map(|game| game.unwrap().id).collect();
    assert_eq!(reason(pit().await), "TOO_MANY_BOT_GAMES");

    let others = other.create("tic-tac-toe", &["easy", "easy"], "").await.unwrap();
    other.play_out(&other.create("tic-tac-toe", &["hard", "me"], "").await.unwrap().id).await;
    other.await_end(&others.id).await;

    let mine = ListGamesRequest { bot_only: true, summary: true, ..Default::default() };
    let mut listed: Vec<_> = owner.client.call(mine.clone()).await.unwrap().games.into_iter().map(|it| it.id).collect();
    [&mut made, &mut listed].into_iter().for_each(|ids| ids.sort());
    assert_eq!(listed, made);
    assert_eq!(other.client.call(mine.clone()).await.unwrap().games.len(), 1);
    assert_eq!(reason(deployment.client().await.call(mine.clone()).await), "TOKEN_MISSING");
    assert_eq!(
        reason(other.client.call(ListGamesRequest { player_id: owner.id.clone(), ..mine }).await),
        "INVALID_FIELD"
    );

    let stop = || LeaveGameRequest { game_id: made[0].clone(), ..Default::default() };
    assert_eq!(reason(other.client.call(stop()).await), "NOT_SEATED");
    assert_eq!(result(&owner.client.call(stop()).await.unwrap().game.unwrap()), (&[][..], "aborted"));
    assert_eq!(reason(owner.client.call(stop()).await), "GAME_OVER");
    pit().await.unwrap();
}

#[tokio::test]
async fn a_bot_declines_an_early_draw_and_accepts_one_when_it_is_lost_even_across_a_crash() {
    let mut deployment = Deployment::with_flags("--bot-think-time 2s").await;
    let player = deployment.guest().await;
    let level = player.create("chess", &["me", "easy"], "").await.unwrap().id;
    player.script(&level, "0: offer draw").await;
    let answer = await_event(&mut player.events(&level).await, "the answer", |event| event.sequence == 3).await;
    assert!(matches!(answer.kind, Some(Kind::Declined(change)) if change.seat == Some(1)));

    let won = player.create("chess", &["me", "easy"], WHITE_IS_A_QUEEN_UP).await.unwrap().id;
    player.script(&won, "0: offer draw").await;
    deployment.restart().await;
    assert_eq!(result(&player.await_end(&won).await), (&[0.5, 0.5][..], "agreement"));
}

#[tokio::test]
async fn a_bot_that_stands_worse_claims_a_draw() {
    let deployment = Deployment::start().await;
    let player = deployment.guest().await;
    let game = player.create("chess", &["me", "novice"], &WHITE_IS_A_QUEEN_UP.replace("0 1", "98 80")).await.unwrap();
    let game = player.await_end(&player.play(game, "Ra1").await.id).await;
    assert_eq!((result(&game), game.moves.len()), ((&[0.5, 0.5][..], "fifty-moves"), 2));
}
