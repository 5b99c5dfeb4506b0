//! Each game's chat.

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use turnhall_sdk::v1::watch_chat_response::Update;
use turnhall_sdk::v1::*;
use turnhall_sdk::{Result, Watch};

use crate::harness::{Deployment, Player, Transport, reason, soon, with_fields};

pub async fn say(player: &Player, game_id: &str, text: &str) -> Result<ChatMessage> {
    Ok(player.call::<SendChatMessageRequest>(json!({"gameId": game_id, "text": text})).await?.message.unwrap())
}

/// Every page.
async fn listed(reader: &Player, mut request: Value) -> Vec<ChatMessage> {
    let mut messages = Vec::new();
    loop {
        let page = reader.call::<ListChatMessagesRequest>(request.clone()).await.unwrap();
        messages.extend(page.messages);
        if page.next_page_token.is_empty() {
            return messages;
        }
        request["pageToken"] = page.next_page_token.into();
    }
}

pub async fn heard(chat: &mut Watch<WatchChatResponse>, count: usize) -> Vec<ChatMessage> {
    let messages = chat.take(count).map(|reply| match reply.unwrap().update {
        Some(Update::Message(message)) => message,
        other => panic!("expected a message, and got {other:?}"),
    });
    soon("chat", messages.collect()).await
}

#[tokio::test]
async fn only_players_read_their_channel_and_the_spectators_channel_is_closed_to_them_until_the_end() {
    let deployment = Deployment::shared().await;
    let (table, spectator) = (deployment.table(json!({})).await, deployment.guest().await);
    let ([white, black], this_game) = (&table.players, json!({"gameId": table.id}));
    let no_token = deployment.passer_by().await;
    let watch = async |reader: &Player| reader.stream::<WatchChatRequest>(this_game.clone()).await.unwrap();
    let (mut whites, mut spectators, mut tokenless) =
        (watch(white).await, watch(&spectator).await, watch(&no_token).await);
    let mut all = Vec::new();
    for (speaker, channel) in [(black, "players"), (&spectator, "spectators"), (white, "players")] {
        let said = say(speaker, &table.id, "hello").await.unwrap();
        assert_eq!((&said.player_id, &*said.channel), (&speaker.id, channel));
        all.push(said);
    }
    let players_only = [all[0].clone(), all[2].clone()];
    assert_eq!(heard(&mut whites, 2).await, players_only);
    assert_eq!(listed(black, json!({"gameId": table.id, "pageSize": 1})).await, players_only);
    assert_eq!(heard(&mut spectators, 1).await, all[1..2]);
    assert_eq!(listed(&no_token, this_game.clone()).await, []);

    assert_eq!(table.script("0: resign").await.sequence, 3, "talk is no part of the log");
    all.push(say(&spectator, &table.id, "well played").await.unwrap());
    assert_eq!([heard(&mut whites, 1).await, heard(&mut spectators, 1).await], [&all[3..]; 2]);
    assert_eq!(heard(&mut tokenless, 1).await[0].channel, "spectators");
    assert_eq!(listed(white, this_game.clone()).await, all);
    assert_eq!(listed(&no_token, this_game).await, [all[1].clone(), all[3].clone()]);
}

#[tokio::test]
async fn what_a_friend_writes_before_joining_reaches_the_host() {
    let deployment = Deployment::shared().await;
    let (host, friend) = (deployment.guest().await, deployment.guest().await);
    for settings in [json!({"private": true}), json!({"seats": [{"playerId": "me"}, {"playerId": friend.id}]})] {
        let room = host.open(settings).await.unwrap();
        let this_room = json!({"gameId": room.id, "inviteCode": room.invite_code});
        let request = with_fields(this_room.clone(), json!({"text": "one minute"}));
        let early = friend.call::<SendChatMessageRequest>(request).await.unwrap().message.unwrap();
        let both = [early, say(&host, &room.id, "no hurry").await.unwrap()];
        assert_eq!([listed(&host, this_room.clone()).await, listed(&friend, this_room).await], [&both[..]; 2]);
    }
}

#[tokio::test]
async fn chat_is_stored_and_resumes_from_a_cursor() {
    let mut deployment = Deployment::start().await;
    let player = deployment.guest().await;
    let id = player.practice("chess", "").await.id;
    let mut all = vec![say(&player, &id, "one").await.unwrap(), say(&player, &id, "two").await.unwrap()];
    let after_the_first = json!({"gameId": id, "afterSequence": 1});
    let mut chat = player.stream::<WatchChatRequest>(after_the_first.clone()).await.unwrap();
    assert_eq!(heard(&mut chat, 1).await, all[1..]);

    deployment.restart().await;
    all.push(say(&player, &id, "three").await.unwrap());
    assert_eq!(heard(&mut chat, 1).await, all[2..]);
    assert_eq!(listed(&player, after_the_first).await, all[1..]);
    let before_the_start = json!({"gameId": id, "afterSequence": -1});
    assert_eq!(reason(player.stream::<WatchChatRequest>(before_the_start.clone()).await), "INVALID_FIELD");
    assert_eq!(reason(player.call::<ListChatMessagesRequest>(before_the_start).await), "INVALID_FIELD");
}

#[tokio::test]
async fn a_message_is_one_line_of_plain_text_from_the_tokens_player() {
    let deployment = Deployment::shared().await;
    let player = deployment.guest().await;
    let id = player.practice("chess", "").await.id;
    for text in ["", "  ", "two\nlines", "two\u{2028}lines", "\u{1b}[2J", "nul\0", &"é".repeat(501)] {
        assert_eq!(reason(say(&player, &id, text).await), "INVALID_FIELD", "{text:?}");
    }
    assert_eq!(reason(say(&deployment.passer_by().await, &id, "hello").await), "TOKEN_MISSING");
    let rest = deployment.wire(Transport::Rest).with_token(player.token());
    let forged = rest.call("SendChatMessage", json!({"gameId": id, "text": "hello", "playerId": "another"})).await;
    assert_eq!(forged.unwrap_err().reason, "MALFORMED_REQUEST");

    let kept = ["<b>bold</b> &amp; <script>", "**'; -- $1 \\n", "👨‍👩‍👧 שלום", &"♞".repeat(500)];
    for text in kept {
        say(&player, &id, text).await.unwrap();
    }
    let texts: Vec<_> = listed(&player, json!({"gameId": id})).await.into_iter().map(|said| said.text).collect();
    assert_eq!(texts, kept);
}

#[tokio::test]
async fn a_thousand_messages_at_once_arrive_in_one_order_and_are_a_players_limit() {
    let deployment = Deployment::shared().await;
    let table = deployment.table(json!({})).await;
    let ([white, black], this_game) = (&table.players, json!({"gameId": table.id, "afterSequence": 0}));
    let mut live = black.stream::<WatchChatRequest>(this_game.clone()).await.unwrap();
    let sending = stream::iter(0..1004).map(|_| say(white, &table.id, "spam")).buffer_unordered(4);
    let refusals: Vec<_> = sending.filter_map(async |sent| Some(sent.err()?.reason().to_owned())).collect().await;
    assert_eq!(refusals, ["CHAT_FULL"; 4]);
    say(black, &table.id, "enough").await.unwrap();

    let all = listed(black, json!({"gameId": table.id, "pageSize": 100})).await;
    assert_eq!(all.iter().map(|said| said.sequence).collect::<Vec<_>>(), (1..=1001).collect::<Vec<_>>());
    assert_eq!(heard(&mut live, 1001).await, all);
    assert_eq!(heard(&mut black.stream::<WatchChatRequest>(this_game).await.unwrap(), 1001).await, all);
}
