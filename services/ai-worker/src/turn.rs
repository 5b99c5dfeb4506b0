//! What a bot does about one job: answer an offer of a draw, claim one, or move.

use std::sync::Arc;
use std::time::Instant;

use tonic::Status;
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game_type::{Observation, Position, RulesKind};
use turnhall_proto::internal::v1::make_bot_move_request::Action;
use turnhall_proto::internal::v1::{BotJob, BotObservation};
use turnhall_runtime::{Clock, Reason, wire};
use turnhall_script::Catalog;

use crate::convert;
use crate::draws::{self, Standing};
use crate::pool::SearchPool;
use crate::question::{Knowledge, Question, Seeds};
use crate::schedule::{Claim, Kind};

pub struct Turns {
    pub clock: Clock,
    pub catalog: Catalog,
    pub pool: Arc<SearchPool>,
    pub seeds: Seeds,
}

impl Turns {
    pub async fn decide(&self, job: &BotJob) -> Result<Action, Status> {
        let time = wire::moment(job.deadline.unwrap_or_default()).since(self.clock.now());
        let least = wire::read_duration("leastTime", job.least_time.unwrap_or_default())?;
        let (start, time) = (Instant::now(), time.max(least).min(convert::LONGEST_SEARCH));
        let (name, version) = (&job.game_type, job.rules_version);
        let unknown = || Reason::UnknownGameType.because(format!("this worker lacks version {version} of {name}"));
        let (kind, _held) = match job.observation {
            Some(_) if job.is_script => (RulesKind::Script, Some(self.catalog.hold(name, version).await?)),
            Some(_) => (RulesKind::General, None),
            None => (RulesKind::Simple, None),
        };
        let game_type = self.catalog.registry.resolve_version(name, version, kind);
        let (game_type, seat) = (game_type.ok_or_else(unknown)?, job.seat.try_into().unwrap_or_default());
        let level = wire::read_bot_level(&job.level)?;
        let question = Question {
            knowledge: match job.observation.clone() {
                Some(BotObservation { view, legal_moves }) => {
                    Knowledge::Observation(Observation { game_type, seat, view, legal_moves })
                }
                None => Knowledge::Position(convert::read_position(&game_type, &job.start_position, &job.moves).await?),
            },
            level,
            seed: self.seeds.after(&job.moves),
            claim: Claim {
                kind: if job.bot_only { Kind::BotOnly } else { Kind::Turn },
                owner: job.owner.clone(),
                deadline: start + time,
                is_counted: level.is_number(),
            },
        };
        match &question.knowledge {
            // The answer would tell the others something about the bot's cards.
            Knowledge::Observation(_) if job.draw_offered => return Ok(Action::AcceptDraw(false)),
            Knowledge::Observation(_) => {}
            Knowledge::Position(position) if job.draw_offered => {
                let is_late = draws::is_late(position, job.moves.len());
                let standing = self.standing(seat, position.clone(), question.seed, question.claim).await;
                return Ok(Action::AcceptDraw(standing.is_some_and(|standing| standing.accepts_draw(is_late))));
            }
            Knowledge::Position(position) => {
                if let Some(with_move) = draws::open_claim(position) {
                    let claim = Claim { deadline: start + time / 4, ..question.claim.clone() };
                    let standing = self.standing(seat, draws::without_history(position), question.seed, claim).await;
                    if standing.is_some_and(Standing::claims_draw) {
                        return Ok(Action::ClaimDraw(with_move.unwrap_or_default()));
                    }
                }
            }
        }
        let answer = match self.pool.search(question.clone()).await {
            Ok(answer) => answer,
            // A random move needs no search, so the game goes on even if the search panics every time.
            Err(_) => self.pool.search(Question { level: BotLevel::Easy, ..question }).await?,
        };
        Ok(Action::Move(answer.best_move))
    }

    /// How a seat stands, whatever its level, since the lowest have no opinion. `None` if the search failed.
    async fn standing(&self, seat: usize, position: Position, seed: u64, claim: Claim) -> Option<Standing> {
        let position = draws::past_forced_moves(position);
        if let Some(outcome) = position.outcome() {
            return Some(Standing::at_the_end(&outcome, seat));
        }
        let claim = Claim { is_counted: false, ..claim };
        let question =
            Question { knowledge: Knowledge::Position(position.clone()), level: BotLevel::Hard, seed, claim };
        Some(Standing::found(&self.pool.search(question).await.ok()?, &position, seat))
    }
}
