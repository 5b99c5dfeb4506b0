//! Following a game to its end, resuming by cursor.

use tokio::sync::watch;
use turnhall_proto::v1::game_event::Kind;
use turnhall_proto::v1::watch_game_response::Update;
use turnhall_proto::v1::{Game, GameEvent, GameState, GetGameRequest, Offer, WatchGameRequest};

use super::Refusal;
use super::client::{Client, Transport};
use super::table::Table;

/// As much of a game as it takes to play it.
#[derive(Clone, Default)]
pub struct View {
    pub game_type: String,
    /// By seat. A bot's and an open seat's is empty.
    pub player_ids: Vec<String>,
    pub has_bot: bool,
    pub in_tournament: bool,
    pub rated: bool,
    pub has_scores: bool,
    pub sequence: i32,
    pub state: GameState,
    pub position: String,
    pub turn: i32,
    pub movers: Vec<i32>,
    pub move_count: i32,
    pub offers: Vec<Offer>,
    epoch: String,
}

/// Keeps `view` up to date until the game is over. A `restless` client hangs up every few events.
pub async fn follow(client: &Client, game_id: &str, restless: bool, view: watch::Sender<View>) -> Result<(), Refusal> {
    let table = &client.table;
    let mut cursor = table.chance(0.3).then_some(0);
    loop {
        let epoch = view.borrow().epoch.clone();
        let request = WatchGameRequest { game_id: game_id.into(), after_sequence: cursor, epoch, ..Default::default() };
        let mut feed = client.watch(&request).await;
        let mut updates_left = if restless { table.number(2..24) } else { usize::MAX };
        while updates_left > 0
            && let Some(message) = feed.next().await?
        {
            let moves = match message.update {
                Some(Update::Game(game)) => {
                    let new_moves = game.moves.len().saturating_sub(view.borrow().move_count as usize);
                    view.send_replace(View::of(game));
                    new_moves
                }
                Some(Update::Event(event)) => {
                    let is_move = matches!(event.kind, Some(Kind::Move(_)));
                    view.send_modify(|view| view.apply(event));
                    is_move.into()
                }
                _ => continue,
            };
            let view = view.borrow();
            let is_over = view.state == GameState::Finished;
            // Of all who see a move, one counts it.
            if view.player_ids.iter().find(|id| !id.is_empty()) == Some(&client.player_id) {
                let mut progress = table.scene.progress.lock();
                progress.moves += moves as u64;
                progress.games += u64::from(is_over);
            }
            if is_over {
                return Ok(());
            }
            (cursor, updates_left) = (Some(view.sequence), updates_left - 1);
        }
        drop(feed);
        if updates_left == 0 {
            table.think(4).await;
            client.roam();
            if table.chance(0.3) {
                client.call(&GetGameRequest { game_id: game_id.into(), ..Default::default() }).await?;
            }
        }
    }
}

/// Follows a game with no token.
pub async fn spectate(table: &std::sync::Arc<Table>, game_id: &str, restless: bool) -> Result<(), Refusal> {
    let transport = if table.chance(0.3) { Transport::WebSocket } else { Transport::Grpc };
    follow(&Client::new(table, "spectator", transport), game_id, restless, watch::Sender::default()).await
}

impl View {
    fn of(game: Game) -> Self {
        Self {
            state: game.state(),
            has_bot: game.seats.iter().any(|seat| !seat.bot.is_empty()),
            in_tournament: !game.tournament_id.is_empty(),
            rated: game.rated,
            has_scores: game.result.is_some_and(|result| !result.scores.is_empty()),
            player_ids: game.seats.into_iter().map(|seat| seat.player_id).collect(),
            game_type: game.game_type,
            sequence: game.sequence,
            position: game.position,
            turn: game.turn,
            movers: game.movers,
            move_count: game.moves.len() as i32,
            offers: game.offers,
            epoch: game.epoch,
        }
    }

    fn apply(&mut self, event: GameEvent) {
        self.state = event.state();
        self.has_scores = event.result.is_some_and(|result| !result.scores.is_empty());
        (self.sequence, self.turn, self.move_count) = (event.sequence, event.turn, event.move_count);
        (self.position, self.offers, self.movers) = (event.position, event.offers, event.movers);
        match event.kind {
            Some(Kind::Created(game)) => *self = Self::of(game),
            Some(Kind::Joined(change)) => {
                if let Some(player_id) = self.player_ids.get_mut(change.seat as usize) {
                    *player_id = change.player_id;
                }
            }
            _ => {}
        }
    }
}
