//! A player's writes to one game.

use std::time::Duration;

use tonic::Status;
use turnhall_domain::game::{Action, Command, Occupant, Setup, Timing};
use turnhall_proto::v1::{CreateGameRequest, Game};
use turnhall_runtime::auth::{Caller, invite_code};
use turnhall_runtime::{ids, wire};

use crate::Engine;
use crate::convert::{self, Detail};
use crate::referee::Via;

const PRESENCE_TIMEOUT: Duration = Duration::from_secs(1);

impl Engine {
    /// Referees a command, and returns the game after it.
    pub async fn command(
        &self,
        caller: &Caller,
        game_id: &str,
        request_id: String,
        action: Action,
        legal_moves: bool,
    ) -> Result<Game, Status> {
        let command =
            Command { player: caller.signed_in()?.to_owned(), request_id: ids::request_id(request_id)?, action };
        let live = self.live_game(game_id).await?;
        let ruling = self.referee(&live, Via::Gateway, |game, now| game.decide(&command, now)).await;
        // Even a refused command shows that its player is there.
        self.presence.note_call(&live, Some(&command.player));
        Ok(self.named(game_id, &ruling?.game, Detail::write(legal_moves)).await)
    }

    /// The players who are away from a room that the caller would join as a friend. In doubt, all of them are.
    pub async fn hosts_away(&self, caller: &Caller, game_id: &str) -> Result<Vec<String>, Status> {
        let (player_id, live) = (caller.signed_in()?, self.live_game(game_id).await?);
        if !live.game().awaits_as_friend(player_id) {
            return Ok(Vec::new());
        }
        self.refresh(&live).await?;
        let (attendance, now) = (self.attendance_now(&live, PRESENCE_TIMEOUT).await, self.context.clock.now());
        let is_away = |player: &&str| attendance.as_ref().is_none_or(|attendance| !attendance.is_present(player, now));
        Ok(live
            .game()
            .seats()
            .iter()
            .filter_map(|seat| seat.occupant.player())
            .filter(is_away)
            .map(str::to_owned)
            .collect())
    }

    pub async fn create_for(&self, caller: &Caller, request: CreateGameRequest) -> Result<Game, Status> {
        let creator = caller.signed_in()?;
        let game_type = wire::read_game_type(&self.registry, &request.game_type)?;
        let start = wire::read_position(&game_type, &request.start_position)?;
        let mut seats = request
            .seats
            .iter()
            .map(|seat| convert::read_requested_seat(seat, creator))
            .collect::<Result<Vec<_>, _>>()?;
        if seats.is_empty() {
            seats.push(Occupant::Player(creator.to_owned()));
            seats.resize(game_type.sides().len(), Occupant::Open);
        }
        if request.shuffle_seats {
            fastrand::shuffle(&mut seats);
        }
        let setup = Setup::new(&start, seats);
        let usual = self.settings.timing(wire::read_time_control(request.time_control)?, &setup);
        let setup = Setup {
            timing: Timing {
                first_move: convert::read_timeout("firstMoveTimeout", request.first_move_timeout, usual.first_move)?,
                away: convert::read_timeout("awayTimeout", request.away_timeout, usual.away)?,
                ..usual
            },
            rated: request.rated,
            creator: Some(creator.to_owned()),
            invite_code: invite_code(request.private)?,
            ..setup
        };
        let (id, game) = self.create(ids::new_id(), &game_type, setup, ids::request_id(request.request_id)?).await?;
        Ok(self.named(&id, &game, Detail::write(request.include_legal_moves)).await)
    }
}
