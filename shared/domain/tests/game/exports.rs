//! What an export says of a game that came from a file.

use turnhall_domain::game::{saved, *};
use turnhall_domain::record;
use turnhall_domain::registry::Registry;

use crate::table::Table;

#[test]
fn an_export_drops_or_counts_again_the_tags_that_play_has_outdated() {
    let tags = ["[PlyCount \"2\"]", "[ECO \"C20\"]", "[EndTime \"12:00:00\"]", "[WhiteElo \"2000\"]"];
    let file = format!("{}\n1. e4 e5 *", tags.join("\n"));
    let record = record::read(file.as_bytes(), &Registry::standard()).unwrap().remove(0).unwrap();
    let seats = ["ada", "bob"].map(|player| Occupant::Player(player.into())).into();
    let mut table = Table::of(&record.start.game_type().clone(), Setup::importing(record, seats));
    let export = |table: &Table| record::write(&saved::record(&table.game, str::to_owned).unwrap());
    let kept = |table: &Table| tags.map(|tag| export(table).contains(tag));
    assert_eq!(kept(&table), [true; 4]);
    table.play("Nf3");
    assert_eq!(kept(&table), [false, false, false, true]);
    assert!(export(&table).contains("[PlyCount \"3\"]"));
}
