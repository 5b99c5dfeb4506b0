//! Tells players, through the outbox and accounts, of what they may not be watching.

use prost::Message as _;
use turnhall_domain::game::{EventKind, Game, Occupant, Phase, Step};
use turnhall_proto::internal::v1::{Notice, NotifyRequest};
use turnhall_proto::v1::Notification;
use turnhall_runtime::{Context, wire};
use turnhall_store::outbox::{Message, Outbox};

/// The notices of a step. Only a game's first has no game `before` it.
pub fn of_step(id: &str, before: Option<&Game>, Step { event, game }: &Step) -> Vec<Message> {
    let (setup, turn) = (game.setup(), game.position().turn());
    let occupants = || game.seats().iter().map(|seat| &seat.occupant);
    let mut notices: Vec<(&str, Vec<&str>)> = Vec::new();
    if before.is_none() {
        notices.push((
            "invitation",
            occupants().filter(|seat| matches!(seat, Occupant::Invited(_))).filter_map(Occupant::member).collect(),
        ));
        if setup.creator.is_none() && setup.rematch_of.is_none() {
            notices.push(("match-found", game.members().collect()));
        }
    }
    let is_practice = occupants().all(|seat| Some(seat) == setup.seats.first()) && setup.is_solo();
    if event.result.is_some() && !is_practice && !matches!(event.kind, EventKind::Created(_)) {
        notices.push(("game-over", game.members().collect()));
    }
    let is_new_turn = before.is_none_or(|before| before.phase() != Phase::Active || before.position().turn() != turn);
    if game.phase() == Phase::Active && is_new_turn && setup.timing.is_slow() && !setup.is_solo() {
        notices.push(("your-turn", occupants().nth(turn).and_then(Occupant::player).into_iter().collect()));
    }

    let message = |(kind, players): (&str, Vec<&str>)| {
        let notification = Notification {
            kind: kind.to_owned(),
            game_id: id.to_owned(),
            from_player_id: setup.creator.clone().filter(|_| kind == "invitation").unwrap_or_default(),
            create_time: Some(wire::timestamp(event.time)),
            ..Default::default()
        };
        let player_ids = players.into_iter().map(str::to_owned).collect();
        let notice =
            Notice { id: format!("{id} {} {kind}", game.sequence()), player_ids, notification: Some(notification) };
        Message { payload: notice.encode_to_vec(), id: notice.id }
    };
    notices.into_iter().filter(|(_, players)| !players.is_empty()).map(message).collect()
}

pub fn relay(outbox: &Outbox, context: &Context) {
    let accounts = context.peers.accounts();
    outbox.relay_all(&context.lifecycle, "telling accounts of notices", move |notices| {
        let mut accounts = accounts.clone();
        async move { accounts.notify(NotifyRequest { notices }).await }
    });
}
