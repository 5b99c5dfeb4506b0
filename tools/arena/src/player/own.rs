//! Turnhall's search, in this process.

use std::time::{Duration, Instant};

use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::Position;
use turnhall_search::{Answer, Searcher};

use super::{Player, Reply};
use crate::Result;
use crate::game::Game;
use crate::jobs::Conditions;

type Search = fn(&mut Searcher, &Position, BotLevel, u64, &mut dyn FnMut(u64) -> bool) -> Option<Answer>;

struct Own {
    search: Search,
    searcher: Searcher,
    level: BotLevel,
    time: Duration,
    nodes: Option<u64>,
}

pub fn start(search: Search, level: BotLevel, conditions: &Conditions) -> Box<dyn Player> {
    Box::new(Own { search, searcher: Searcher::default(), level, time: conditions.time, nodes: conditions.nodes })
}

impl Player for Own {
    fn reply(&mut self, game: &Game, seed: u64) -> Result<Reply> {
        let began = Instant::now();
        let mut stop = |nodes| self.nodes.map_or_else(|| began.elapsed() >= self.time, |most| nodes >= most);
        let answer =
            (self.search)(&mut self.searcher, &game.position, self.level, seed, &mut stop).ok_or("the game is over")?;
        Ok(Reply {
            text: answer.best_move,
            evaluation: Some(answer.evaluation),
            // Once a game is decided, the depth tells nothing of the search's reach.
            depth: answer.win_in.is_none().then_some(answer.depth),
            nodes: Some(answer.nodes),
        })
    }
}
