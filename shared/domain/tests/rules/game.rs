//! A game as the fold of its log, and the form in which the log is stored.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use turnhall_domain::bot_level::BotLevel;
use turnhall_domain::game::{Action, Command, Event, Game, LogError, Occupant, Refusal, Setup};
use turnhall_domain::rules::{GameType, MoveError, Outcome, PositionError, Registry, Rules};
use turnhall_domain::time::Moment;
use turnhall_domain::time_control::TimeControl;

use crate::game;

const PLAYERS: [&str; 4] = ["ann", "bob", "cy", "di"];

/// A game as it was decided, and its stored log.
struct Table {
    game: Game,
    log: Vec<String>,
    now: Moment,
}

impl Table {
    fn new(game_type: &GameType) -> Self {
        Self::with(game_type, setup(game_type))
    }

    fn with(game_type: &GameType, setup: Setup) -> Self {
        let step = setup.create(game_type, Moment(1000)).unwrap();
        Self { game: step.game, log: vec![step.event.encode()], now: Moment(2000) }
    }

    /// Returns whether the command made an event.
    fn command(&mut self, seat: usize, action: Action, request_id: Option<&str>) -> Result<bool, Refusal> {
        let command = Command { player: PLAYERS[seat].into(), request_id: request_id.map(str::to_owned), action };
        let Some(step) = self.game.decide(&command, self.now)? else { return Ok(false) };
        self.log.push(step.event.encode());
        self.game = step.game;
        Ok(true)
    }

    fn play(&mut self, moves: &str) {
        for text in moves.split(' ') {
            let action = move_number(self.game.plies().len() + 1, text);
            assert_eq!(self.command(self.game.position().turn(), action, None), Ok(true));
        }
    }

    fn resign(&mut self, seat: usize) -> Result<bool, Refusal> {
        self.command(seat, Action::Resign, None)
    }

    fn scores(&self) -> Option<&[f64]> {
        self.game.ending().map(|ending| &*ending.outcome.scores)
    }
}

fn setup(game_type: &GameType) -> Setup {
    let seats = PLAYERS.iter().take(game_type.sides().len()).map(|&player| Occupant::Player(player.into()));
    Setup::new(&game_type.start(), seats.collect())
}

fn move_number(number: usize, text: &str) -> Action {
    Action::Move { number, text: text.into(), expected_sequence: None }
}

fn fold(log: &[impl AsRef<str>], registry: &Registry) -> Result<Game, LogError> {
    let first = Game::from_first(&Event::decode(log[0].as_ref())?, registry)?;
    log[1..].iter().try_fold(first, |game, event| game.after(&Event::decode(event.as_ref())?))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_fold_of_the_log_is_the_game_that_was_decided(
        name in select(&["chess", "tic-tac-toe", "mnk-4x4-3-3p", "mnk-5x4-4-4p"][..]),
        turns in prop::collection::vec((any::<Index>(), prop::bool::weighted(0.08), 0..5000i64), 0..50),
    ) {
        let mut table = Table::new(&game(name));
        for (choice, resigns, time) in turns {
            if table.game.ending().is_some() {
                break;
            }
            table.now = Moment(time);
            if resigns {
                let _ = table.command(choice.index(table.game.seats().len()), Action::Resign, Some("request"));
            } else {
                table.play(choice.get::<String>(&table.game.position().legal_moves()));
            }
        }
        let folded = fold(&table.log, &Registry::standard()).unwrap();
        prop_assert_eq!(format!("{folded:?}"), format!("{:?}", table.game));
        prop_assert!(folded.plies().is_sorted_by_key(|ply| ply.time));
        // A bot is sent the position as text once a seat has dropped out.
        prop_assert_eq!(game(name).position(&folded.position().text()).unwrap().text(), folded.position().text());
        for (number, ply) in (1..).zip(folded.plies()) {
            let respelled = format!(" {}", ply.details.notation);
            prop_assert_eq!(table.command(ply.seat, move_number(number, &respelled), None), Ok(false));
        }
    }
}

/// Every later release must read these lines as they are. Add to them, and never change one.
const STORED_LOGS: [&[&str]; 2] = [
    &[
        r#"{"v":1,"at":1000,"is":{"created":{"game_type":"chess","rules_version":1,"seats":[{"player":"ann"},{"player":"bob"}],"time_control":{"fischer":{"initial":300000,"increment":2000}},"rated":true}}}"#,
        r#"{"v":1,"at":2000,"is":{"moved":{"move":"e2e4"}},"request":"ann move first"}"#,
        r#"{"v":1,"at":2000,"is":{"forfeited":{"seat":1,"reason":"resignation"}},"request":"bob resign last","result":{"scores":[1.0,0.0],"reason":"resignation"}}"#,
    ],
    &[
        r#"{"v":1,"at":1000,"is":{"created":{"game_type":"mnk-3x3-2-3p","rules_version":1,"start_position":".../.../x.. o","seats":[{"bot":"hard"},{"player":"bob"},{"player":"cy"}],"time_control":{"per-move":30000},"rated":false,"creator":"bob"}}}"#,
        r#"{"v":1,"at":2000,"is":{"forfeited":{"seat":2,"reason":"resignation"}}}"#,
        r#"{"v":1,"at":2000,"is":{"moved":{"move":"c3"}}}"#,
        r#"{"v":1,"at":2000,"is":{"moved":{"move":"a2"}},"result":{"scores":[1.0,0.0,0.0],"reason":"line"}}"#,
    ],
];

