//! Playing one seat of one game: random moves, with takebacks, draws and resignations now and then.

use tokio::sync::watch;
use turnhall_proto::v1::*;

use super::Refusal;
use super::choice::open_moves;
use super::follow::{View, follow};
use super::person::{Person, identified};

/// Random chess seldom ends by itself.
const MOST_MOVES: i32 = 70;
/// How often two devices each send a move of their own.
const RACE: f64 = 0.05;

struct Seat<'a> {
    person: &'a Person,
    game_id: String,
    last_move: Option<MakeMoveRequest>,
}

pub async fn play(person: &Person, game_id: &str) -> Result<(), Refusal> {
    let table = person.table();
    person.first.roam();
    let watcher = if table.chance(0.15) { &person.second } else { &person.first };
    let (sender, mut views) = watch::channel(View::default());
    let mut seat = Seat { person, game_id: game_id.to_owned(), last_move: None };
    let acting = async {
        while views.changed().await.is_ok() {
            if seat.is_wanted(&views.borrow_and_update()) {
                table.think(1).await;
                let view = views.borrow_and_update().clone();
                seat.act(&view).await;
            }
        }
        Ok(())
    };
    tokio::try_join!(follow(watcher, game_id, table.chance(0.1), sender), acting)?;
    let end = views.borrow();
    // Of the two players, one tells.
    if end.rated && end.has_scores && end.move_count >= 2 && end.player_ids.first().is_some_and(|id| id == person.id())
    {
        let _ = table.scene.rated_ends.send(game_id.to_owned());
    }
    Ok(())
}

impl Seat<'_> {
    fn is_mine(&self, view: &View, seat: i32) -> bool {
        view.state == GameState::Active && view.player_ids.get(seat as usize).is_some_and(|id| id == self.person.id())
    }

    fn offer_to_answer<'v>(&self, view: &'v View) -> Option<&'v Offer> {
        view.offers.iter().find(|offer| offer.awaiting_seats.iter().any(|&seat| self.is_mine(view, seat)))
    }

    fn is_wanted(&self, view: &View) -> bool {
        self.is_mine(view, view.turn) || self.offer_to_answer(view).is_some()
    }

    /// Either this makes an event, or it is refused because there has been one. So the stream always brings more.
    async fn act(&mut self, view: &View) {
        if let Some(offer) = self.offer_to_answer(view) {
            let (game_id, offer_id, accept) = (self.game_id.clone(), offer.id.clone(), self.person.table().chance(0.8));
            if self.person.write(AnswerOfferRequest { game_id, offer_id, accept, ..Default::default() }).await.is_ok() {
                return;
            }
        }
        if self.is_mine(view, view.turn) && !self.does_something_else(view).await {
            self.make_move(view).await;
        }
    }

    async fn does_something_else(&self, view: &View) -> bool {
        let (person, table, game_id) = (self.person, self.person.table(), self.game_id.clone());
        let may_go_back = view.move_count >= 2 && view.offers.is_empty() && !view.in_tournament;
        if view.move_count >= MOST_MOVES || table.chance(0.002) {
            person.write(ResignRequest { game_id, ..Default::default() }).await.is_ok()
        } else if may_go_back && view.has_bot && table.chance(0.05) {
            person.write(UndoRequest { game_id, ..Default::default() }).await.is_ok()
        } else if may_go_back && table.chance(0.03) {
            let kind = if table.chance(0.9) { "takeback" } else { "draw" }.to_owned();
            person.write(MakeOfferRequest { game_id, kind, ..Default::default() }).await.is_ok()
        } else {
            false
        }
    }

    async fn make_move(&mut self, view: &View) {
        let (person, table) = (self.person, self.person.table());
        // A late repeat is at its most tempting once the move has been taken back, and its number is free again.
        if let Some(last) =
            self.last_move.take().filter(|last| last.move_number > view.move_count || table.chance(0.02))
        {
            let _ = person.write(last).await;
        }
        let moves = open_moves(&view.game_type, &view.position);
        let any_move = || MakeMoveRequest {
            game_id: self.game_id.clone(),
            move_number: view.move_count + 1,
            r#move: table.pick(&moves),
            expected_sequence: table.chance(0.2).then_some(view.sequence),
            ..Default::default()
        };
        let request = identified(any_move());
        if table.chance(RACE) {
            let _ = person.race([request.clone(), any_move()]).await;
        } else {
            let _ = person.write(request.clone()).await;
        }
        self.last_move = Some(request);
    }
}
