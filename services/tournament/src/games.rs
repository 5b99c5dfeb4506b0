//! Between a tournament and the engine: games are arranged, started, called off and reported.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use prost::Message as _;
use tonic::Status;
use turnhall_proto::internal::v1::*;
use turnhall_proto::v1::Seat;
use turnhall_runtime::rpc::Peers;
use turnhall_runtime::{Lifecycle, ids, wire};
use turnhall_store::outbox::Message;
use turnhall_store::{row, sql};

use crate::change::Change;
use crate::error::Error;
use crate::event::Entrant;
use crate::notices;
use crate::outcome::Outcome;
use crate::store::Store;

const UNFINISHED: &str = "AND state IN ('arranged', 'playing')";

/// A game of the current round that is to be played.
pub struct Pairing {
    pub board: usize,
    /// From 1, on each board.
    pub number: usize,
    /// In seat order.
    pub entrants: [Entrant; 2],
}

/// Fixes each game's id. The outbox does the rest.
pub async fn arrange(change: &mut Change<'_>, pairings: Vec<Pairing>) -> Result<(), Error> {
    let (mut rows, mut messages) = (Vec::new(), Vec::new());
    for Pairing { board, number, entrants } in pairings {
        let (id, [first, second]) = (ids::new_id(), &entrants);
        rows.push(row![&id, &change.header.id, change.header.round, board, number, &first.id, &second.id, "arranged"]);
        let game = arranged(change, &id, entrants.map(|entrant| (entrant.player_id, entrant.bot)));
        messages.push(Message { id, payload: game.encode_to_vec() });
    }
    change
        .insert("tournament_games (id, tournament_id, round, board, number, first_id, second_id, state)", rows)
        .await?;
    Ok(change.send(&change.store.pairings, messages).await?)
}

/// Forfeits one entrant's current game. With no entrant, aborts every game.
pub async fn call_off(change: &mut Change<'_>, entrant_id: Option<&str>) -> Result<(), Error> {
    let mut select = sql!(
        "SELECT game.id, one.id, one.player_id, one.bot, other.player_id, other.bot FROM tournament_games AS game \
         JOIN tournament_entrants AS one ON one.tournament_id = $1 AND one.id = first_id \
         JOIN tournament_entrants AS other ON other.tournament_id = $1 AND other.id = second_id \
         WHERE game.tournament_id = $1 AND round = $2",
        &change.header.id,
        change.header.round
    );
    if let Some(id) = entrant_id {
        select = select.then("AND").value(id).then("IN (first_id, second_id)");
    }
    let games: Vec<(String, String, String, String, String, String)> =
        change.transaction.fetch(select.then(UNFINISHED)).await?;
    let call_off = |(id, first_id, player, bot, other_player, other_bot): (String, String, _, _, _, _)| {
        let game = Some(arranged(change, &id, [(player, bot), (other_player, other_bot)]));
        let forfeiting_seat = entrant_id.map(|entrant_id| i32::from(entrant_id != first_id));
        Message { id: ids::new_id(), payload: CallOff { game, forfeiting_seat }.encode_to_vec() }
    };
    let messages = games.into_iter().map(call_off).collect();
    Ok(change.send(&change.store.call_offs, messages).await?)
}

/// Each seat is a player's id or a bot's level. A game with a bot is never rated.
fn arranged(change: &Change, id: &str, seats: [(String, String); 2]) -> ArrangedGame {
    let settings = &change.header.settings;
    ArrangedGame {
        game_id: id.to_owned(),
        game_type: settings.game_type.clone(),
        rated: settings.rated && seats.iter().all(|(_, bot)| bot.is_empty()),
        seats: seats.map(|(player_id, bot)| Seat { player_id, bot, ..Default::default() }).into(),
        time_control: settings.time_control,
        options: settings.options.clone(),
        tournament_id: change.header.id.clone(),
        organiser_id: change.header.organiser_id.clone(),
        round: wire::count(change.header.round),
        first_move_timeout: settings.first_move_timeout,
        invite_code: change.header.invite_code.clone(),
        ..Default::default()
    }
}

