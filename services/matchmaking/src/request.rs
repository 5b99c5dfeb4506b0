//! Reads a request to join a queue.

use tonic::Status;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game::Refusal;
use turnhall_domain::game_type::GameType;
use turnhall_domain::registry::Registry;
use turnhall_domain::rules::quote;
use turnhall_proto::internal::v1::GetNamesRequest;
use turnhall_proto::v1::JoinQueueRequest;
use turnhall_runtime::error::{explained, invalid_field};
use turnhall_runtime::rpc::Peers;
use turnhall_runtime::{Reason, ids, options, wire};

use crate::named_queues;
use crate::pool::Pool;
use crate::ticket::{StandIn, Wishes};

const LONGEST_TAG: usize = 64;
const MOST_AVOIDED: usize = 100;

pub async fn read_pool(
    request: &JoinQueueRequest,
    registry: &Registry,
    peers: &Peers,
) -> Result<(Pool, GameType), Status> {
    let JoinQueueRequest { game_type, time_control, rated, options, queue, tag, .. } = request;
    if tag.len() > LONGEST_TAG || tag.contains(char::is_control) {
        return Err(invalid_field("tag", format!("must be at most {LONGEST_TAG} bytes, with no control characters")));
    }
    let (tag, time_control) = (tag.clone(), wire::read_time_control(*time_control)?);
    if queue.is_empty() {
        let game_type = wire::read_game_type(registry, game_type)?;
        let (name, options) = (game_type.name().to_owned(), options::read(&game_type, options.as_ref(), *rated)?);
        return Ok((Pool { game_type: name, time_control, rated: *rated, options, tag, ..Pool::default() }, game_type));
    }
    if !game_type.is_empty() || time_control.is_some() || *rated || options.is_some() {
        return Err(invalid_field(
            "queue",
            "sets `gameType`, `timeControl`, `options` and `rated`, so leave those out",
        ));
    }
    let pool = named_queues::find(peers, queue).await?;
    let game_type = wire::read_game_type(registry, &pool.game_type)?;
    // A new version of a script may no longer take them.
    options::read(&game_type, pool.options.as_ref().map(options::to_struct).as_ref(), false)?;
    Ok((Pool { tag, ..pool }, game_type))
}

pub async fn read_wishes(request: &JoinQueueRequest, game_type: &GameType, peers: &Peers) -> Result<Wishes, Status> {
    let JoinQueueRequest { bot_level, bot_after, avoid_player_ids: avoid, .. } = request;
    let level = (!bot_level.is_empty()).then(|| wire::read_bot_level_for(game_type, bot_level)).transpose()?;
    let stand_in = bot_after.map(|after| wire::read_duration("botAfter", after)).transpose()?;
    if stand_in.is_some() && game_type.has_free_form_moves() {
        return Err(Reason::InvalidSeats.because(Refusal::NoBots));
    }
    if avoid.len() > MOST_AVOIDED || !avoid.iter().all(|id| ids::is_id(id)) {
        return Err(invalid_field("avoidPlayerIds", format!("must be at most {MOST_AVOIDED} ids of players")));
    }
    if !avoid.is_empty() {
        let reply = peers.accounts().get_names(GetNamesRequest { player_ids: avoid.clone() }).await;
        let names = reply.map_err(explained)?.into_inner().names;
        if let Some(unknown) = avoid.iter().find(|&id| !names.contains_key(id)) {
            return Err(Reason::PlayerNotFound
                .because(format!("There is no player {} to avoid. Check the id.", quote(unknown))));
        }
    }
    let stand_in = stand_in.map(|after| StandIn { after, level, top: BotLevel::top(game_type) });
    Ok(Wishes { stand_in, avoid: avoid.clone() })
}
