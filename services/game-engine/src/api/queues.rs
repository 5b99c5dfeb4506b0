//! The RPCs that change named queues.

use tonic::Status;
use turnhall_proto::v1::{DeleteQueueRequest, PutQueueRequest, Queue};
use turnhall_runtime::{ids, options, wire};

use super::request::read_name_of;
use crate::engine::Engine;

pub async fn put(engine: &Engine, request: PutQueueRequest) -> Result<Queue, Status> {
    let PutQueueRequest { name, game_type, time_control, options, rated, rating_pool, request_id } = request;
    let (name, game_type) = (read_name_of("name", name)?, wire::read_game_type(&engine.registry, &game_type)?);
    let queue = Queue {
        game_type: game_type.name().to_owned(),
        time_control: wire::read_time_control(time_control)?.map(wire::time_control),
        options: options::read(&game_type, options.as_ref(), false)?.as_ref().map(options::to_struct),
        rated,
        rating_pool: if rating_pool.is_empty() { name.clone() } else { read_name_of("ratingPool", rating_pool)? },
        name,
    };
    engine.queues.put(&queue, ids::request_id(request_id)?).await?;
    Ok(queue)
}

pub async fn delete(
    engine: &Engine,
    DeleteQueueRequest { name, request_id }: DeleteQueueRequest,
) -> Result<(), Status> {
    Ok(engine.queues.delete(&read_name_of("name", name)?, ids::request_id(request_id)?).await?)
}
