use prost::Message;
use turnhall_proto::v1::game_event::Kind;
use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::*;

use super::caught;
use crate::checker::property::{CARD_CHANGED, MOVE_LOST};
use crate::history::{Call, History, Received, Rpc, Watch};

fn call<R: Rpc>(player: &str, request: R) -> Call {
    Call {
        player_id: player.into(),
        method: R::METHOD.into(),
        request: request.encode_to_vec().into(),
        ..Default::default()
    }
}

/// A whole stream of a game in which a player is dealt one card, and Ann plays hers.
fn stream(player: &str, dealt: &str, played: &str) -> Watch {
    let made = Move { number: 1, r#move: played.into(), ..Default::default() };
    let events = [
        GameEvent { sequence: 1, position: format!(r#"{{"hand":["{dealt}"]}}"#), ..Default::default() },
        GameEvent { sequence: 2, kind: Some(Kind::Move(made)), result: Some(Default::default()), ..Default::default() },
    ];
    let message = |event| WatchGameResponse { update: Some(Update::Event(event)), server_time: None }.encode_to_vec();
    let request = WatchGameRequest { game_id: "deal".into(), after_sequence: Some(0), ..Default::default() };
    Watch {
        call: call(player, request),
        received: events.map(|it| Received { time: 0, message: message(it).into() }).into(),
    }
}

/// Ann and Bob each see a deal, and then replay it.
pub fn deal(anns: &str, bobs: &str) -> History {
    let sent = MakeMoveRequest { game_id: "deal".into(), move_number: 1, r#move: anns.into(), ..Default::default() };
    let seen = [stream("ann", anns, anns), stream("bob", bobs, anns)];
    let calls = vec![Call { response: Some(Default::default()), ..call("ann", sent) }];
    History { calls, watches: [seen.clone(), seen].concat(), ..Default::default() }
}

#[test]
fn a_card_that_changed_or_was_dealt_twice_is_caught() {
    let replayed =
        |index: usize, replay| move |history: &mut History| history.cards.as_mut().unwrap().watches[index] = replay;
    caught(CARD_CHANGED, r#"showed {"hand":["3C"]} at sequence 1"#, replayed(3, stream("bob", "4C", "2C")));
    caught(MOVE_LOST, "acknowledged 2C, which the replay lacks", replayed(2, stream("ann", "2C", "5C")));
    caught(CARD_CHANGED, "was dealt twice", |history| history.cards = Some(deal("2C", "2C").into()));
}