async fn record_results(change: &mut Change<'_>, reports: &[GameReport]) -> Result<bool, Error> {
    let (mut changed, mut may_need_replay) = (false, false);
    for report in reports {
        let outcome = Outcome::reported(report);
        let update = "UPDATE tournament_games SET state = $1 WHERE id = $2 AND tournament_id = $3";
        let update = sql!(update, outcome.name(), &report.game_id, &change.header.id).then(UNFINISHED);
        changed |= change.transaction.execute(update).await? > 0;
        may_need_replay |= matches!(outcome, Outcome::Drawn | Outcome::Aborted);
    }
    // The sweep reads the whole event, so it is woken only for a possible replay or the round's last result.
    let waiting = "SELECT id FROM tournament_games WHERE tournament_id = $1 AND round = $2";
    let waiting = sql!(waiting, &change.header.id, change.header.round).then(UNFINISHED).then("LIMIT 1");
    if may_need_replay || change.transaction.fetch_optional::<(String,)>(waiting).await?.is_none() {
        change.header.check_at = change.now;
    }
    Ok(changed)
}

pub struct Games {
    pub store: Arc<Store>,
    pub peers: Peers,
}

impl Games {
    pub fn relay(self: &Arc<Self>, lifecycle: &Lifecycle) {
        let (games, engine) = (self.clone(), self.peers.game_engine());
        self.store
            .pairings
            .relay(lifecycle, "starting tournament games", move |pairings| games.clone().start(pairings));
        self.store.call_offs.relay_all(lifecycle, "calling off tournament games", move |call_offs| {
            let mut engine = engine.clone();
            async move { engine.call_off_games(CallOffGamesRequest { call_offs }).await }
        });
    }

    /// Has the engine start the games, and only then shows them to their players. Returns those that started.
    pub async fn start(self: Arc<Self>, pairings: Vec<Message>) -> Result<Vec<String>, Status> {
        let mut games: Vec<_> =
            pairings.iter().filter_map(|pairing| ArrangedGame::decode(&*pairing.payload).ok()).collect();
        let request = StartGamesRequest { games: games.clone() };
        let started = self.peers.game_engine().start_games(request).await?.into_inner().game_ids;
        games.retain(|game| started.contains(&game.game_id));
        self.show(games).await?;
        Ok(started)
    }

    async fn show(&self, games: Vec<ArrangedGame>) -> Result<(), Error> {
        for (id, games) in by_tournament(games, |game| &game.tournament_id) {
            let Some(mut change) = Change::begin_if_exists(&self.store, &id).await? else { continue };
            let show = sql!("UPDATE tournament_games SET state = 'playing' WHERE state = 'arranged' AND id IN");
            let show = show.list(games.iter().map(|game| &game.game_id)).then("RETURNING id, number");
            let numbers: HashMap<String, i64> = change.transaction.fetch(show).await?.into_iter().collect();
            let shown = games.iter().filter(|game| numbers.contains_key(&game.game_id));
            let replays = shown.clone().filter(|game| numbers.get(&game.game_id) != Some(&1));
            if !numbers.is_empty() {
                notices::tell_of_games(&mut change, "tournament-replay", replays.collect()).await?;
                notices::tell_of_games(&mut change, "tournament-pairing", shown.collect()).await?;
                change.commit().await?;
            }
        }
        Ok(())
    }

    /// Records the results that are new.
    pub async fn record(&self, reports: Vec<GameReport>) -> Result<(), Error> {
        for (id, reports) in by_tournament(reports, |report| &report.tournament_id) {
            let Some(mut change) = Change::begin_if_exists(&self.store, &id).await? else { continue };
            if record_results(&mut change, &reports).await? {
                change.commit().await?;
            }
        }
        Ok(())
    }
}

fn by_tournament<T>(items: Vec<T>, id_of: impl Fn(&T) -> &String) -> BTreeMap<String, Vec<T>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for item in items {
        groups.entry(id_of(&item).clone()).or_default().push(item);
    }
    groups
}
