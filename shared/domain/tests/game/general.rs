//! Games with chance, secrets and several movers.

use turnhall_domain::decide::{Action, BotAction};
use turnhall_domain::game::{Viewer, access, saved, *};
use turnhall_domain::hearts::Hearts;
use turnhall_domain::registry::{Registry, check};
use turnhall_domain::rules::{GeneralRules, replay};
use turnhall_domain::time::Moment;
use turnhall_domain::{clocks, decide};

use crate::bids::Bids;
use crate::table::{Table, fischer, ms, setup};

const DICE: Bids = Bids { sides: 6, is_open: false, bids_on_timeout: false, withdraws: false };

fn registry(rules: Bids) -> Registry {
    let mut registry = Registry::standard();
    registry.register(rules).unwrap();
    registry
}

fn bids(rules: Bids, seats: &str, timing: Timing) -> Table {
    let seats = setup("chess", "", seats, timing).seats;
    let game_type = registry(rules).resolve(&format!("bids-{}p", seats.len())).unwrap();
    Table::of(&game_type, Setup { timing, ..Setup::new(&game_type.start(), seats) })
}

fn hearts(seats: &str, timing: Timing) -> Table {
    Table::new(setup("hearts", "", seats, timing))
}

impl Table {
    fn bid(&mut self, player: &str, number: usize, text: &str) -> Result<(), Refusal> {
        self.act(player, Action::Move { seat: None, number, text: text.into(), expected_sequence: None })
    }

    /// Such as `ada 1, bob 2`.
    fn bids(&mut self, bids: &str) -> &mut Self {
        for (player, text) in bids.split(", ").map(|bid| bid.split_once(' ').unwrap()) {
            self.sweep();
            self.bid(player, self.game.plies().len() + 1, text).unwrap();
        }
        self
    }

    fn seen_by(&self, player: &str) -> GameView<'_> {
        self.game.seen_by(Viewer::of(&self.game, Some(player), None))
    }

    fn moves_seen_by(&self, player: &str) -> String {
        Vec::from_iter(self.game.plies().iter().map(|ply| self.seen_by(player).ply(ply).text)).join(" ")
    }

    fn movers(&mut self) -> Vec<usize> {
        self.sweep();
        self.game.movers().collect()
    }

    /// Everyone makes their first legal move until the game is over.
    fn play_out(&mut self) {
        while self.game.ending().is_none() {
            match (self.game.bot_duty(), self.game.bot_observation()) {
                (Some(duty), Some(seen)) => {
                    let action = BotAction::Move(seen.legal_moves[0].clone());
                    self.commit(Some(
                        decide::bot_action(&self.game, duty.sequence, &action, self.now).unwrap().unwrap(),
                    ));
                }
                _ => {
                    let player = self.game.moving_players().next().unwrap().to_owned();
                    self.bids(&format!("{player} {}", self.seen_by(&player).legal_moves()[0]));
                }
            }
        }
    }
}

#[test]
fn the_test_game_conforms() {
    check(Bids { bids_on_timeout: true, withdraws: true, ..DICE }).unwrap();
    check(Bids { is_open: true, ..DICE }).unwrap();
}

#[test]
fn a_move_is_not_stale_while_its_seat_has_been_a_mover() {
    let mut table = bids(DICE, "ada bob cy", Timing::default());
    table.bid("cy", 1, "3").unwrap();
    table.bid("ada", 1, "1").unwrap();
    let stale = |move_number, sequence| Err(Refusal::StaleMove { move_number, sequence });
    assert_eq!(
        [table.bid("ada", 1, " 01"), table.bid("ada", 2, "1"), table.bid("ada", 1, "2")],
        [Ok(()), Ok(()), stale(3, 3)]
    );
    assert_eq!(table.bid("ada", 3, "2"), Err(Refusal::NotYourTurn("player-2".into())));
    assert_eq!(table.bid("bob", 4, "2"), stale(3, 3));
    table.bid("bob", 1, "2").unwrap();
    // It was meant for the round that is over.
    assert_eq!((table.bid("ada", 3, "2"), table.movers()), (stale(4, 4), vec![0, 1, 2]));
}

#[test]
fn each_viewer_sees_what_the_rules_show_them_also_after_the_end() {
    let mut table = bids(Bids::default(), "ada bob ada", Timing::default());
    table.bids("bob 2, ada 1");
    assert_eq!(["ada", "bob", "eve"].map(|it| table.moves_seen_by(it)), ["bid 1", "2 bid", "? ?"]);
    assert_eq!(["ada", "bob", "eve"].map(|it| table.seen_by(it).legal_moves().len()), [3, 0, 0]);
    let bids_from = |seat| table.game.seen_by(Viewer::of(&table.game, Some("ada"), seat)).position();
    for (seat, bids) in [(None, "[0,0,null]"), (Some(0), "[1,0,null]"), (Some(1), "[0,0,null]")] {
        assert!(bids_from(seat).contains(bids), "{seat:?}");
    }
    assert_eq!(access::admit_to_seat(&table.game, Some("ada"), Some(1)), Err(Refusal::NotSeated));
    table.play_out();
    assert_eq!(table.moves_seen_by("eve"), ["?"; 9].join(" "));
    assert!(saved::record(&table.game, str::to_owned).is_none());
}

