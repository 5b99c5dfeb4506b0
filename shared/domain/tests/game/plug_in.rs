use turnhall_domain::decide::Action;
use turnhall_domain::game::{saved, *};
use turnhall_domain::record::{self, MOST_MOVES};
use turnhall_domain::registry::Registry;
use turnhall_domain::rules::{MoveError, Outcome, PositionError, Rules};

use crate::table::Table;

/// The sides add to a count in turn. Each version of the rules counts in steps of its own number.
struct Count {
    version: u32,
    sides: u32,
}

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
        self.version
    }
    fn sides(&self) -> Vec<String> {
        (0..self.sides).map(|side| format!("side{side}")).collect()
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
        (count / self.version % self.sides) as usize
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
        *count += self.version;
    }
    fn outcome(&self, _: &u32) -> Option<Outcome> {
        None
    }
}

fn registry_of(versions: &[u32]) -> Registry {
    let mut registry = Registry::standard();
    versions.iter().for_each(|&version| registry.register(Count { version, sides: 3 }).unwrap());
    registry
}

fn table_on(versions: &[u32]) -> Table {
    let game_type = registry_of(versions).resolve("count").unwrap();
    let seats = ["ada", "bob", "cy"].map(|player| Occupant::Player(player.into())).into();
    Table::of(&game_type, Setup::new(&game_type.start(), seats))
}

#[test]
fn a_game_is_replayed_only_by_the_rules_that_it_began_under() {
    for (began_on, count) in [(&[1][..], "2"), (&[1, 10], "20")] {
        let mut table = table_on(began_on);
        table.play("add add");
        assert_eq!(table.fold_with(&registry_of(&[1, 10])).unwrap().seen_by(Viewer::SPECTATOR).position(), count);
        assert!(matches!(table.fold_with(&registry_of(&[5])), Err(LogError::UnknownRules(..))));
    }
}

#[test]
fn the_others_draw_if_the_rules_cannot_go_on_without_a_seat() {
    let mut table = table_on(&[1]);
    table.act("bob", Action::Resign).unwrap();
    assert_eq!(table.result(), "[0.5, 0.0, 0.5] resignation");
}

#[test]
fn the_opening_ends_once_every_seat_has_moved_however_many_there_are() {
    let mut registry = Registry::standard();
    registry.register(Count { version: 1, sides: 40 }).unwrap();
    let game_type = registry.resolve("count").unwrap();
    let seats = (0..40).map(|seat| Occupant::Player(format!("player{seat}").as_str().into())).collect();
    let mut table = Table::of(&game_type, Setup::new(&game_type.start(), seats));
    assert!(table.play(&["add"; 39].join(" ")).game.is_opening());
    assert!(!table.play("add").game.is_opening());
}

#[test]
fn a_game_with_no_end_of_its_own_is_drawn_at_the_move_limit() {
    let mut table = table_on(&[1]);
    let added = Event::decode(r#"{"v":1,"at":1,"is":{"moved":{"move":"add"}}}"#).unwrap();
    table.game = (2..MOST_MOVES).fold(table.game, |game, _| game.after(&added).unwrap());
    assert_eq!(table.play("add").result(), "");
    assert_eq!(table.play("add").result(), "[0.5, 0.5, 0.5] move-limit");
}

#[test]
fn a_saved_game_is_read_by_the_rules_that_it_names_or_else_by_the_first() {
    let export =
        |versions| record::write(&saved::record(&table_on(versions).play("add add").game, str::to_owned).unwrap());
    let read = |file: &str, versions| record::read(file.as_bytes(), &registry_of(versions)).unwrap().remove(0);
    let (first, tenth) = (export(&[1]), export(&[1, 10]));
    assert!(!first.contains("RulesVersion") && tenth.contains("[RulesVersion \"10\"]"));
    for (file, count) in [(&first, "2"), (&tenth, "20")] {
        let game = read(file, &[1, 10, 20]).unwrap();
        assert_eq!((&*game.position().text(), &game.warning), (count, &None));
        assert_eq!(record::write(&game).contains("RulesVersion"), count == "20");
    }
    let refusal = read(&tenth, &[1, 20]).unwrap_err().to_string();
    assert_eq!(
        refusal,
        "game 1, line 2: the game needs version \"10\" of the rules of count; this program has only 1, 20"
    );
    let guessed = read(&first, &[10, 20]).unwrap();
    assert_eq!(guessed.position().text(), "20");
    assert!(guessed.warning.unwrap().cause.contains("add [RulesVersion \"10\"]"));
}