#[test]
fn each_kind_of_event_keeps_its_stored_form() {
    let (chess, grid, seconds) = (game("chess"), game("mnk-3x3-2-3p"), Duration::from_secs);
    let time_control = Some(TimeControl::Fischer { initial: seconds(300), increment: seconds(2) });
    let mut rated = Table::with(&chess, Setup { time_control, rated: true, ..setup(&chess) });
    rated.command(0, move_number(1, "e4"), Some("first")).unwrap();
    rated.command(1, Action::Resign, Some("last")).unwrap();

    let mut start = Setup::new(&grid.position(".../.../x.. o").unwrap(), setup(&grid).seats);
    start.seats[0] = Occupant::Bot(BotLevel::Hard);
    let time_control = Some(TimeControl::PerMove(seconds(30)));
    let mut three = Table::with(&grid, Setup { time_control, creator: Some("bob".into()), ..start });
    three.resign(2).unwrap();
    three.play("c3");
    three.log.push(three.game.decide_bot_move(3, "a2", three.now).unwrap().unwrap().event.encode());

    for (table, stored) in [rated, three].iter().zip(STORED_LOGS) {
        assert_eq!(table.log, stored);
        assert_eq!(fold(stored, &Registry::standard()).unwrap().ending().unwrap().outcome.scores[0], 1.0);
    }
}

#[test]
fn a_later_releases_field_is_passed_over_and_its_kind_or_format_refused() {
    let after_creation = |event| fold(&[STORED_LOGS[0][0], event], &Registry::standard());
    assert_eq!(
        after_creation(r#"{"v":1,"at":1,"is":{"moved":{"move":"e2e4","new":1}},"new":1}"#).unwrap().sequence(),
        2
    );
    for unknown in [r#"{"v":1,"at":1,"is":{"new":{}}}"#, r#"{"v":2,"at":1,"is":{"moved":{"move":"e2e4"}}}"#] {
        assert!(matches!(after_creation(unknown), Err(LogError::UnknownForm(_))));
    }
    for misfit in [STORED_LOGS[0][0], r#"{"v":1,"at":1,"is":{"moved":{"move":"e2e5"}}}"#] {
        assert!(matches!(after_creation(misfit), Err(LogError::Misfit(2, _))));
    }
}

#[test]
fn a_request_id_repeats_only_the_same_players_same_action() {
    let mut table = Table::new(&game("chess"));
    let mut send = |seat, action| table.command(seat, action, Some("request")).unwrap();
    assert!(send(0, move_number(1, "e4")) && send(1, move_number(2, "e5")) && !send(0, move_number(3, "d4")));
    assert!(send(0, Action::Resign) && !send(0, Action::Resign));
}

#[test]
fn of_three_players_two_play_on_after_a_resignation() {
    let mut table = Table::new(&game("mnk-5x5-3-3p"));
    table.play("a1");
    assert_eq!((table.resign(1), table.scores(), table.game.position().turn()), (Ok(true), None, 2));
    assert_eq!(table.resign(1), Err(Refusal::NotSeated));
    assert_eq!(table.command(1, move_number(2, "b1"), None), Err(Refusal::NotSeated));

    table.play("c1 a2");
    assert_eq!(table.game.plies().iter().map(|ply| ply.seat).collect::<Vec<_>>(), [0, 2, 0]);
    assert_eq!((table.resign(0), table.scores()), (Ok(true), Some(&[0.0, 0.0, 1.0][..])));
}

/// Three sides add to a count in turn. Each version of the rules counts in steps of its own number.
struct Count(u32);

impl Rules for Count {
    type State = u32;
    type Move = ();

    fn name(&self) -> String {
        "count".into()
    }
    fn title(&self) -> String {
        self.name()
    }
    fn version(&self) -> u32 {
        self.0
    }
    fn sides(&self) -> Vec<String> {
        ["a", "b", "c"].map(str::to_owned).into()
    }
    fn start(&self) -> u32 {
        0
    }
    fn parse_position(&self, text: &str) -> Result<u32, PositionError> {
        text.parse().map_err(|_| PositionError::new("write the count"))
    }
    fn format_position(&self, count: &u32) -> String {
        count.to_string()
    }
    fn turn(&self, count: &u32) -> usize {
        (count / self.0 % 3) as usize
    }
    fn legal_moves(&self, _: &u32) -> Vec<()> {
        vec![()]
    }
    fn parse_move(&self, _: &u32, _: &str) -> Result<(), MoveError> {
        Ok(())
    }
    fn format_move(&self, (): &()) -> String {
        "add".into()
    }
    fn play(&self, count: &mut u32, (): &()) {
        *count += self.0;
    }
    fn outcome(&self, _: &u32) -> Option<Outcome> {
        None
    }
}

fn registry_of(versions: &[u32]) -> Registry {
    let mut registry = Registry::standard();
    versions.iter().for_each(|&version| registry.register(Count(version)).unwrap());
    registry
}

#[test]
fn a_game_is_replayed_only_by_the_rules_that_it_began_under() {
    let both = registry_of(&[1, 10]);
    for (began_on, count) in [(registry_of(&[1]), "2"), (both.clone(), "20")] {
        let mut table = Table::new(&began_on.resolve("count").unwrap());
        table.play("add add");
        assert_eq!(fold(&table.log, &both).unwrap().position().text(), count);
        assert!(matches!(fold(&table.log, &registry_of(&[5])), Err(LogError::UnknownRules(..))));
    }
}

#[test]
fn the_others_draw_if_the_rules_cannot_go_on_without_a_seat() {
    let mut table = Table::new(&registry_of(&[1]).resolve("count").unwrap());
    assert_eq!((table.resign(1), table.scores()), (Ok(true), Some(&[0.5, 0.0, 0.5][..])));
}
