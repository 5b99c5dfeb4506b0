//! Chat across replicas.

use futures_util::StreamExt;
use futures_util::future::join_all;
use turnhall_proto::v1::game_service_server::GameService;
use turnhall_proto::v1::watch_chat_response::Update;
use turnhall_proto::v1::{SendChatMessageRequest, WatchChatRequest};
use turnhall_testkit::{Stores, from_player, on_both_back_ends};

use super::rig::Replica;

/// More than one read of the table returns.
const MESSAGES: i32 = 130;

on_both_back_ends!(messages_sent_at_once_are_numbered_without_gaps_and_reach_a_watcher_with_no_hints);

async fn messages_sent_at_once_are_numbered_without_gaps_and_reach_a_watcher_with_no_hints(stores: Stores) {
    let [one, other, watching] = Replica::unlinked(&stores).await;
    let game_id = one.start_game("chess").await;
    let watch = WatchChatRequest { game_id: game_id.clone(), ..Default::default() };
    let mut stream = watching.public().watch_chat(from_player("bob", watch)).await.unwrap().into_inner();

    let say = async |replica: &Replica, number: i32| {
        let request = SendChatMessageRequest {
            game_id: game_id.clone(),
            text: "hello".into(),
            request_id: number.to_string(),
            ..Default::default()
        };
        replica.public().send_chat_message(from_player("ann", request)).await.unwrap().into_inner().message.unwrap()
    };
    let hear = async {
        let mut sequences = Vec::new();
        while sequences.len() < MESSAGES as usize {
            if let Some(Update::Message(message)) = stream.next().await.unwrap().unwrap().update {
                sequences.push(message.sequence);
            }
        }
        sequences
    };
    let talk = async {
        for first in (0..MESSAGES).step_by(5) {
            // Each is sent twice, as by a client that retries on another replica.
            let twice = (first..first + 5).map(async |number| tokio::join!(say(&one, number), say(&other, number)));
            join_all(twice).await.into_iter().for_each(|(first, second)| assert_eq!(first, second));
        }
        watching.check_chats().await;
    };
    assert_eq!(tokio::join!(hear, talk).0, (1..=MESSAGES).collect::<Vec<_>>());
}
