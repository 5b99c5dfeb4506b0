//! Enforces blocks and mutes. A blocked player's refusal could have another cause, so it does not reveal the block.

use std::sync::Arc;

use turnhall_domain::game::{Game, Occupant, Phase, Refusal, access};
use turnhall_runtime::rpc::Peers;
use turnhall_runtime::{Clock, Restricted, Restrictions, ids};
use turnhall_store::live::{Bus, RESTRICTED_PLAYERS, Subscription};

use crate::error::Error;
use crate::log::Log;

/// Limits the look-ups for a request with too many seats, which is refused later.
const MOST_SEATS: usize = 64;

pub struct Blocks {
    log: Arc<Log>,
    clock: Clock,
    restrictions: Arc<Restrictions>,
    _changes: Subscription,
}

impl Blocks {
    pub fn new(log: Arc<Log>, clock: Clock, peers: Peers, bus: &Bus) -> Arc<Self> {
        let restrictions = Restrictions::new(peers);
        let heard = restrictions.clone();
        let changes = bus.subscribe(RESTRICTED_PLAYERS.to_owned(), move |player_id| heard.forget(player_id));
        Arc::new(Self { log, clock, restrictions, _changes: changes })
    }

    pub async fn of(&self, reader: Option<&str>) -> Restricted {
        self.restrictions.of(Vec::from_iter(reader)).await
    }

    /// Those in the seats who have blocked the player who invites them.
    pub async fn blockers_among(&self, seats: &[Occupant], inviter: &str) -> Vec<String> {
        let invited =
            seats.iter().take(MOST_SEATS).filter_map(Occupant::member).filter(|&id| id != inviter && ids::is_id(id));
        self.restrictions.of(invited.collect()).await.blockers_of(inviter)
    }

    /// Call this before storing text of the player's that others will see.
    pub async fn check_not_muted(&self, player_id: &str) -> Result<(), Error> {
        let restricted = self.of(Some(player_id)).await;
        restricted.mute(player_id, self.clock.now()).map_or(Ok(()), |mute| Err(Error::Muted(mute.clone())))
    }

    pub async fn check_join(&self, game_id: &str, joiner: &str, invite_code: &str) -> Result<(), Error> {
        let cached = self.log.cached(game_id).await?;
        // The cached game may lack a player whom another replica has just seated.
        let game = if cached.game().seats().len() > 2 { self.log.current(game_id).await? } else { cached.game() };
        let is_asking = game.phase() == Phase::Waiting
            && !game.seats().has_player(joiner)
            && access::admit(&game, Some(joiner), invite_code).is_ok();
        if is_asking && self.is_blocked_in(&game, joiner).await { Err(Refusal::Full.into()) } else { Ok(()) }
    }

    pub async fn check_rematch(&self, game_id: &str, player_id: &str) -> Result<(), Error> {
        let game = self.log.current(game_id).await?;
        let is_asking = game.seats().has_player(player_id) && game.ending().is_some() && game.rematch_id().is_none();
        match is_asking && self.is_blocked_in(&game, player_id).await {
            true => Err(Refusal::CannotOffer("not everyone is available for a rematch").into()),
            false => Ok(()),
        }
    }

    async fn is_blocked_in(&self, game: &Game, player_id: &str) -> bool {
        let seated = game.seats().iter().filter_map(|seat| seat.occupant.player());
        let hosts = seated.chain(game.setup().creator.as_deref()).filter(|&host| host != player_id);
        !self.restrictions.of(hosts.collect()).await.blockers_of(player_id).is_empty()
    }
}
