//! Learns what a finished game has done to ratings, for its watchers.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use turnhall_domain::game::Game;
use turnhall_proto::internal::v1::GetRatingChangesRequest;
use turnhall_proto::v1::{RatingChanges, SeatRatingChange};
use turnhall_runtime::rpc::Peers;
use turnhall_runtime::wire;
use turnhall_store::outbox::Outbox;

const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// One future, shared by all of a game's watchers.
pub type AwaitedChanges = Shared<BoxFuture<'static, RatingChanges>>;

pub struct Ratings {
    /// A result stays in this outbox until accounts has recorded it, whichever replica delivers it.
    pub results: Outbox,
    pub peers: Peers,
}

impl Ratings {
    /// Polls until accounts has recorded the result, through any outage.
    pub fn await_changes(self: Arc<Self>, id: String, game: Arc<Game>) -> AwaitedChanges {
        let changes = async move {
            let mut pause = FIRST_PAUSE;
            loop {
                if let Some(changes) = self.recorded(&id).await {
                    return by_seat(&game, &changes);
                }
                tokio::time::sleep(pause).await;
                pause = (pause * 2).min(LONGEST_PAUSE);
            }
        };
        changes.boxed().shared()
    }

    async fn recorded(&self, id: &str) -> Option<Vec<SeatRatingChange>> {
        self.results.holds(id).await.ok().filter(|is_on_its_way| !is_on_its_way)?;
        let reply = self.peers.accounts().get_rating_changes(GetRatingChangesRequest { game_id: id.to_owned() }).await;
        Some(reply.ok()?.into_inner().changes)
    }
}

fn by_seat(game: &Game, changes: &[SeatRatingChange]) -> RatingChanges {
    let seats = game.seats().iter().enumerate().filter_map(|(index, seat)| {
        let change = changes.iter().find(|change| seat.occupant.player() == Some(&change.player_id))?;
        Some(SeatRatingChange { seat: wire::count(index), ..change.clone() })
    });
    RatingChanges { seats: seats.collect() }
}