#[test]
fn every_mover_has_a_clock_and_a_deadline_of_their_own() {
    let mut table = bids(DICE, "ada bob cy", fischer(10_000, 0));
    table.wait(1000).bids("bob 1").wait(2000).bids("ada 1");
    let face = clocks::face(&table.game).unwrap();
    assert_eq!((table.clocks(), face.running), (vec![7000, 9000, 10_000], vec![2]));
    assert_eq!(face.deadlines, [None, None, Some(Moment(1_010_000))]);
    table.wait(1000).bids("cy 1");
    let deadlines = [11_000, 13_000, 10_000].map(|time| Some(Moment(1_000_000 + time)));
    assert_eq!(
        (clocks::face(&table.game).unwrap().deadlines, clocks::shown_deadline(&table.game)),
        (deadlines.into(), deadlines[2])
    );
    let out = |table: &mut Table| (table.result(), Vec::from_iter(table.game.seats().iter().map(|seat| seat.out)));
    assert_eq!(out(table.wait(5999)), (String::new(), vec![false; 3]));
    assert_eq!(out(table.wait(1)), (String::new(), vec![false, false, true]));
    assert_eq!([table.wait(999).result(), table.wait(1).result()], ["", "[0.0, 1.0, 0.0] timeout"]);
}

#[test]
fn an_outage_is_given_back_to_every_mover() {
    let mut table = bids(DICE, "ada bob cy", fischer(10_000, 0));
    table.wait(1000).bids("bob 1").wait(1000).outage(60_000).sweep();
    assert_eq!((table.clocks(), table.movers()), (vec![8000, 9000, 8000], vec![0, 2]));
    assert_eq!(table.fold_with(&registry(DICE)).unwrap(), table.game);
}

#[test]
fn a_timeout_move_takes_the_place_of_a_forfeit_but_does_not_hold_an_absent_players_seat() {
    let control = Some(turnhall_domain::time_control::TimeControl::PerMove(ms(1000)));
    let timing = Timing { control, away: Some(ms(1500)), ..Timing::default() };
    let mut table = bids(Bids { bids_on_timeout: true, ..DICE }, "ada bob", timing);
    let left = table.now;
    table.bids("ada 3").wait(1000).sweep();
    assert_eq!(
        (table.moves_seen_by("bob"), table.result(), clocks::has_idle_mover(&table.game)),
        ("bid 1".into(), "".into(), true)
    );
    assert_eq!(table.wait(499).without("bob", left).result(), "");
    assert_eq!(table.wait(1).without("bob", left).result(), "[1.0, 0.0] abandonment");
}

