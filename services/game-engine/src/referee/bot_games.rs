//! Limits how many bot-only games one player has under way. They run unattended, so nothing else would bound them.

use turnhall_domain::decide;
use turnhall_domain::game::{Game, Phase, access};
use turnhall_runtime::Lifecycle;
use turnhall_store::Database;

use super::Publisher;
use crate::error::Error;
use crate::game_count::{GameCount, Hold};
use crate::log::Append;
use crate::requests::REQUESTS;

const MOST_BOT_GAMES: i64 = 20;
const COUNT: &str = "SELECT COUNT(*) FROM games WHERE bot_owner = column1 AND bot_owner <> '' \
                     AND state IN ('active', 'paused') AND tournament_id = ''";

pub struct BotGames {
    database: Database,
    count: GameCount,
}

impl BotGames {
    pub fn new(database: &Database, lifecycle: &Lifecycle) -> Self {
        Self { database: database.clone(), count: GameCount::new(database, COUNT, lifecycle) }
    }

    /// Refuses a new game that is over the limit, unless the request is a retry, which creates nothing.
    pub async fn admit(&self, game: &Game, request_id: Option<&str>) -> Result<Option<Hold>, Error> {
        let Some(owner) = limited_owner(game) else { return Ok(None) };
        match (self.reserve(owner).await?, request_id) {
            (Some(hold), _) => Ok(Some(hold)),
            (None, Some(id)) if REQUESTS.find(&self.database, owner, id).await?.is_some() => Ok(None),
            (None, _) => Err(Error::TooManyBotGames(MOST_BOT_GAMES)),
        }
    }

    /// Whether an append adds a bot-only game: its own game loses its last person, or it creates such a rematch.
    pub fn is_one_more(before: &Game, append: &Append) -> bool {
        limited_owner(game_under_way(append)).is_some() && (append.rematch.is_some() || !before.seats().is_bot_only())
    }

    /// Applies the limit to such an append. A forfeit cannot be refused, so over the limit it ends the game instead.
    pub async fn admit_append(
        &self,
        publisher: &Publisher,
        before: &Game,
        mut append: Box<Append>,
    ) -> Result<Box<Append>, Error> {
        match self.admit(game_under_way(&append), None).await {
            Ok(hold) => {
                append.locks.extend(hold);
                Ok(append)
            }
            Err(refusal @ Error::TooManyBotGames(_)) => {
                let last = decide::ending_with_forfeit(before, &append.step.event)?.ok_or(refusal)?;
                Ok(Box::new(publisher.next(append.cached.clone(), before, last)))
            }
            Err(error) => Err(error),
        }
    }

    async fn reserve(&self, owner: &str) -> Result<Option<Hold>, Error> {
        // First without the lock, so that the thousands of refusals of one import share their reads.
        if self.count.get(owner).await? >= MOST_BOT_GAMES {
            return Ok(None);
        }
        let (count, hold) = self.count.hold(owner).await?;
        Ok((count < MOST_BOT_GAMES).then_some(hold))
    }
}

fn game_under_way(append: &Append) -> &Game {
    &append.rematch.as_deref().unwrap_or(append).step.game
}

/// A tournament must finish, so its games are never refused. They take turns within their organiser's share.
fn limited_owner(game: &Game) -> Option<&str> {
    access::bot_only_owner(game).filter(|_| game.phase() != Phase::Finished && game.setup().tournament_id.is_none())
}
