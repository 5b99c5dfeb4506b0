//! Games that between them have every kind of event, for a release's stored data.

use serde_json::json;
use turnhall_sdk::v1::*;

use crate::harness::{InProcess, Player, Table, room, script};

const SECOND: i64 = 1000;
const DAY: i64 = 86_400 * SECOND;

/// Returns the server, which has been restarted, and the two who played.
pub async fn play(turnhall: InProcess) -> (InProcess, [Player; 2]) {
    let players = [turnhall.guest().await, turnhall.guest().await];
    let table = async |settings| Table::seat(players.clone(), settings).await;
    let clock = |initial: &str| json!({"timeControl": {"initial": initial, "increment": "2s"}});

    let changed_minds = room(&players, json!({})).await;
    script(&players, &changed_minds, "0: leave").await;
    let three = room(&players, json!({"gameType": "mnk-9x9-4-3p", "seats": [{"playerId": "me"}, {}, {}]})).await;
    script(&players, &three, "1: join, 1: leave").await;
    let offers = "e4 e5, 0: offer draw, 1: decline, Nf3, 0: offer takeback, 1: accept, d4, 0: offer pause, 1: accept, \
                  1: offer resume, 0: accept, d5, 1: offer draw, 0: accept, 0: offer rematch, 1: accept";
    table(clock("600s")).await.script(offers).await;
    table(json!({})).await.script("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1, 1: claim Ng8").await;
    table(json!({})).await.script("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8, 0: claim").await;
    table(json!({"gameType": "gomoku"})).await.script("h8 h9, 1: resign").await;
    let practice = players[0].practice("chess", "7k/P6p/8/8/8/8/8/K7 w - - 0 1").await;
    players[0].script(&practice.id, "a8=N Kg7 Nb6, 0: undo 2, 0: redo").await;
    let against_a_bot = players[1].create("tic-tac-toe", &["me", "easy"], "").await.unwrap();
    players[1].resign(&against_a_bot.id).await.unwrap();

    let [flagged, paused, unanswered] = [table(clock("60s")).await, table(clock("600s")).await, table(json!({})).await];
    flagged.script("e4 e5").await;
    paused.script("e4 e5, 0: offer pause, 1: accept").await;
    unanswered.script("e4 e5, 0: offer takeback").await;
    let turnhall = turnhall.be_down_for(30 * SECOND).await;
    flagged.script("Nf3").await;
    turnhall.pass(DAY + SECOND);
    players[0].await_game(&flagged.id, "a loss on time", |game| game.result.is_some()).await;
    players[0].await_game(&paused.id, "the pause to end", |game| game.state() != GameState::Paused).await;
    players[0].await_game(&unanswered.id, "the offer to lapse", |game| game.offers.is_empty()).await;
    (turnhall, players)
}
