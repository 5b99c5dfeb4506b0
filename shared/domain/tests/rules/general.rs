//! Registering and checking general games, with Hearts that has one fault at a time.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde_json::{Value, json};
use turnhall_domain::game_type::RulesKind;
use turnhall_domain::hearts::{Card, Deal, Hearts, View};
use turnhall_domain::registry::{RegisterError, Registry, UnknownGameType, check};
use turnhall_domain::rules::*;

struct Variant {
    name: &'static str,
    seats: RangeInclusive<usize>,
    fault: &'static str,
    set_ups: AtomicUsize,
}

fn named(name: &'static str, seats: RangeInclusive<usize>) -> Variant {
    Variant { name, seats, fault: "", set_ups: AtomicUsize::new(0) }
}

impl GeneralRules for Variant {
    type State = Deal;
    type Move = Card;
    type View = View;

    fn name(&self) -> String {
        self.name.into()
    }
    fn title(&self) -> String {
        "Variant".into()
    }
    fn seats(&self) -> RangeInclusive<usize> {
        self.seats.clone()
    }
    fn options_schema(&self) -> Option<Value> {
        Some(json!({"properties": {"target": {"default": 100}, "jack": {"default": false}}}))
    }
    fn set_up(&self, seats: usize, options: &Value, random: &mut Random) -> Deal {
        let mut own = Random::seeded(self.set_ups.fetch_add(1, Relaxed) as u64);
        Hearts.set_up(seats, options, if self.fault == "own chance" { &mut own } else { random })
    }
    fn movers(&self, deal: &Deal) -> Vec<usize> {
        let is_stuck = self.fault == "no mover" && Hearts.view(deal, None).tricks.len() == 3;
        if is_stuck { Vec::new() } else { Hearts.movers(deal) }
    }
    fn legal_moves(&self, deal: &Deal, seat: usize) -> Vec<Card> {
        let mut moves = Hearts.legal_moves(deal, seat);
        match self.fault {
            "no move" if seat == 2 => moves.clear(),
            "telling moves" if Hearts.view(deal, Some((seat + 1) % 4)).hand.contains(Card::QUEEN_OF_SPADES) => {
                moves.truncate(1)
            }
            _ => {}
        }
        moves
    }
    fn parse_move(&self, text: &str) -> Result<Card, MoveError> {
        Hearts.parse_move(text)
    }
    fn format_move(&self, card: &Card) -> String {
        card.to_string()
    }
    fn play(&self, deal: &mut Deal, seat: usize, card: &Card, random: &mut Random) {
        assert!(self.fault != "panic" || *card != Card::QUEEN_OF_SPADES);
        Hearts.play(deal, seat, card, random);
    }
    fn outcome(&self, deal: &Deal) -> Option<Outcome> {
        let outcome = Hearts.outcome(deal)?;
        Some(if self.fault == "points as scores" { Outcome::new(outcome.points, "over") } else { outcome })
    }
    fn view(&self, deal: &Deal, seat: Option<usize>) -> View {
        Hearts.view(deal, seat)
    }
    fn sample(&self, view: &View, seat: usize, random: &mut Random) -> Option<Deal> {
        match self.fault {
            "new deal" => Some(Hearts.set_up(4, &Value::Null, random)),
            _ => Hearts.sample(view, seat, random),
        }
    }
}

fn fault_of(fault: &'static str) -> String {
    check(Variant { fault, ..named("variant", 4..=4) }).unwrap_err().to_string()
}

#[test]
fn check_names_each_fault() {
    for (fault, named) in [
        ("own chance", "the same moves and chance gave two states"),
        ("no mover", "there is neither a mover nor an outcome"),
        ("no move", "seat 2 is a mover, and has no legal move"),
        ("telling moves", "other legal moves, so these give away a secret"),
        ("new deal", "a state sampled from the view of seat 0 has another view"),
        ("points as scores", "are not from 0 to 1 for each seat"),
        ("panic", "plays \"QS\", after this game"),
    ] {
        assert!(fault_of(fault).contains(named), "{fault}: {}", fault_of(fault));
    }
}

#[test]
fn the_game_that_check_reports_replays_to_the_fault() {
    let deal = replay(&Hearts, fault_of("no mover").lines().last().unwrap()).unwrap();
    assert_eq!(Hearts.view(&deal, None).hand_sizes, [11; 4]);
}

#[test]
fn a_name_may_ask_for_any_number_of_seats_in_the_range() {
    let mut registry = Registry::standard();
    registry.register(named("party", 3..=5)).unwrap();
    let found = |name| registry.resolve(name).map(|it| format!("{} for {}", it.name(), it.sides().len()));
    assert_eq!(
        ["party", "party-3p", "party-5p", "hearts-4p"].map(|name| found(name).unwrap()),
        ["party for 3", "party for 3", "party-5p for 5", "hearts for 4"]
    );
    assert_eq!(found("party-6p"), Err(UnknownGameType::SeatCount("party is for 3 to 5 players, and not for 6".into())));
    assert!(matches!(found("chess-2p"), Err(UnknownGameType::Name(_))));
    assert_eq!(registry.resolve_version("party-4p", 1, RulesKind::General).unwrap().sides().len(), 4);
    assert!(registry.resolve_version("party", 1, RulesKind::Simple).is_none());

    assert_eq!(registry.register(named("duel-2p", 2..=2)), Err(RegisterError::InvalidName("duel-2p".into())));
    for seats in [1..=4, 2..=33] {
        assert_eq!(registry.register(named("crowd", seats)), Err(RegisterError::InvalidSides("crowd".into())));
    }
}

#[test]
fn a_plug_in_replaces_a_later_built_in_game_of_its_name() {
    let mut registry = Registry::standard();
    registry.register(named("hearts", 2..=2)).unwrap();
    let titles: Vec<_> = registry.list().iter().map(|it| it.title().to_owned()).collect();
    assert_eq!((&*titles[3], titles.len(), registry.resolve("hearts").unwrap().title()), ("Variant", 4, "Variant"));
}

#[test]
fn equal_options_have_equal_text() {
    let mut registry = Registry::standard();
    registry.register(named("party", 4..=4)).unwrap();
    let party = registry.resolve("party").unwrap();
    assert_eq!(party.with_default_options(json!({"target": 100.0})).to_string(), r#"{"jack":false,"target":100}"#);
    assert_eq!(party.with_default_options(json!({"target": 100.0})), *party.default_options());
}

#[test]
fn hearts_reads_cards_as_people_type_them_and_says_which_rule_a_card_breaks() {
    let read = ["qs", "10H", "Th", "A ♦", "1S", "Q", "QSS", "é♠", ""]
        .map(|text| Hearts.parse_move(text).ok().map(|it| it.to_string()));
    assert_eq!(read.map(Option::unwrap_or_default), ["QS", "TH", "TH", "AD", "", "", "", "", ""]);

    let (hearts, mut causes) = (Registry::standard().resolve("hearts").unwrap(), std::collections::BTreeSet::new());
    for seed in 0..40 {
        let mut position = hearts.set_up(&Value::Null, &mut Random::seeded(seed)).unwrap();
        while let Some(last) = position.legal_moves().pop() {
            causes
                .extend(["2H", "QS", "9D"].iter().filter_map(|card| Some(position.canonical(card).err()?.to_string())));
            position.play(&last).unwrap();
        }
    }
    for rule in ["not in your hand", "follow suit: play clubs", "second trick", "two of clubs", "cannot be led"] {
        assert!(causes.iter().any(|cause| cause.contains(rule)), "{rule}: {causes:?}");
    }
}