#[test]
fn a_room_has_no_cards_until_its_last_seat_is_taken() {
    let mut table = hearts("ada bob bot open", Timing::default());
    assert_eq!((table.seen_by("ada").position(), table.movers()), (String::new(), vec![]));
    table.act("cy", Action::Join { seat: None, invite_code: String::new(), away: Vec::new() }).unwrap();
    assert_eq!((table.seen_by("cy").legal_moves().len(), table.movers()), (13, vec![0, 1, 2, 3]));
    assert_eq!(table.refolded(), table.game);
    assert!(table.log.iter().all(|event| event.encode().starts_with(r#"{"v":2,"#)));
}

#[test]
fn nobody_can_throw_a_dealt_hand_away() {
    let timing = Timing { first_move: Some(ms(1000)), ..fischer(60_000, 0) };
    let mut table = hearts("ada bob cy dee", timing);
    assert_eq!(table.act("ada", Action::Leave { abort_only: true }), Err(Refusal::CannotAbort));
    table.act("ada", Action::Leave { abort_only: false }).unwrap();
    for player in ["cy", "dee"] {
        table.bids(&format!("{player} {}", table.seen_by(player).legal_moves()[0]));
    }
    table.wait(1000).sweep();
    assert_eq!(Vec::from_iter(table.game.seats().iter().map(|seat| seat.bot().is_some())), [true, true, false, false]);
    assert_eq!((table.bid("ada", 3, "2C"), table.seen_by("ada").legal_moves().len()), (Err(Refusal::NotSeated), 0));

    table.play_out();
    let outcome = &table.game.ending().unwrap().outcome;
    assert!(outcome.scores[..2] == [0.0; 2] && outcome.scores[2..].iter().all(|&score| score >= 0.5), "{outcome:?}");
    assert!(table.game.was_played() && [26.0, 78.0].contains(&outcome.points.iter().sum()));
    assert_eq!(table.refolded(), table.game);
}

#[test]
fn before_any_chance_a_game_can_be_aborted_and_rules_may_go_on_without_a_seat() {
    let rules = Bids { withdraws: true, ..Bids::default() };
    let mut table = bids(rules, "ada bob cy", Timing::default());
    table.act("ada", Action::Leave { abort_only: true }).unwrap();
    assert_eq!(table.result(), "[] aborted");

    let mut table = bids(rules, "ada bob cy", Timing::default());
    table.bids("ada 3, bob 1, cy 2, ada 3, bob 1, cy 2, bob 1, cy 2").act("ada", Action::Resign).unwrap();
    assert_eq!(table.result(), "[0.0, 0.75, 1.0] total");
}

#[test]
fn a_bots_answer_holds_while_other_movers_move() {
    let mut table = bids(DICE, "ada bot bot", Timing::default());
    let duty = table.game.bot_duty().unwrap();
    assert_eq!(table.bids("ada 1").game.bot_duty(), Some(duty));
    let answer =
        |table: &Table| decide::bot_action(&table.game, duty.sequence, &BotAction::Move("2".into()), table.now);
    table.commit(answer(&table).unwrap());
    assert!(answer(&table).unwrap().is_none());
    assert_eq!(table.game.bot_duty().map(|duty| (duty.seat, duty.sequence)), Some((2, 3)));
}

#[test]
fn nothing_is_undone_that_would_reveal_a_secret_or_roll_again() {
    let mut secret = bids(DICE, "ada ada", Timing::default());
    assert_eq!(secret.bids("ada 1").act("ada", Action::Undo { steps: 1 }), Err(Refusal::UndoWouldReveal));
    let mut secret = bids(DICE, "ada bob", Timing::default());
    assert!(matches!(secret.bids("ada 1").offer("ada", OfferKind::Takeback), Err(Refusal::CannotOffer(_))));

    let mut open = bids(Bids { is_open: true, ..DICE }, "ada ada", Timing::default());
    let rolled = open.bids("ada 1, ada 2").seen_by("eve").position();
    assert_eq!(open.bids("ada 3").act("ada", Action::Undo { steps: 2 }), Err(Refusal::NothingToUndo(1)));
    open.act("ada", Action::Undo { steps: 1 }).unwrap();
    assert_eq!((open.seen_by("eve").position(), open.moves_seen_by("eve")), (rolled, "1 2".into()));
}

#[test]
fn rules_that_ask_for_other_chance_cannot_replay_a_game() {
    let mut table = bids(DICE, "ada bob", Timing::default());
    table.bids("ada 1, bob 2");
    for sides in [0, 5, 7] {
        let error = table.fold_with(&registry(Bids { sides, ..DICE })).unwrap_err().to_string();
        assert!(error.starts_with("event 3 does not fit the game: the rules ask for other chance"), "{error}");
    }
}

#[test]
fn a_rematch_deals_afresh_and_only_the_whole_transcript_replays() {
    let mut table = hearts("ada bot bot bot", Timing::default());
    let dealt = Viewer::of(&table.game, Some("ada"), None);
    let hand = table.game.seen_by(dealt).legal_moves();
    table.play_out();
    let rematch = decide::rematch(&table.game, "first", table.game.game_type(), table.now).unwrap().game;
    assert_ne!(rematch.seen_by(dealt).legal_moves(), hand);

    let replayed = replay(&Hearts, &saved::whole_transcript(&table.game, str::to_owned)).unwrap();
    assert_eq!(Hearts.outcome(&replayed).as_ref(), table.game.ending().map(|ending| &ending.outcome));
    let own = table.seen_by("ada").transcript(str::to_owned);
    assert!(own.matches(r#""move":"?""#).count() == 9 && !own.contains("draws"), "{own}");
    assert!(replay(&Hearts, &own).is_err_and(|error| error.to_string().contains("only what one viewer saw")));
}

/// The stored format. A later release must read these events, and find the same game.
#[test]
fn a_stored_general_game_is_read_as_it_was_played() {
    let log = [
        r#"{"v":2,"at":0,"is":{"created":{"game_type":"bids-3p","rules_version":1,"options":{},"seats":[{"player":"ada"},{"player":"bob"},{"bot":"easy"}],"timing":{"lag_allowance":0},"rated":false}}}"#,
        r#"{"v":2,"at":1,"is":{"moved":{"move":"2","seat":1}}}"#,
        r#"{"v":2,"at":2,"is":{"credited":{"credit":1,"until":2,"seat":0}}}"#,
        r#"{"v":2,"at":3,"is":{"moved":{"move":"1","seat":0,"timed_out":true}}}"#,
        r#"{"v":2,"at":4,"is":{"moved":{"move":"3","seat":2}},"draws":[[6,0],[6,5],[6,1]]}"#,
        r#"{"v":2,"at":5,"is":{"forfeited":{"seat":0,"reason":"timeout","substitute":"medium"}}}"#,
        r#"{"v":2,"at":6,"is":"ended","result":{"scores":[0.0,0.7,0.1],"reason":"total","points":[1.0,7.0,4.0]}}"#,
    ];
    let events = log.map(|text| Event::decode(text).unwrap());
    assert_eq!(events.each_ref().map(Event::encode), log);
    let first = Game::from_first(&events[0], &registry(DICE)).unwrap();
    let game = events[1..].iter().try_fold(first, Game::after).unwrap();
    assert!(game.seen_by(Viewer::SPECTATOR).position().contains(r#""totals":[1,7,4]"#) && game.seats()[0].out);
}
